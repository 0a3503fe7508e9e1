// What can be measured of a router from its pins alone.
#pragma once

#include <cubenoc/fabric.hpp>

#include "hw/base/delay_line.hpp"
#include "hw/pins/device.hpp"

namespace cubenoc {

/// A flit counts as buffered until its credit leaves. For the stock router that gives the same
/// figures as the model's own counters, which leave out the queues of the tree slots.
class PinMeter {
public:
    PinMeter(const Design& design, RouterId router);

    /// With the arguments of Device::clock, after that call. The pins show what the switch did
    /// `traversal_cycles` ago, and the result is of that cycle. Throws ProtocolError for a VC that
    /// does not exist, or a credit for no flit.
    Activity observe(Cycle now, std::span<const PortPins> in, std::span<const PortPins> out);

    /// The router holds no flit and no credit, and owes no credit.
    bool idle() const {
        return occupied_vcs_ == 0 && tree_flits_ == 0 && leaving_cycles_ == 0 &&
               credits_in_.empty();
    }
    PortCounters counters(unsigned port, Cycle now) const;
    /// Those that hold flits. What they wait for does not show at the pins.
    void list_waiting(std::vector<WaitingVc>& waiting) const;
    /// A credit counts as out until it has reached its counter.
    std::uint64_t credits_out() const { return credits_out_; }
    /// The number of those that get there at the next edge, whose inputs are `in`.
    std::uint64_t credits_due(std::span<const PortPins> in) const;

private:
    struct InputVc {
        std::uint32_t flits = 0;
        /// Of the flit that came last.
        CoreId source{};
        RouterId destination{};
    };

    void count_inputs(Cycle now, std::span<const PortPins> in);
    Activity count_outputs(Cycle now, std::span<const PortPins> out);

    RouterId router_;
    /// With and without those of the slots.
    unsigned vcs_;
    unsigned unicast_vcs_;
    unsigned traversal_cycles_;
    unsigned output_cycles_;
    bool delays_credits_;
    /// Their ports.
    DelayLine<unsigned> credits_in_;
    /// A flit whose credit has left can be in the output registers for so much longer.
    unsigned leaving_cycles_ = 0;
    std::vector<PortCounters> counters_;
    std::vector<InputVc> inputs_;
    std::uint64_t occupied_vcs_ = 0;
    std::uint64_t tree_flits_ = 0;
    std::uint64_t credits_out_ = 0;
};

}  // namespace cubenoc
