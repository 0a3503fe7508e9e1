// The ranks that a rank may have as its parent in a tree, and the ports and links that its data
// then passes. Messages follow the routing function, so a tree needs no source routes.
#pragma once

#include <cubenoc/algorithm.hpp>

#include "traffic/schedule/pools.hpp"

namespace cubenoc::trees {

/// Copies flow outward from the root, and partial sums inward.
enum class Flow : std::uint8_t { outward, inward };

/// A core's ports in one direction, the lanes of an edge, or a rank's adder.
struct Resource {
    /// Ports or lanes side by side.
    std::uint32_t width = 1;
    double cycles_per_flit = 1;
};

/// Joins a rank to one possible parent.
struct Connection {
    std::uint32_t parent = 0;
    /// A number for its sender and receiver, which is the same in both flows.
    std::uint32_t pair = 0;
    /// Of a message of one flit.
    std::uint32_t latency_cycles = 0;
    /// Of its slowest resource.
    double cycles_per_flit = 0;
    Slice resources;
    /// Those of them that feed a router's input at the full rate. If such an input has flits for
    /// several outputs, the router's allocator misses some cycles.
    Slice inputs;
};

struct Overlay {
    /// Those that the collective needs.
    std::vector<Flow> flows;
    std::vector<Resource> resources;
    /// Past the highest Connection::pair.
    std::uint32_t pairs = 0;
    /// By flow and rank, the nearest first.
    std::array<std::vector<std::vector<Connection>>, 2> connections;
    /// By rank: how many of its connections lead to its neighbours. The others lead to a few ranks
    /// at any distance.
    std::vector<std::uint32_t> near;
    /// Positions in `resources`.
    std::vector<std::uint32_t> pool;

    std::uint32_t ranks() const { return static_cast<std::uint32_t>(near.size()); }
    const std::vector<Connection>& parents(Flow flow, std::uint32_t rank) const {
        return connections[static_cast<std::size_t>(flow)][rank];
    }
};

Overlay overlay_of(const Request& request);

}  // namespace cubenoc::trees
