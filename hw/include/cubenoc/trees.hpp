// Trees, on which the routers multicast and reduce. They are part of the hardware, so add them to a
// Design before you build a network from it. docs/in-network.md explains them.
#pragma once

#include <cubenoc/routing.hpp>

#include <optional>

namespace cubenoc {

struct Tree {
    /// At least two cores, in any order.
    std::vector<CoreId> members;
    /// The member at which reductions end. Unset, it is one in the middle.
    std::optional<CoreId> root;
    /// The port of each member that belongs to the tree.
    unsigned port = 0;
    /// For each router of the tree but the root's, its port towards the root. Empty for the
    /// shortest paths.
    std::vector<PortId> links;

    friend bool operator==(const Tree&, const Tree&) = default;
};

/// Gives each tree the lowest slot that is free at all its routers. Returns the id of the first
/// tree, and the others follow it. Throws InvalidInput, and leaves the design as it was, for a
/// faulty tree or if RouterParameters::trees is too low.
TreeId add_trees(Design& design, const std::vector<Tree>& trees);

/// A tree that has exactly these members, or kNoTree.
TreeId find_tree(const Design& design, std::vector<CoreId> members);

}  // namespace cubenoc
