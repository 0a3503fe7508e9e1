// A collective as the user asks for it, and its schedule by a named algorithm: ranks are placed,
// every group gets its collective, and the groups are put side by side.
#pragma once

#include <cubenoc/algorithm.hpp>

#include "traffic/collectives/placement.hpp"
#include "traffic/collectives/sizes.hpp"

namespace cubenoc {

struct CollectiveJob {
    /// For every group; its mapping and its sizes are filled in.
    Request request;
    Groups groups;
    /// The cores of all ranks, if the user has listed them.
    Mapping listed;
    /// Unset: what suits the algorithm.
    std::optional<Placement> placement;
    std::optional<Sync> sync;
    /// Of an alltoall, in every group.
    MessageSizes sizes;
    /// Several like it may be under way together, as the buckets of a training step are.
    bool overlaps = false;
};

struct BuiltCollective {
    Generated generated;
    Mapping mapping;
};

constexpr bool is_rooted(CollectiveKind kind) {
    using enum CollectiveKind;
    return kind == broadcast || kind == scatter || kind == gather || kind == reduce;
}

/// The registered algorithms that can build the job's collective, with its sizes.
std::vector<std::string> algorithms_for(const CollectiveJob& job);

Mapping job_mapping(const CollectiveJob& job, const Algorithm& algorithm);

/// `mapping` has the cores of all groups.
Request group_request(const CollectiveJob& job, const Mapping& mapping, std::uint32_t group);

/// Throws InvalidInput, with the reason, if the algorithm does not apply.
BuiltCollective build_collective(const CollectiveJob& job, const std::string& algorithm);

/// Adds the collectives and transfers of `part`, with its steps counted from `first_step`. Its rank
/// r becomes `ranks[r]`; with no `ranks` it stays. All its transfers also wait for `gate`.
void append_schedule(Schedule& whole, const Schedule& part, std::uint32_t first_step,
                     std::span<const Rank> ranks = {}, std::optional<TransferId> gate = {});

/// Refuses `copies` schedules like this one if together they are past the limits.
void require_room_for(const Schedule& schedule, double copies);

}  // namespace cubenoc
