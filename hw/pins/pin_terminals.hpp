// Joins the cores' side of interfaces that have pins to the messages of a whole network.
#pragma once

#include "hw/node/terminals.hpp"
#include "hw/pins/pin_boundary.hpp"

namespace cubenoc {

class PinTerminals {
public:
    /// The terminals outlive it.
    PinTerminals(const Design& design, Terminals& terminals);

    /// Each is one half of a cycle of the interface at `site`, and returns whether a flit moved.
    /// `eject` throws ProtocolError for a flit that was never injected.
    bool eject(std::uint32_t site, InterfaceDevice& device, Cycle now);
    bool inject(std::uint32_t site, InterfaceDevice& device, Cycle now);
    /// `eject` in two steps. Only the second tells the observers.
    void read_arrival(std::uint32_t site, InterfaceDevice& device, Cycle now);
    bool deliver_arrival(std::uint32_t site, Cycle now);

    /// The same for a port that has no interface: that flit arrives, or that offer is taken.
    void deliver(std::uint32_t site, const FlitPins& arrival, Cycle now);
    void take(std::uint32_t site, const Injection& injection, Cycle now);

    /// Every flit that was injected has arrived.
    bool empty() const { return boundary_.empty() && terminals_.on_trees().in_flight() == 0; }
    void reset();

private:
    Terminals& terminals_;
    /// The flits under way, for their time stamps. The devices have their own copies of the bits.
    FlitPool pool_;
    PinBoundary boundary_{pool_};
    /// By interface.
    std::vector<CorePins> pins_;
};

}  // namespace cubenoc
