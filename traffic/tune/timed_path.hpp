// The channels that each message of a plan occupies, and when, if nothing is in its way.
#pragma once

#include <cubenoc/player.hpp>

namespace cubenoc {

/// A message needs one of `choices` neighbouring channels, `offset_cycles` after its start.
struct Leg {
    /// A channel of the topology or, from Topology::channels on, the injection beside it.
    std::uint32_t channel = 0;
    std::uint32_t choices = 1;
    Cycle offset_cycles = 0;
    friend bool operator==(const Leg&, const Leg&) = default;
};

struct TimedPath {
    /// Injection, links and ejection. Empty for what does not pass a router.
    std::vector<Leg> legs;
    /// It holds each leg for so many cycles, which a slow link or port makes more than its flits.
    Cycle flits = 0;
    /// From its start to the arrival of its last flit.
    Cycle cycles = 0;
};

/// Under adaptive routing it follows the escape path.
TimedPath timed_path(const Plan& plan, TransferId transfer, std::uint64_t seed);

}  // namespace cubenoc
