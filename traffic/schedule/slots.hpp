// A schedule's trees in the slots of a design.
#pragma once

#include <cubenoc/schedule.hpp>
#include <cubenoc/trees.hpp>

namespace cubenoc {

/// A bit for each virtual network whose promises a tree keeps. A tree has no priority, no order
/// with other messages, and no regard for the direction of a one-way torus.
unsigned vnets_that_trees_serve(const Design& design);

/// Schedule::trees, of cores, and completed if they name links. Throws InvalidInput for one whose
/// links make no tree on this topology.
std::vector<Tree> placed_trees(const Schedule& schedule, const Topology& topology,
                               const Mapping& mapping);

/// Takes each tree from those that the design has released, or else adds it, whether or not the
/// routers have a slot for it. Returns their ids.
std::vector<TreeId> claim_trees(Design& design, const std::vector<Tree>& trees);

/// The design with the schedule's trees, released so that a later schedule may use them again.
Design with_trees_of(const Schedule& schedule, Design design, const Mapping& mapping);

}  // namespace cubenoc
