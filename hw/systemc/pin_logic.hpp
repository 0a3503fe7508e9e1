// The process of a router, a link or an interface: at each rising edge it samples the input
// signals, clocks a device and drives the output signals. In a StructuralNetwork it sleeps while it
// is idle.
#pragma once

#include "hw/systemc/logic.hpp"
#include "hw/systemc/network_context.hpp"

namespace cubenoc {

class PinLogic : public Part::Logic {
public:
    unsigned ports() const final { return in_.size(); }
    void elaborate(Part& part) override { part_ = &part; }
    void run() final;
    bool follows_every_edge() const final { return network_ == nullptr; }

    /// Resets the device. The outputs follow at the next edge.
    void reset();
    /// Has the next edge simulated, after a change that no input shows.
    void wake() {
        if (wait_ == Wait::kWake) {
            wait_ = Wait::kWaking;
            woken_.notify(sc_core::SC_ZERO_TIME);
        }
    }
    /// An input signal of that port has been written.
    void on_input(unsigned port) {
        changed_ |= bit<PortMask>(port);
        wake();
    }
    /// The cycle that the last edge began.
    Cycle now() const { return now_; }

protected:
    /// `network` is null for a part that is wired by hand.
    PinLogic(unsigned ports, NetworkContext* network)
        : network_(network),
          wait_(network != nullptr ? Wait::kWaking : Wait::kEdge),
          flits_driven_(low_bits<PortMask>(ports)),
          credits_driven_(flits_driven_),
          in_(ports),
          out_(ports) {}

    NetworkContext* network() const { return network_; }
    /// The inputs that have been sampled and not yet clocked; none outside the observers' turn.
    std::span<const PortPins> captured() const {
        return wait_ == Wait::kObservers ? in_ : std::span<const PortPins>();
    }

private:
    enum class Wait : std::uint8_t { kEdge, kObservers, kWake, kWaking };
    /// The signals of one port.
    struct Signals {
        const FlitPins* flit_in;
        const CreditPins* credit_in;
        sc_core::sc_signal_inout_if<FlitPins>* flit_out;
        sc_core::sc_signal_inout_if<CreditPins>* credit_out;
    };

    virtual void reset_device() = 0;
    /// These two are as in Device.
    virtual bool idle() const = 0;
    virtual void clock(std::span<const PortPins> in, std::span<PortPins> out) = 0;
    /// Asked in a network, before `clock`. True puts that off until the observers' turn is over.
    virtual bool capture(std::span<const PortPins> /*in*/) { return false; }
    /// Called after every edge of a part that is wired by hand, in reset too.
    virtual void after_edge() {}

    /// Each returns what the process waits for next.
    Wait resume();
    Wait on_edge();
    void find_signals();
    void sample();
    void drive();

    NetworkContext* network_;
    Wait wait_;
    /// The ports whose inputs may differ from `in_`.
    PortMask changed_ = 0;
    /// The ports whose signals do not tell of a change, and so are read at every edge.
    PortMask polled_ = 0;
    /// The ports that have a valid input.
    PortMask fed_ = 0;
    /// The ports whose flit output is valid, or has a first value that is not known.
    PortMask flits_driven_;
    /// The same for the credit outputs.
    PortMask credits_driven_;
    Cycle now_ = kNever;
    const bool* running_ = nullptr;
    const sc_core::sc_event* edge_ = nullptr;
    std::vector<Signals> signals_;
    std::vector<PortPins> in_;
    std::vector<PortPins> out_;
    Part* part_ = nullptr;
    sc_core::sc_event woken_;
};

}  // namespace cubenoc
