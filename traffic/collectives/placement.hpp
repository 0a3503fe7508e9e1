// Rank mappings: which cores take part, and in which order.
#pragma once

#include <cubenoc/algorithm.hpp>

#include "traffic/collectives/groups.hpp"

namespace cubenoc {

/// A snake orders each group on the cores that the linear mapping gives it. It closes into a ring
/// of neighbours on any torus, and on a mesh of two or more dimensions with an even side. On a
/// one-way torus it takes the cores by number, in that `direction`, so that no two messages share a
/// link.
Mapping place_ranks(const Topology& topology, Placement placement, const Groups& groups,
                    std::uint64_t seed, Direction direction = Direction::shortest);

}  // namespace cubenoc
