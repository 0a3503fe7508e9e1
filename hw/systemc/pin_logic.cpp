#include "hw/systemc/pin_logic.hpp"

#include "hw/systemc/network_wires.hpp"

namespace cubenoc {
namespace {

/// Has the signal behind `input` tell `reader` of its changes. Returns false if it cannot.
template <class Pins>
bool subscribe(sc_core::sc_in<Pins>& input, PinLogic& reader, unsigned port) {
    auto* const signal = dynamic_cast<WakingSignal<Pins>*>(input[0]);
    if (signal != nullptr) {
        signal->subscribe(reader, port);
    }
    return signal != nullptr;
}

}  // namespace

void PinLogic::run() {
    if (network_ == nullptr) {
        resume();
        return after_edge();
    }
    network_->guard([this] {
        wait_ = resume();
        sc_core::next_trigger(wait_ == Wait::kEdge        ? *edge_
                              : wait_ == Wait::kObservers ? network_->observed
                                                          : woken_,
                              network_->kernel);
    });
}

PinLogic::Wait PinLogic::resume() {
    if (running_ == nullptr) {
        find_signals();
    }
    if (wait_ == Wait::kEdge) {
        return on_edge();
    }
    if (wait_ == Wait::kObservers) {
        clock(in_, out_);
        drive();
    }
    return Wait::kEdge;
}

void PinLogic::reset() {
    reset_device();
    lower_valids(in_);
    lower_valids(out_);
    fed_ = 0;
    now_ = kNever;
}

PinLogic::Wait PinLogic::on_edge() {
    if (!*running_) {
        reset();
        drive();
        return Wait::kEdge;
    }
    now_ = network_ != nullptr ? network_->fabric.now() : now_ + 1;
    if (network_ == nullptr || !network_->fresh) {
        sample();
    }
    if ((fed_ | changed_ | flits_driven_ | credits_driven_) == 0 && idle()) {
        return Wait::kWake;
    }
    if (network_ != nullptr && capture(in_)) {
        return Wait::kObservers;
    }
    clock(in_, out_);
    drive();
    return Wait::kEdge;
}

// A signal's value keeps its address, as tracing needs it to, so an edge makes no call to read it.
void PinLogic::find_signals() {
    running_ = &part_->rst_ni->read();
    edge_ = &part_->clk_i.posedge_event();
    for (unsigned number = 0; number < ports(); ++number) {
        Port& port = part_->ports[number];
        signals_.push_back(
            {&port.flit_i->read(), &port.credit_i->read(), port.flit_o[0], port.credit_o[0]});
        if (!subscribe(port.flit_i, *this, number) || !subscribe(port.credit_i, *this, number)) {
            polled_ |= bit<PortMask>(number);
        }
    }
}

void PinLogic::sample() {
    for (const unsigned port : Bits{std::exchange(changed_, 0) | polled_}) {
        copy_pins(*signals_[port].flit_in, in_[port].flit);
        in_[port].credit = *signals_[port].credit_in;
        fed_ = (fed_ & ~bit<PortMask>(port)) | PortMask{carries(in_[port])} << port;
    }
}

// Idle pins are all zero, so that a signal changes only with what it carries.
void PinLogic::drive() {
    static const FlitPins no_flit;
    PortMask flits = 0;
    PortMask credits = 0;
    for (unsigned port = 0; port < out_.size(); ++port) {
        flits |= PortMask{out_[port].flit.valid} << port;
        credits |= PortMask{out_[port].credit.valid} << port;
    }
    for (const unsigned port : Bits{std::exchange(flits_driven_, flits) | flits}) {
        signals_[port].flit_out->write(out_[port].flit.valid ? out_[port].flit : no_flit);
    }
    for (const unsigned port : Bits{std::exchange(credits_driven_, credits) | credits}) {
        signals_[port].credit_out->write(out_[port].credit.valid ? out_[port].credit
                                                                 : CreditPins{});
    }
}

}  // namespace cubenoc
