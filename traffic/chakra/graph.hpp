// Ordering things that wait for each other, and telling of those that wait in a circle.
#pragma once

#include <functional>

#include "traffic/schedule/dependencies.hpp"

namespace cubenoc::chakra {

struct SortedGraph {
    /// Each vertex is behind all that it waits for. Of those that could come next, the lowest does.
    std::vector<WaitNode> order;
    /// Empty, or vertices of which each waits for the next, and the last for the first.
    std::vector<WaitNode> cycle;
};

/// `followers` lists, for each vertex, those that wait for it.
SortedGraph sort_graph(const Lists& followers);

/// For each vertex, how many it waits for.
std::vector<std::uint32_t> count_waits(const Lists& followers);

/// "A waits for B, which waits for A".
std::string cycle_words(std::span<const WaitNode> cycle,
                        const std::function<std::string(WaitNode)>& words);

}  // namespace cubenoc::chakra
