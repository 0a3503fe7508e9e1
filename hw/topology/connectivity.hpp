// Which routers of a network can reach each other.
#pragma once

#include <cubenoc/topology.hpp>

namespace cubenoc {

/// The connected parts of the graph that have a core, each with its routers in order. An edge
/// counts if it is connected and, unless `across_dies`, lies within a die.
std::vector<std::vector<RouterId>> connected_parts(const Topology& topology, bool across_dies);

/// Throws InvalidInput, naming the parts, unless all endpoints can reach each other.
void check_connected(const Topology& topology);

}  // namespace cubenoc
