// A router's place in the model's network, taken by a device with pins.
#pragma once

#include "hw/kernel/wiring.hpp"
#include "hw/pins/metered_router.hpp"
#include "hw/pins/pin_boundary.hpp"

namespace cubenoc {

class DeviceSocket {
public:
    DeviceSocket(const Design& design, RouterId router, FlitPool& pool);

    MeteredRouter& router() { return router_; }
    const MeteredRouter& router() const { return router_; }
    void reset();

    /// These were on the input pins in the last cycle.
    void accept_flit(const Signal& signal) {
        pool_.drive(signal.flit, signal.vc, in_[signal.port].flit);
        boundary_.enter(signal.flit, signal.vc >= unicast_vcs(design_.router));
    }
    void accept_credit(const Signal& signal) {
        in_[signal.port].credit = {true, static_cast<std::uint8_t>(signal.vc)};
    }
    /// `wires` are those of this router's ports.
    /// As in Device: the model then shows the observers what the fast kernel would.
    void capture(Cycle now) { router_.capture(now, in_); }
    Activity clock(Cycle now, const PortWires* wires, TimingWheel& wheel);

    bool idle() const { return router_.drained() && boundary_.empty(); }

private:
    void send_outputs(Cycle now, const PortWires* wires, TimingWheel& wheel);

    const Design& design_;
    RouterId id_;
    MeteredRouter router_;
    FlitPool& pool_;
    PinBoundary boundary_;
    std::vector<PortPins> in_;
    std::vector<PortPins> out_;
};

}  // namespace cubenoc
