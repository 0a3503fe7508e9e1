// Watches one valid/ready port. It holds the port's offers to their rules, and tells the instance's
// tracker where flits are held back.
#pragma once

#include "rtl/checks/flit_tracker.hpp"
#include "rtl/cosim/ready_pins.hpp"

namespace cubenoc {

class HandshakeChecker {
public:
    /// The pins and the tracker outlive it.
    HandshakeChecker(const ReadyPins& pins, FlitTracker& tracker, unsigned port, bool holds_offers)
        : pins_(&pins), tracker_(&tracker), port_(port), holds_offers_(holds_offers) {}

    /// These two throw ProtocolError. The first is due whenever the pins have settled, and the
    /// second once in each cycle, when they are final.
    void require_known_vc(Cycle now) const;
    void observe(Cycle now);

    /// The port's input takes that flit.
    void enter(Cycle now, const FlitPins& flit);
    void reset() { *this = {*pins_, *tracker_, port_, holds_offers_}; }

private:
    VcMask refusing(bool input);
    void require_held(Cycle now) const;

    const ReadyPins* pins_;
    FlitTracker* tracker_;
    unsigned port_;
    bool holds_offers_;
    /// The bits of this cycle's offer, and of one that must be held. Each is empty if there is
    /// none.
    FlitWord offer_;
    FlitWord held_;
    unsigned held_vc_ = 0;
    /// The first cycle in which the input refused an offer, since it last took one.
    Cycle refusing_since_ = kNever;
    /// For the output and for the input: the VCs that have been ready without an offer.
    std::array<VcMask, 2> ready_unasked_{};
};

}  // namespace cubenoc
