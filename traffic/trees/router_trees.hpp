// Several trees for the routers' slots that together use more ports and links than one can.
#pragma once

#include <cubenoc/algorithm.hpp>
#include <cubenoc/trees.hpp>

namespace cubenoc::trees {

/// A group over more routers gets one tree.
inline constexpr std::size_t kMostPackedRouters = 4096;

/// Completed trees of the same members, which each carry an equal portion of the data.
struct Forest {
    std::vector<Tree> trees;
    /// What the busiest port or link needs for each flit of the whole data.
    double cycles_per_flit = 1;
    /// From the root to the farthest member, without the way in and out.
    double depth_cycles = 0;
};

/// The tree of the shortest paths from the request's root or, if its collective has none, from a
/// rank in the middle.
Forest shallow_tree(const Request& request);

/// `count` trees over switches and the routers of `shallow`, so that they take no slot at another
/// group's cores. The search does not try to get below `cycles_per_flit`.
Forest packed_forest(const Request& request, const Tree& shallow, unsigned count,
                     double cycles_per_flit);

}  // namespace cubenoc::trees
