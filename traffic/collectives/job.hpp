// A collective as the user asks for it, and its schedule by a named algorithm: ranks are placed,
// every group gets its collective, and the groups are put side by side.
#pragma once

#include <cubenoc/algorithm.hpp>

#include "traffic/collectives/placement.hpp"
#include "traffic/collectives/sizes.hpp"
#include "traffic/schedule/slots.hpp"

namespace cubenoc {

inline constexpr unsigned kMaxTreesOfAGroup = 8;

/// Whether a workload may have the trees with which it has extended the design. They are `modest`
/// if no group has more than one.
using RoomForTrees = std::function<bool(const Design&, bool modest)>;
/// That of a workload that has the routers to itself.
bool fit_the_slots(const Design& design, bool modest);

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
    /// False where the routers may not know of trees, or trees do not serve the virtual network.
    bool auto_takes_trees = true;
    /// `traffic.trees`. It is asked only for an algorithm that uses trees.
    std::function<unsigned()> most_trees = [] { return kMaxTreesOfAGroup; };
    RoomForTrees has_room = fit_the_slots;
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

/// Throws InvalidInput, with the reason, if the algorithm does not apply. The routers may lack
/// slots for the result, if no group has more than one tree.
BuiltCollective build_collective(const CollectiveJob& job, const std::string& algorithm);

/// Throws InvalidInput unless the job may have the trees of a schedule that was built for it.
void require_room_for_trees(const CollectiveJob& job, const BuiltCollective& built);

/// Adds the collectives, new trees and transfers of `part`, with its steps counted from
/// `first_step`. Its rank r becomes `ranks[r]`; with no `ranks` it stays. All its transfers also
/// wait for `gate`.
void append_schedule(Schedule& whole, const Schedule& part, std::uint32_t first_step,
                     std::span<const Rank> ranks = {}, std::optional<TransferId> gate = {});

/// Refuses `copies` schedules like this one if together they are past the limits.
void require_room_for(const Schedule& schedule, double copies);

}  // namespace cubenoc
