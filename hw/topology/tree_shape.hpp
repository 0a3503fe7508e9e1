// The routers and links of one tree.
#pragma once

#include <cubenoc/trees.hpp>

namespace cubenoc {

/// Throws InvalidInput unless the sorted members, the root and the port fit the topology.
void check_members(const Topology& topology, const Tree& tree);

/// Fills in the root and the links, sorts the members and the links, and drops links that lead to
/// no member. Throws InvalidInput unless the links join all members without a cycle.
/// Among equally fast ways it avoids the routers for which `trees_at` is high.
Tree completed(const Topology& topology, Tree tree,
               const std::function<unsigned(RouterId)>& trees_at = {});

/// Of a completed tree: the routers, the root's first.
std::vector<RouterId> routers_of(const Topology& topology, const Tree& tree);

}  // namespace cubenoc
