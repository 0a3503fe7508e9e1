// A tree over all ranks of an overlay, in which a rank can be given another parent.
#pragma once

#include <cubenoc/random.hpp>

#include "traffic/trees/loads.hpp"

namespace cubenoc::trees {

class SpanningTree {
public:
    /// Grows it breadth first, and takes its connections from `loads`. It crosses a slow link only
    /// where it must. With `one_child`, the same holds for the root's links after the first: a
    /// child takes its subtree along, so no later move could spread such links evenly.
    SpanningTree(const Overlay& overlay, Flow flow, std::uint32_t root, bool one_child,
                 Loads& loads, Random& random);

    Flow flow() const { return flow_; }
    std::uint32_t root() const { return root_; }
    /// Of any rank but the root.
    const Connection& connection(std::uint32_t rank) const {
        return overlay_->parents(flow_, rank)[nodes_[rank].choice];
    }
    /// The ranks from `rank` down.
    std::uint32_t size(std::uint32_t rank) const { return nodes_[rank].size; }

    /// From the root to `rank`; nothing if the way passes `avoided`.
    std::optional<std::uint32_t> latency_to(std::uint32_t rank, std::uint32_t avoided) const;
    /// The same, by any way.
    std::uint32_t latency_to(std::uint32_t rank) const {
        return latency_to(rank, root_).value_or(0);
    }
    /// The messages between the root and each rank.
    std::vector<std::uint32_t> depths() const;

    /// `choice` is a position in Overlay::parents, and leads to no rank below this one.
    void move(std::uint32_t rank, std::uint32_t choice);

private:
    class Grower;

    struct Node {
        std::uint16_t parent = 0;
        std::uint16_t size = 1;
        std::uint32_t latency_cycles = 0;
        std::uint8_t choice = 0;
    };

    void attach(std::uint32_t rank, std::uint32_t choice);
    /// Changes the sizes from `rank` up.
    void resize(std::uint32_t rank, int ranks);

    const Overlay* overlay_;
    Flow flow_;
    std::uint32_t root_;
    std::vector<Node> nodes_;
};

}  // namespace cubenoc::trees
