#include "hw/analysis/dependencies.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

bool holds(const std::vector<std::uint32_t>& nodes, std::uint32_t node) {
    return std::ranges::find(nodes, node) != nodes.end();
}

}  // namespace

std::uint32_t Dependencies::node(std::uint32_t name) {
    if (name >= index_.size()) {
        index_.resize(name + 1);
    }
    if (index_[name] == 0) {
        nodes_.push_back({.name = name});
        index_[name] = static_cast<std::uint32_t>(nodes_.size());
    }
    return index_[name] - 1;
}

void Dependencies::add(std::uint32_t from, std::uint32_t to) {
    const std::uint32_t tail = node(from);
    const std::uint32_t head = node(to);
    if (!holds(nodes_[tail].next, head)) {
        append(from, to);
    }
}

void Dependencies::append(std::uint32_t from, std::uint32_t to) {
    const std::uint32_t tail = node(from);
    const std::uint32_t head = node(to);
    nodes_[tail].next.push_back(head);
    ++arcs_;
}

void Dependencies::clear() {
    for (const Node& used : nodes_) {
        index_[used.name] = 0;
    }
    nodes_.clear();
    ordered_.clear();
    arcs_ = 0;
}

bool Dependencies::add_if_acyclic(std::uint32_t from, std::uint32_t to) {
    const std::uint32_t tail = node(from);
    const std::uint32_t head = node(to);
    while (ordered_.size() < nodes_.size()) {
        ordered_.push_back({.rank = static_cast<std::uint32_t>(ordered_.size())});
    }
    if (holds(nodes_[tail].next, head)) {
        return true;
    }
    if (holds(ordered_[tail].refused, head)) {
        return false;
    }
    if (ordered_[tail].rank >= ordered_[head].rank && !reorder(tail, head)) {
        ordered_[tail].refused.push_back(head);
        return false;
    }
    append(from, to);
    ordered_[head].previous.push_back(tail);
    return true;
}

/// The nodes that `start` reaches, or that reach it, without passing `limit_rank`, by rank.
Dependencies::Nodes Dependencies::between(std::uint32_t start, std::uint32_t limit_rank,
                                          bool forward) {
    Nodes found{start};
    ordered_[start].marked = true;
    for (std::size_t next = 0; next < found.size(); ++next) {
        const std::uint32_t at = found[next];
        for (const std::uint32_t other : forward ? nodes_[at].next : ordered_[at].previous) {
            Ordered& state = ordered_[other];
            if (!state.marked && (forward ? state.rank <= limit_rank : state.rank >= limit_rank)) {
                state.marked = true;
                found.push_back(other);
            }
        }
    }
    for (const std::uint32_t at : found) {
        ordered_[at].marked = false;
    }
    std::ranges::sort(found, {}, [this](std::uint32_t at) { return ordered_[at].rank; });
    return found;
}

/// Pearce and Kelly's step: what leads to `from` trades ranks with what follows `to`.
bool Dependencies::reorder(std::uint32_t from, std::uint32_t to) {
    const Nodes after = between(to, ordered_[from].rank, true);
    if (after.back() == from) {
        return false;
    }
    Nodes moved = between(from, ordered_[to].rank, false);
    moved.insert(moved.end(), after.begin(), after.end());
    Nodes ranks;
    for (const std::uint32_t at : moved) {
        ranks.push_back(ordered_[at].rank);
    }
    std::ranges::sort(ranks);
    for (std::size_t place = 0; place < moved.size(); ++place) {
        ordered_[moved[place]].rank = ranks[place];
    }
    return true;
}

std::vector<std::uint32_t> Dependencies::find_cycle() const {
    enum class Mark : std::uint8_t { fresh, open, done };
    std::vector<Mark> marks(nodes_.size());
    // Each node on the way down, with the number of its arcs that have been followed.
    std::vector<std::pair<std::uint32_t, std::size_t>> stack;
    for (std::uint32_t root = 0; root < nodes_.size(); ++root) {
        if (marks[root] == Mark::fresh) {
            stack.emplace_back(root, 0);
        }
        while (!stack.empty()) {
            auto& [at, followed] = stack.back();
            if (followed == nodes_[at].next.size()) {
                marks[at] = Mark::done;
                stack.pop_back();
                continue;
            }
            marks[at] = Mark::open;
            const std::uint32_t next = nodes_[at].next[followed++];
            if (marks[next] == Mark::open) {
                return shortest_cycle(next);
            }
            if (marks[next] == Mark::fresh) {
                stack.emplace_back(next, 0);
            }
        }
    }
    return {};
}

// Tarjan's search, in which a node's number is at first the lowest that it is known to reach.
std::vector<std::uint32_t> Dependencies::components() const {
    struct Visit {
        std::uint32_t at = 0;
        std::uint32_t number = 0;
        std::size_t followed = 0;
    };
    constexpr std::uint32_t kClosed = ~std::uint32_t{0};
    Nodes lowest(nodes_.size());
    Nodes components(index_.size());
    Nodes open;
    std::vector<Visit> stack;
    std::uint32_t visited = 0;
    const auto enter = [&](std::uint32_t at) {
        stack.push_back({at, lowest[at] = ++visited});
        open.push_back(at);
    };
    for (std::uint32_t root = 0; root < nodes_.size(); ++root) {
        if (lowest[root] == 0) {
            enter(root);
        }
        while (!stack.empty()) {
            auto& [at, number, followed] = stack.back();
            if (followed == nodes_[at].next.size()) {
                for (; lowest[at] == number; open.pop_back()) {
                    components[nodes_[open.back()].name] = number;
                    lowest[open.back()] = kClosed;
                }
                stack.pop_back();
            } else if (const std::uint32_t next = nodes_[at].next[followed]; lowest[next] == 0) {
                enter(next);
            } else {
                lowest[at] = std::min(lowest[at], lowest[next]);
                ++followed;
            }
        }
    }
    return components;
}

std::vector<std::uint32_t> Dependencies::shortest_cycle(std::uint32_t start) const {
    constexpr std::uint32_t kUnseen = ~std::uint32_t{0};
    Nodes parent(nodes_.size(), kUnseen);
    Nodes queue{start};
    for (std::size_t next = 0; parent[start] == kUnseen; ++next) {
        for (const std::uint32_t other : nodes_[queue[next]].next) {
            if (parent[other] == kUnseen) {
                parent[other] = queue[next];
                queue.push_back(other);
            }
        }
    }
    Nodes cycle{nodes_[start].name};
    for (std::uint32_t at = parent[start]; at != start; at = parent[at]) {
        cycle.push_back(nodes_[at].name);
    }
    std::ranges::reverse(cycle);
    std::rotate(cycle.begin(), std::ranges::min_element(cycle), cycle.end());
    return cycle;
}

}  // namespace cubenoc
