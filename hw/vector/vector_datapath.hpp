// The vector kernel: the model's network for routers of the common shapes, with the result of the
// plain kernel in a fraction of its time. It counts flits in vector instructions, for eight routers
// at once, and moves only packets.
#pragma once

#include "hw/base/team.hpp"
#include "hw/kernel/datapath.hpp"
#include "hw/vector/packet_interfaces.hpp"

namespace cubenoc {

/// With several threads, the others step the routers through a cycle while the caller's thread goes
/// on to the interfaces and the observers of the next. That changes no result, since a wire between
/// a router and an interface is two cycles long. A question about the routers waits for them.
class VectorDatapath final : public Datapath {
public:
    /// Puts the plain kernel into the fabric and returns it. This datapath must stay alive.
    using MakePlain = std::function<Datapath&()>;

    /// Whether it can simulate that design on this processor.
    static bool covers(const Design& design, std::span<const InterfaceSite> sites);

    /// `instruction_set` is a place in StripCycle::available.
    VectorDatapath(const Design& design, Terminals& terminals, unsigned threads,
                   MakePlain make_plain, std::size_t instruction_set = 0);
    ~VectorDatapath() override;

    void reset() override;
    void arrive(Cycle now) override;
    void advance(Cycle now) override;
    bool idle() const override;

    std::uint64_t switched_flits() const override;
    PortCounters counters(PortId port, Cycle now) const override;
    std::vector<WaitingVc> waiting_vcs() const override;
    std::uint64_t credits_out() const override;
    double mobility() const override;

    /// These need single flits, so they make way for the plain kernel. They throw once a flit has
    /// been injected.
    void replace_router(RouterId router, std::unique_ptr<Device> device) override;
    void tamper(Tamper fault) override;
    void probe(RouterId router, Probe watcher) override;

private:
    struct Network;

    /// The strips, once they have caught up with the interfaces.
    std::vector<Strip>& strips() const;
    Datapath& plain();

    const Design& design_;
    unsigned threads_;
    StripCycle cycle_;
    MakePlain make_plain_;
    Datapath* plain_ = nullptr;
    std::unique_ptr<Network> network_;
};

}  // namespace cubenoc
