#include "hw/kernel/device_socket.hpp"

#include <fmt/core.h>

#include "hw/design/pipeline.hpp"
#include "hw/pins/valid_ports.hpp"

namespace cubenoc {

DeviceSocket::DeviceSocket(const Design& design, RouterId router, FlitPool& pool)
    : design_(design),
      id_(router),
      router_(design, router),
      pool_(pool),
      boundary_(pool),
      in_(design.topology->ports(router)),
      out_(in_.size()) {}

void DeviceSocket::reset() {
    router_.reset();
    boundary_.clear();
    lower_valids(in_);
    lower_valids(out_);
}

Activity DeviceSocket::clock(Cycle now, const PortWires* wires, TimingWheel& wheel) {
    const Activity activity = router_.clock(now, in_, out_);
    send_outputs(now, wires, wheel);
    lower_valids(in_);
    return activity;
}

void DeviceSocket::send_outputs(Cycle now, const PortWires* wires, TimingWheel& wheel) {
    const ValidPorts valid = valid_ports(out_);
    for (const unsigned port : Bits{valid.flits}) {
        const FlitPins& pins = out_[port].flit;
        const std::optional<FlitRef> flit =
            boundary_.leave(pins, pins.vc >= unicast_vcs(design_.router));
        if (!flit || wires[port].flit.receiver() == Receiver::none) {
            throw ProtocolError(
                fmt::format("cycle {}, router {}, port {}: flit {} of message {} from core {} {}",
                            now, design_.topology->name(id_), port, pins.header.offset,
                            pins.header.message, index(pins.header.source),
                            flit ? "left by a port that has no link"
                                 : "left, but no such flit with that route is in the router"));
        }
        // The wire's delay includes the output registers, which lie before a device's pins.
        wheel.send(wires[port].flit, now - output_cycles(design_.router), pins.vc, *flit);
    }
    for (const unsigned port : Bits{valid.credits}) {
        wheel.send(wires[port].credit, now, out_[port].credit.vc);
    }
}

}  // namespace cubenoc
