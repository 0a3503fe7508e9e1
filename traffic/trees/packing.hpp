// Spanning trees that each carry an equal portion of the data, packed so that the busiest port or
// link has as little as possible to do, and so that they are shallow.
#pragma once

#include "traffic/trees/spanning_tree.hpp"

namespace cubenoc::trees {

/// Messages that get in each other's way take about this much longer.
inline constexpr double kContention = 1.25;

struct Packing {
    /// They refer to the overlay.
    std::vector<SpanningTree> trees;
    /// The time that the busiest resource needs if every tree carries one flit.
    double load_cycles = 0;
    /// Whether the messages of different pairs of ranks meet at some input of a router.
    bool contended = false;
    /// The most ranks that one rank sends to, or receives from.
    std::uint32_t most_peers = 0;
    /// The most messages, and the most latency, between a root and a rank.
    std::uint32_t depth = 0;
    std::uint32_t depth_cycles = 0;

    double expected_cycles() const { return load_cycles * (contended ? kContention : 1); }
};

struct PackingGoal {
    /// A tree of each of the overlay's flows grows from each of these ranks, in that order.
    std::vector<std::uint32_t> roots;
    /// The search does not try to get Packing::load_cycles below this.
    double load_cycles = 1;
    /// True puts up with contention, for shallower trees.
    bool may_contend = false;
    /// The changes of a parent that the search may try.
    std::uint64_t moves = 0;
    std::uint64_t seed = 1;
};

Packing pack(const Overlay& overlay, const PackingGoal& goal);

}  // namespace cubenoc::trees
