// The model's network: routers, interfaces and half-duplex links, of which only those with work
// are stepped.
#pragma once

#include <map>

#include "hw/interface/interface.hpp"
#include "hw/kernel/device_socket.hpp"
#include "hw/link/duplex_arbiter.hpp"
#include "hw/node/terminals.hpp"
#include "hw/router/router_core.hpp"

namespace cubenoc {

class ModelDatapath final : public Datapath {
public:
    ModelDatapath(const Design& design, Terminals& terminals);

    void reset() override;
    void arrive(Cycle now) override;
    void advance(Cycle now) override;
    bool idle() const override;

    std::uint64_t switched_flits() const override { return switched_flits_; }
    PortCounters counters(PortId port, Cycle now) const override;
    std::vector<WaitingVc> waiting_vcs() const override;
    std::uint64_t credits_out() const override;
    double mobility() const override { return activity_.mobility(); }

    void replace_router(RouterId router, std::unique_ptr<Device> device) override;
    void tamper(Tamper fault) override { fault_ = std::move(fault); }
    void probe(RouterId router, Probe watcher) override;

private:
    void apply_fault(Cycle now);
    void deliver_signals(Cycle now);
    void eject(Cycle now);
    void inject(Cycle now);
    void step_routers(Cycle now);
    void clock_devices(Cycle now, bool early);
    void step_half_duplex_links(Cycle now);
    DeviceSocket& socket(RouterId router);

    const Design& design_;
    RouterContext context_;
    Wiring wiring_;
    TimingWheel wheel_;
    std::vector<RouterCore> routers_;
    std::vector<Injector> injectors_;
    std::vector<Ejector> ejectors_;
    std::vector<HalfDuplex<Signal>> links_;
    ActiveSet busy_routers_;
    ActiveSet busy_ejectors_;
    ActiveSet busy_links_;
    /// By router number. The RouterCore of a router in here stays empty.
    std::map<std::uint32_t, DeviceSocket> sockets_;
    Tamper fault_;
    std::uint64_t switched_flits_ = 0;
    Activity activity_;
};

}  // namespace cubenoc
