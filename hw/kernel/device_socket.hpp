// A router's place in the model's network, taken by a device with pins.
#pragma once

#include "hw/kernel/datapath.hpp"
#include "hw/kernel/wiring.hpp"
#include "hw/pins/pin_boundary.hpp"
#include "hw/pins/pin_meter.hpp"

namespace cubenoc {

class DeviceSocket {
public:
    DeviceSocket(const Design& design, RouterId router, FlitPool& pool);

    void plug(std::unique_ptr<Device> device) { device_ = std::move(device); }
    void probe(Datapath::Probe watcher) { watcher_ = std::move(watcher); }
    void reset();

    /// These were on the input pins in the last cycle.
    void accept_flit(const Signal& signal) {
        boundary_.enter(signal.flit, signal.vc, in_[signal.port].flit);
    }
    void accept_credit(const Signal& signal) {
        in_[signal.port].credit = {true, static_cast<std::uint8_t>(signal.vc)};
    }
    /// Its pins lag the switch by a cycle and there is no model to ask. Clocking it before the
    /// observers' turn then shows them what a model would.
    bool clocks_early() const;
    /// `wires` are those of this router's ports.
    Activity clock(Cycle now, const PortWires* wires, TimingWheel& wheel);

    bool idle() const { return meter_.idle() && boundary_.empty(); }
    PortCounters counters(unsigned port, Cycle now) const;
    void list_waiting(std::vector<WaitingVc>& waiting) const;
    std::uint64_t credits_out() const { return meter_.credits_out(); }

private:
    void send_outputs(Cycle now, const PortWires* wires, TimingWheel& wheel);

    const Design& design_;
    RouterId router_;
    std::unique_ptr<Device> device_;
    Datapath::Probe watcher_;
    PinBoundary boundary_;
    PinMeter meter_;
    std::vector<PortPins> in_;
    std::vector<PortPins> out_;
};

}  // namespace cubenoc
