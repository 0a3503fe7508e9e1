#include "traffic/chakra/graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "traffic/schedule/outlets.hpp"

namespace cubenoc::chakra {
namespace {

/// `waits` is above zero for the vertices that could not be ordered, each of which waits for
/// another of them.
std::vector<WaitNode> find_cycle(const Lists& followers, const std::vector<std::uint32_t>& waits) {
    std::vector<WaitNode> leader(waits.size(), kNoIndex);
    WaitNode vertex = 0;
    for (WaitNode stuck = 0; stuck < waits.size(); ++stuck) {
        if (waits[stuck] > 0) {
            vertex = stuck;
            std::ranges::for_each(followers[stuck], [&](WaitNode later) { leader[later] = stuck; });
        }
    }
    std::vector<WaitNode> walk;
    for (std::vector<bool> seen(waits.size()); !seen[vertex]; vertex = leader[vertex]) {
        seen[vertex] = true;
        walk.push_back(vertex);
    }
    walk.erase(walk.begin(), std::ranges::find(walk, vertex));
    std::rotate(walk.begin(), std::ranges::min_element(walk), walk.end());
    return walk;
}

}  // namespace

std::vector<std::uint32_t> count_waits(const Lists& followers) {
    std::vector<std::uint32_t> waits(followers.keys());
    for (WaitNode vertex = 0; vertex < followers.keys(); ++vertex) {
        std::ranges::for_each(followers[vertex], [&](WaitNode later) { ++waits[later]; });
    }
    return waits;
}

SortedGraph sort_graph(const Lists& followers) {
    std::vector<std::uint32_t> waits = count_waits(followers);
    LeastFirst<WaitNode> ready;
    for (WaitNode vertex = 0; vertex < waits.size(); ++vertex) {
        if (waits[vertex] == 0) {
            ready.push(vertex);
        }
    }
    SortedGraph sorted;
    while (!ready.empty()) {
        sorted.order.push_back(ready.top());
        ready.pop();
        for (const WaitNode later : followers[sorted.order.back()]) {
            if (--waits[later] == 0) {
                ready.push(later);
            }
        }
    }
    if (sorted.order.size() < waits.size()) {
        sorted.cycle = find_cycle(followers, waits);
    }
    return sorted;
}

std::string cycle_words(std::span<const WaitNode> cycle,
                        const std::function<std::string(WaitNode)>& words) {
    constexpr std::size_t kShown = 6;
    std::string text = words(cycle.front()) + " waits for ";
    for (std::size_t at = 1; at < std::min(cycle.size(), kShown); ++at) {
        text += words(cycle[at]) + ", which waits for ";
    }
    if (cycle.size() > kShown) {
        text += fmt::format("{} more, of which the last waits for ", cycle.size() - kShown);
    }
    return text + (cycle.size() == 1 ? "itself" : "the first");
}

}  // namespace cubenoc::chakra
