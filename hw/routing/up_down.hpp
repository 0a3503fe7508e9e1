// Deadlock-free routes on any graph. Routers are ranked by their distance from a root, which makes
// every link go up or down. A route climbs, then descends; to climb again it moves to the next
// class. So its *leg*, 2 * class + (1 while it descends), never falls, and no cycle can close.
#pragma once

#include <cubenoc/topology.hpp>

namespace cubenoc {

/// Of each router; an edge to a lower rank goes up.
std::vector<std::uint32_t> up_down_ranks(const Topology& topology);

/// The leg of a packet in `leg` once it has taken an edge.
constexpr unsigned leg_after(unsigned leg, bool descends) {
    return leg + ((leg & 1U) != unsigned{descends} ? 1 : 0);
}

struct UpDownPlan {
    static constexpr std::uint8_t kNoEdge = 0xff;

    unsigned classes = 1;
    /// Indexed by (destination endpoint * routers + router) * 2 * classes + leg.
    std::vector<std::uint8_t> edges;
    /// Whether every route is a shortest path of the graph.
    bool minimal = true;
    /// Pairs of endpoints on the busiest edge, times the cycles that it takes for a flit.
    std::uint64_t peak_load = 0;
};

/// The shortest routes that need no more than `classes`, spread so as to even out the edges' loads
/// under uniform traffic.
UpDownPlan plan_up_down(const Topology& topology, unsigned classes);

}  // namespace cubenoc
