// The phases of a tree in which each rank that has data serves `fan_out` more in a step. With a
// fan-out of 1 it is the binomial tree.
#pragma once

#include "traffic/collectives/builder.hpp"

namespace cubenoc {

struct BinomialTree {
    std::uint32_t ranks = 1;
    std::uint32_t root = 0;
    unsigned fan_out = 1;
};

/// Every rank gets the first `chunks` chunks.
void tree_broadcast(Builder& builder, const BinomialTree& tree, std::uint32_t chunks);
/// Rank r gets chunk r.
void tree_scatter(Builder& builder, const BinomialTree& tree);

}  // namespace cubenoc
