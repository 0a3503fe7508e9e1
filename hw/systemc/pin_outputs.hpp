// The output pins of a part, and the channel that passes them on to its signals. One update serves
// all of the part's DrivenSignals. A port that is wired by hand is written as any module's is.
#pragma once

#include <cubenoc/parts.hpp>

#include "hw/base/bits.hpp"
#include "hw/pins/device.hpp"
#include "hw/systemc/driven_signal.hpp"

namespace cubenoc {

class PinLogic;

class PinOutputs final : public sc_core::sc_prim_channel {
public:
    explicit PinOutputs(Part& part);

    /// The outputs of `port` go to the pins `to`, which those signals show. `reader`, unless it is
    /// null, hears when the pins carry something.
    void lead(unsigned port, PortPins& to, PinLogic* reader, DrivenSignal<FlitPins>& flit,
              DrivenSignal<CreditPins>& credit);

    /// A device writes these at an edge, and `drive` follows.
    std::span<PortPins> pins() { return pins_; }
    void drive();
    /// The ports that lead to no DrivenSignals. Their inputs must be read at every edge.
    PortMask wired_by_hand() const { return wired_by_hand_; }
    /// No signal carries anything.
    bool quiet() const { return carrying_ == 0; }

private:
    struct Lead {
        PortPins* to = nullptr;
        PinLogic* reader = nullptr;
        SignalChanges flit;
        SignalChanges credit;
    };

    void update() override;

    /// The ports that carry something, or whose first value is not known.
    PortMask carrying_;
    /// The ports whose signals the next update may change.
    PortMask changing_ = 0;
    PortMask wired_by_hand_;
    std::vector<PortPins> pins_;
    std::vector<Lead> leads_;
    Part& part_;
};

}  // namespace cubenoc
