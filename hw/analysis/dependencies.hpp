// Directed graphs in which a cycle is looked for, or kept out. Nodes are the caller's numbers; the
// cost of clearing and searching is that of the nodes in use.
#pragma once

#include <cstdint>
#include <vector>

namespace cubenoc {

class Dependencies {
public:
    /// Ignores an arc that is already there.
    void add(std::uint32_t from, std::uint32_t to);
    /// For an arc that is known to be new, or where repeats are rare.
    void append(std::uint32_t from, std::uint32_t to);
    /// Adds the arc unless it would close a cycle. All arcs must have come this way.
    bool add_if_acyclic(std::uint32_t from, std::uint32_t to);
    void clear();

    /// The shortest cycle through some node, from its lowest node on; empty if there is none.
    std::vector<std::uint32_t> find_cycle() const;
    /// By node: a number that it shares with just the nodes with which it lies on some cycle.
    std::vector<std::uint32_t> components() const;
    std::uint64_t arcs() const { return arcs_; }

private:
    using Nodes = std::vector<std::uint32_t>;
    struct Node {
        std::uint32_t name = 0;
        Nodes next;
    };
    /// What `add_if_acyclic` keeps for each node.
    struct Ordered {
        /// Arcs lead to higher ranks.
        std::uint32_t rank = 0;
        bool marked = false;
        Nodes previous;
        Nodes refused;
    };

    std::uint32_t node(std::uint32_t name);
    std::vector<std::uint32_t> shortest_cycle(std::uint32_t start) const;
    Nodes between(std::uint32_t start, std::uint32_t limit_rank, bool forward);
    bool reorder(std::uint32_t from, std::uint32_t to);

    /// By name: 1 + the index into `nodes_`, or 0.
    std::vector<std::uint32_t> index_;
    std::vector<Node> nodes_;
    std::vector<Ordered> ordered_;
    std::uint64_t arcs_ = 0;
};

}  // namespace cubenoc
