// The fewest steps that a collective can take when messages are not combined, and why.
// docs/step-optimal.md derives each bound.
#pragma once

#include <cubenoc/schedule.hpp>

#include <string>

namespace cubenoc::steps {

struct Problem;

inline constexpr std::uint32_t kMostRouters = 4096;

struct StepBound {
    std::uint32_t steps = 0;
    /// Opens with the limit that binds: "a port", "a cut", "the total distance" or, for gossip,
    /// "the longest distance". The figures follow after a colon.
    std::string by;
};

/// Broadcast, scatter, gather, allgather and alltoall.
const std::vector<CollectiveKind>& step_collectives();

/// Holds whatever the paths, shortest or not.
StepBound step_bound(const Problem& problem);
/// For a checked, conflict-free schedule of one such collective among all its ranks, in the usual
/// chunks, on up to kMostRouters routers. Else nothing.
std::optional<StepBound> step_bound(const Schedule& schedule, const Topology& topology,
                                    const Mapping& mapping);

}  // namespace cubenoc::steps
