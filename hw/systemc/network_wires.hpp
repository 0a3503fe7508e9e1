// The signals between two ports inside a StructuralNetwork or a FatNode.
#pragma once

#include <optional>

#include "hw/systemc/pin_logic.hpp"

namespace cubenoc {

/// Binds the four signals of `wires` between two ports, named from the first. Without `other`, they
/// end open. If `other` is `port` itself, its outputs lead to its own inputs.
template <class AnyWires>
void bind_wires(AnyWires& wires, Port& port, Port* other) {
    port.flit_o(wires.flit_out);
    port.credit_o(wires.credit_out);
    if (other != &port) {
        port.flit_i(wires.flit_in);
        port.credit_i(wires.credit_in);
    }
    if (other != nullptr) {
        other->flit_i(wires.flit_out);
        other->credit_i(wires.credit_out);
    }
    if (other != nullptr && other != &port) {
        other->flit_o(wires.flit_in);
        other->credit_o(wires.credit_in);
    }
}

/// Port `number` of `part`, which is the part of `logic` or a node that holds it.
struct WireEnd {
    Part& part;
    PinLogic& logic;
    unsigned number;

    Port& port() const { return part.ports[number]; }
    void lead_to(const WireEnd& reader, DrivenSignal<FlitPins>& flit,
                 DrivenSignal<CreditPins>& credit) const {
        logic.outputs().lead(number, reader.logic.inputs(reader.number), &reader.logic, flit,
                             credit);
    }
};

/// As Wires.
struct NetworkWires final : sc_core::sc_module {
    NetworkWires(const sc_core::sc_module_name& name, WireEnd end, std::optional<WireEnd> other)
        : sc_module(name) {
        bind_wires(*this, end.port(), other ? &other->port() : nullptr);
        if (!other) {
            end.logic.outputs().lead(end.number, open_end, nullptr, flit_out, credit_out);
            return;
        }
        end.lead_to(*other, flit_out, credit_out);
        if (&other->port() != &end.port()) {
            other->lead_to(end, flit_in, credit_in);
        }
    }

    DrivenSignal<FlitPins> flit_out{"flit_out"};
    DrivenSignal<CreditPins> credit_out{"credit_out"};
    DrivenSignal<FlitPins> flit_in{"flit_in"};
    DrivenSignal<CreditPins> credit_in{"credit_in"};
    /// Where the outputs go if there is no other end.
    PortPins open_end;
};

}  // namespace cubenoc
