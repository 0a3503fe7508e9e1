// The keys that cut a collective's ranks into groups: traffic.over, or traffic.groups with
// traffic.group_stride.
#pragma once

#include <cubenoc/config.hpp>

#include "traffic/collectives/groups.hpp"

namespace cubenoc {

/// `cores` has the core of each rank, before any placement reorders them.
Groups groups_from(const Config& config, const Topology& topology, const Mapping& cores);

/// " (4 cores x 8 along x)" for the groups of `traffic.over`; else empty.
std::string shape_suffix(const Config& config, const Topology& topology, const Mapping& cores,
                         const Groups& groups);

}  // namespace cubenoc
