#include "hw/systemc/pin_outputs.hpp"

#include "hw/systemc/pin_logic.hpp"

namespace cubenoc {
namespace {

/// Idle pins are all zero, so that a signal changes only with what it carries.
const FlitPins kNoFlit;

CreditPins on_signal(CreditPins credit) {
    return {credit.valid, static_cast<std::uint8_t>(credit.valid ? credit.vc : 0)};
}

}  // namespace

PinOutputs::PinOutputs(Part& part)
    : sc_prim_channel("outputs"),
      carrying_(low_bits<PortMask>(part.ports.size())),
      wired_by_hand_(carrying_),
      pins_(part.ports.size()),
      leads_(part.ports.size()),
      part_(part) {}

void PinOutputs::lead(unsigned port, PortPins& to, PinLogic* reader, DrivenSignal<FlitPins>& flit,
                      DrivenSignal<CreditPins>& credit) {
    leads_[port] = {&to, reader};
    flit.drive(to.flit, leads_[port].flit);
    credit.drive(to.credit, leads_[port].credit);
    wired_by_hand_ &= ~bit<PortMask>(port);
}

void PinOutputs::drive() {
    PortMask carrying = 0;
    for (unsigned port = 0; port < pins_.size(); ++port) {
        carrying |= PortMask{carries(pins_[port])} << port;
    }
    const PortMask changing = std::exchange(carrying_, carrying) | carrying;
    for (const unsigned port : Bits{changing & wired_by_hand_}) {
        part_.ports[port].flit_o.write(pins_[port].flit.valid ? pins_[port].flit : kNoFlit);
        part_.ports[port].credit_o.write(on_signal(pins_[port].credit));
    }
    changing_ |= changing & ~wired_by_hand_;
    if (changing_ != 0) {
        request_update();
    }
}

// No flit follows itself, so a valid flit is always a change.
void PinOutputs::update() {
    const sc_dt::uint64 stamp = simcontext()->change_stamp();
    for (const unsigned port : Bits{std::exchange(changing_, 0)}) {
        const PortPins& next = pins_[port];
        Lead& lead = leads_[port];
        if (lead.reader != nullptr) {
            lead.reader->feed_if(carries(next));
        }
        const CreditPins credit = on_signal(next.credit);
        lead.credit.note_if(std::exchange(lead.to->credit, credit) != credit, stamp);
        if (next.flit.valid || lead.to->flit.valid) {
            lead.to->flit = next.flit.valid ? next.flit : kNoFlit;
            lead.flit.note_if(true, stamp);
        }
    }
}

}  // namespace cubenoc
