#include "hw/kernel/device_socket.hpp"

#include <fmt/core.h>

#include "hw/router/router_core.hpp"

namespace cubenoc {
namespace {

void lower_valids(std::vector<PortPins>& ports) {
    for (PortPins& port : ports) {
        port.flit.valid = false;
        port.credit.valid = false;
    }
}

}  // namespace

DeviceSocket::DeviceSocket(const Design& design, RouterId router, FlitPool& pool)
    : design_(design),
      router_(router),
      device_(model_router(design, router)),
      boundary_(pool),
      meter_(design, router),
      in_(design.topology->ports(router)),
      out_(in_.size()) {}

void DeviceSocket::reset() {
    device_->reset();
    boundary_.clear();
    meter_ = PinMeter(design_, router_);
    lower_valids(in_);
    lower_valids(out_);
}

bool DeviceSocket::clocks_early() const {
    return device_->model() == nullptr && traversal_cycles(design_.router) > 0;
}

Activity DeviceSocket::clock(Cycle now, const PortWires* wires, TimingWheel& wheel) {
    if (watcher_ && now > 0) {
        watcher_(now - 1, in_, out_);
    }
    device_->clock(now, in_, out_);
    Activity activity = meter_.observe(now, in_, out_);
    if (const RouterView* model = device_->model()) {
        activity = model->activity;
    }
    send_outputs(now, wires, wheel);
    lower_valids(in_);
    return activity;
}

void DeviceSocket::send_outputs(Cycle now, const PortWires* wires, TimingWheel& wheel) {
    for (unsigned port = 0; port < out_.size(); ++port) {
        if (const FlitPins& pins = out_[port].flit; pins.valid) {
            const std::optional<FlitRef> flit = boundary_.leave(pins);
            if (!flit || wires[port].flit.receiver() == Receiver::none) {
                throw ProtocolError(fmt::format(
                    "cycle {}, router {}, port {}: flit {} of message {} from core {} {}", now,
                    design_.topology->name(router_), port, pins.header.offset, pins.header.message,
                    index(pins.header.source),
                    flit ? "left by a port that has no link"
                         : "left, but no such flit with that route is in the router"));
            }
            wheel.send(wires[port].flit, now, pins.vc, *flit);
        }
        if (out_[port].credit.valid) {
            wheel.send(wires[port].credit, now, out_[port].credit.vc);
        }
    }
}

PortCounters DeviceSocket::counters(unsigned port, Cycle now) const {
    const RouterView* model = device_->model();
    return model != nullptr ? model->core->counters(port, now) : meter_.counters(port, now);
}

void DeviceSocket::list_waiting(std::vector<WaitingVc>& waiting) const {
    if (const RouterView* model = device_->model()) {
        model->core->list_waiting(waiting);
    } else {
        meter_.list_waiting(waiting);
    }
}

}  // namespace cubenoc
