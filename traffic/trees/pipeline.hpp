// The schedule of a packing. Each tree's portion is cut into segments, which follow each other
// through the tree.
#pragma once

#include "traffic/trees/packing.hpp"

namespace cubenoc::trees {

/// Whether each rank is the root of trees for its own share of the data.
constexpr bool has_shares(CollectiveKind kind) {
    return kind == CollectiveKind::allgather || kind == CollectiveKind::reducescatter;
}

/// With shares, each rank's trees stand together, in the order of the ranks. For an all-reduce,
/// each inward tree is followed by the outward tree from the same root.
Generated pipeline(const Request& request, const Packing& packing, std::uint32_t segments);

}  // namespace cubenoc::trees
