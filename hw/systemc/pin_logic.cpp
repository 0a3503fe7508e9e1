#include "hw/systemc/pin_logic.hpp"

namespace cubenoc {
namespace {

const std::array<PortPins, kMaxPorts> kIdlePorts;

}  // namespace

void PinLogic::elaborate(Part& part) {
    part_ = &part;
    outputs_.emplace(part);
    if (network_ != nullptr) {
        woken_.emplace("woken");
    }
}

[[gnu::flatten]] void PinLogic::run() {
    if (network_ == nullptr) {
        resume();
        return after_edge();
    }
    network_->guard([this] {
        wait_ = resume();
        sc_core::next_trigger(wait_ == Wait::kEdge ? *edge_ : *woken_, network_->kernel);
    });
}

PinLogic::Wait PinLogic::resume() {
    if (running_ == nullptr) {
        // A signal's value keeps its address, as tracing needs it to.
        running_ = &part_->rst_ni->read();
        edge_ = &part_->clk_i.posedge_event();
    }
    return wait_ == Wait::kEdge ? on_edge() : Wait::kEdge;
}

void PinLogic::reset() {
    reset_device();
    lower_valids(outputs().pins());
    outputs().drive();
    now_ = kNever;
}

PinLogic::Wait PinLogic::on_edge() {
    if (!*running_) {
        reset();
        return Wait::kEdge;
    }
    now_ = network_ != nullptr ? network_->fabric.now() : now_ + 1;
    poll_inputs();
    if (!std::exchange(fed_, false) && outputs().quiet() && idle()) {
        return Wait::kWake;
    }
    clock({network_ != nullptr && network_->fresh ? kIdlePorts.data() : in_.data(), in_.size()});
    return Wait::kEdge;
}

void PinLogic::poll_inputs() {
    for (const unsigned port : Bits{outputs().wired_by_hand()}) {
        copy_pins(part_->ports[port].flit_i.read(), in_[port].flit);
        in_[port].credit = part_->ports[port].credit_i.read();
        fed_ |= carries(in_[port]);
    }
}

}  // namespace cubenoc
