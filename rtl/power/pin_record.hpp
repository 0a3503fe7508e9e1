// What was on the pins of all routers of a small network, cycle by cycle.
#pragma once

#include <cubenoc/fabric.hpp>

namespace cubenoc {

class PinRecord {
public:
    /// Of cycles 0 up to `cycles`.
    explicit PinRecord(Cycle cycles) : cycles_(cycles) {}

    /// Call it on an empty fabric, which must not outlive this record.
    void watch(Fabric& fabric);

    Cycle cycles() const { return cycles_; }
    const PortPins& in(Cycle cycle, PortId port) const { return pins_.at(0)[place(cycle, port)]; }
    const PortPins& out(Cycle cycle, PortId port) const { return pins_.at(1)[place(cycle, port)]; }

private:
    std::size_t place(Cycle cycle, PortId port) const {
        return cycle * topology_->channels() + topology_->channel(port);
    }

    Cycle cycles_;
    std::shared_ptr<const Topology> topology_;
    std::array<std::vector<PortPins>, 2> pins_;
};

}  // namespace cubenoc
