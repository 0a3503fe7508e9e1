// All managers and subordinates of a network.
#include "rtl/axi/manager.hpp"
#include "rtl/axi/subordinate.hpp"

namespace cubenoc {
namespace {

class BurstCores final : public BridgedCores {
public:
    explicit BurstCores(const CoreBench& bench) : bench_(bench) {
        for (const BridgeInstance& bridge : bench.instances) {
            if (bridge.kind == kManagerBridge) {
                managers_.emplace_back(bench_, bridge, under_way_);
            } else {
                subordinates_.emplace_back(bench_, bridge, under_way_);
            }
        }
    }

    void receive(Cycle now) override {
        std::ranges::for_each(managers_, [now](Manager& one) { one.receive(now); });
        std::ranges::for_each(subordinates_, [now](Subordinate& one) { one.receive(now); });
    }
    void send(Cycle now) override {
        std::ranges::for_each(managers_, [now](Manager& one) { one.send(now); });
        std::ranges::for_each(subordinates_, [now](Subordinate& one) { one.send(now); });
    }
    bool idle() const override { return std::ranges::all_of(managers_, &Manager::idle); }

private:
    CoreBench bench_;
    BurstsUnderWay under_way_;
    std::deque<Manager> managers_;
    std::deque<Subordinate> subordinates_;
};

}  // namespace

std::unique_ptr<BridgedCores> burst_cores(const CoreBench& bench) {
    return std::make_unique<BurstCores>(bench);
}

}  // namespace cubenoc
