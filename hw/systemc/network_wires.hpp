// The signals inside a StructuralNetwork and a FatNode. They are sc_signals that also tell their
// one reader when they are written, so that it neither polls them nor waits on a list of their
// events.
#pragma once

#include "hw/systemc/pin_logic.hpp"

namespace cubenoc {

template <class Pins>
class WakingSignal final : public sc_core::sc_signal<Pins> {
public:
    explicit WakingSignal(const char* name) : sc_core::sc_signal<Pins>(name) {}

    void subscribe(PinLogic& reader, unsigned port) {
        reader_ = &reader;
        port_ = port;
    }

    /// It has one writer by construction, and `update` compares the values.
    void write(const Pins& pins) override {
        this->m_new_val = pins;
        this->request_update();
    }

private:
    void update() override {
        sc_core::sc_signal<Pins>::update();
        if (reader_ != nullptr) {
            reader_->on_input(port_);
        }
    }

    PinLogic* reader_ = nullptr;
    unsigned port_ = 0;
};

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

/// As Wires.
struct NetworkWires final : sc_core::sc_module {
    NetworkWires(const sc_core::sc_module_name& name, Port& port, Port* other) : sc_module(name) {
        bind_wires(*this, port, other);
    }

    WakingSignal<FlitPins> flit_out{"flit_out"};
    WakingSignal<CreditPins> credit_out{"credit_out"};
    WakingSignal<FlitPins> flit_in{"flit_in"};
    WakingSignal<CreditPins> credit_in{"credit_in"};
};

}  // namespace cubenoc
