// What `disable` has done to a graph.
#pragma once

#include <algorithm>
#include <cubenoc/topology.hpp>

namespace cubenoc {

inline bool is_disabled(const Topology& topology, RouterId router) {
    return topology.graph().routers[index(router)].disabled;
}

/// Whether routers or links are gone, so that routes must go round them.
inline bool has_holes(const Graph& graph) {
    return !graph.disabled_links.empty() ||
           std::ranges::any_of(graph.routers, &GraphRouter::disabled);
}

/// The same, or some cores are off.
inline bool has_faults(const Topology& topology) {
    return topology.cores() != topology.intact_cores() || has_holes(topology.graph());
}

/// The routers that are not disabled.
std::vector<RouterId> working_routers(const Graph& graph);

/// As lists: what was named and what was drawn.
Faults faults_of(const Graph& graph);

}  // namespace cubenoc
