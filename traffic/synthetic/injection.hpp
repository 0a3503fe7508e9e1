// When a core creates packets: at random in every cycle, or only while it is switched on.
#pragma once

#include "traffic/synthetic/geometric.hpp"

namespace cubenoc {

struct InjectionParameters {
    /// The mean over on and off periods.
    double packets_per_cycle = 0;
    /// The mean lengths of the periods, which are geometric. With no off period: Bernoulli.
    double on_cycles = 1;
    double off_cycles = 0;
    /// No packet is created in this cycle or later.
    Cycle end = Geometric::kForever;
    /// So many packets are created together at the start.
    std::uint64_t batch = 0;

    /// Of a packet in a cycle of an on period. It must not exceed 1.
    double chance() const { return packets_per_cycle * (on_cycles + off_cycles) / on_cycles; }
};

/// One core's place in its sequence of packets. A copy runs ahead without moving the original.
struct InjectionState {
    Random random{0};
    /// When the next packet is created; kNever if there is none.
    Cycle next = 0;
    /// The first cycle after the present on period.
    Cycle on_until = kNever;
    /// Packets before that one.
    std::uint64_t count = 0;
};

class InjectionProcess {
public:
    explicit InjectionProcess(const InjectionParameters& parameters);

    /// The state at a core's first packet.
    InjectionState start(Random random, Cycle from = 0) const;

    void advance(InjectionState& state) const {
        if (++state.count >= parameters_.batch) {
            seek(state, state.next + 1);
        }
    }

private:
    void seek(InjectionState& state, Cycle from) const;

    InjectionParameters parameters_;
    Geometric gap_;
    Geometric on_;
    Geometric off_;
};

}  // namespace cubenoc
