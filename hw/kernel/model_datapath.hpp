// The plain kernel: the model's network, of any design, as one partition for each thread. What
// touches the terminals is left to the caller's thread. No result depends on their number.
#pragma once

#include "hw/base/team.hpp"
#include "hw/kernel/partition.hpp"

namespace cubenoc {

class ModelDatapath final : public Datapath {
public:
    ModelDatapath(const Design& design, Terminals& terminals, unsigned threads = 1);

    void reset() override;
    void arrive(Cycle now) override;
    void advance(Cycle now) override;
    bool idle() const override;

    std::uint64_t switched_flits() const override;
    PortCounters counters(PortId port, Cycle now) const override;
    std::vector<WaitingVc> waiting_vcs() const override;
    std::uint64_t credits_out() const override;
    double mobility() const override;

    void replace_router(RouterId router, std::unique_ptr<Device> device) override;
    void tamper(Tamper fault) override { fault_ = std::move(fault); }
    void probe(RouterId router, Probe watcher) override;

private:
    void clock_shared_devices(Cycle now, bool early);
    void hand_over(Cycle now);
    Partition& partition_of(RouterId router) const;
    MeteredRouter& socket(RouterId router);

    const Design& design_;
    Wiring wiring_;
    std::vector<std::unique_ptr<Partition>> partitions_;
    bool sockets_changed_ = false;
    Tamper fault_;
    Team team_;
};

}  // namespace cubenoc
