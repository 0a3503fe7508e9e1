// The process of a router, a link or an interface: at each rising edge it clocks a device with its
// inputs, and drives the output signals. In a StructuralNetwork it sleeps while it is idle.
#pragma once

#include <optional>

#include "hw/systemc/logic.hpp"
#include "hw/systemc/network_context.hpp"
#include "hw/systemc/pin_outputs.hpp"

namespace cubenoc {

class PinLogic : public Part::Logic {
public:
    unsigned ports() const final { return in_.size(); }
    void elaborate(Part& part) override;
    void run() final;
    bool follows_every_edge() const final { return network_ == nullptr; }

    PinOutputs& outputs() { return *outputs_; }
    /// The inputs of that port, for another part's outputs to write.
    PortPins& inputs(unsigned port) { return in_[port]; }
    /// Those inputs have been written, and may carry something for the next edge.
    void feed_if(bool carrying) {
        fed_ |= carrying;
        if (wait_ == Wait::kWake && carrying) {
            wake();
        }
    }

    /// Resets the device. The outputs fall idle in the next delta cycle, whatever the clock does.
    void reset();
    /// Has the next edge simulated, after a change that no input shows.
    void wake() {
        if (wait_ == Wait::kWake) {
            wait_ = Wait::kWaking;
            woken_->notify(sc_core::SC_ZERO_TIME);
        }
    }
    /// The cycle that the last edge began.
    Cycle now() const { return now_; }

protected:
    /// `network` is null for a part that is wired by hand.
    PinLogic(unsigned ports, NetworkContext* network)
        : network_(network), wait_(network != nullptr ? Wait::kWaking : Wait::kEdge), in_(ports) {}

    NetworkContext* network() const { return network_; }

private:
    enum class Wait : std::uint8_t { kEdge, kWake, kWaking };

    virtual void reset_device() = 0;
    /// As in Device.
    virtual bool idle() const = 0;
    /// Clocks the device, and drives the outputs.
    virtual void clock(std::span<const PortPins> in) = 0;
    /// Called after every edge of a part that is wired by hand, in reset too.
    virtual void after_edge() {}

    /// Each returns what the process waits for next.
    Wait resume();
    Wait on_edge();
    void poll_inputs();

    NetworkContext* network_;
    Wait wait_;
    /// An input carries something.
    bool fed_ = false;
    Cycle now_ = kNever;
    const bool* running_ = nullptr;
    const sc_core::sc_event* edge_ = nullptr;
    std::vector<PortPins> in_;
    Part* part_ = nullptr;
    std::optional<PinOutputs> outputs_;
    /// Only in a network.
    std::optional<sc_core::sc_event> woken_;
};

}  // namespace cubenoc
