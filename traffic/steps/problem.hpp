// A collective on a network, as the step model sees them. In a step a rank sends and receives at
// most `ports` messages and a lane carries one path; messages are not combined.
#pragma once

#include <cubenoc/schedule.hpp>

#include <functional>
#include <span>
#include <vector>

namespace cubenoc::steps {

inline constexpr std::uint32_t kNone = 0xffffffff;

/// All links from one router to one neighbour.
struct Arc {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t lanes = 0;
    /// The first of its edges at `from`. In regular networks that names a direction.
    std::uint32_t edge = 0;
    /// The arc in the other direction.
    std::uint32_t back = 0;
};

/// Routers and ranks are plain numbers here, since the solvers index little else.
struct Problem {
    CollectiveKind kind = CollectiveKind::allgather;
    std::uint32_t root = 0;
    std::uint32_t ports = 1;
    bool shared = false;
    bool half_duplex = false;
    /// Gossip: a message passes no router that has a rank.
    bool neighbours_only = false;
    std::optional<Cube> cube;
    /// If set, it gives the routers on the one path that a message between two routers may take.
    std::function<std::vector<std::uint32_t>(std::uint32_t from, std::uint32_t to)> only_path;
    /// If set, a message takes a path that it rejects only for want of any other.
    std::function<bool(std::span<const std::uint32_t> routers)> prefers;
    /// If set, each router's place in an order. Where not all paths can be tried, those are taken
    /// that seldom turn from going down this order to going up, or back.
    std::vector<std::uint32_t> heights;

    std::vector<std::uint32_t> router_of;
    std::vector<std::vector<std::uint32_t>> ranks_at;
    /// Those that leave a router stand together.
    std::vector<Arc> arcs;
    std::vector<std::uint32_t> first_arc;

    std::uint32_t ranks() const { return static_cast<std::uint32_t>(router_of.size()); }
    std::uint32_t routers() const { return static_cast<std::uint32_t>(ranks_at.size()); }
    std::span<const Arc> arcs_from(std::uint32_t router) const {
        return {arcs.data() + first_arc[router], arcs.data() + first_arc[router + 1]};
    }
    std::uint32_t number(const Arc& arc) const {
        return static_cast<std::uint32_t>(&arc - arcs.data());
    }
    /// Whether a rank may pass on what it has received.
    bool forwards() const {
        return kind == CollectiveKind::broadcast || kind == CollectiveKind::allgather;
    }
    bool rooted() const {
        return kind != CollectiveKind::allgather && kind != CollectiveKind::alltoall;
    }
};

Problem make_problem(const Topology& topology, const Mapping& mapping, CollectiveKind kind,
                     std::uint32_t root);

/// The number of the arc between two routers, or kNone.
std::uint32_t arc_between(const Problem& problem, std::uint32_t from, std::uint32_t to);
/// The lanes that leave a router.
std::uint32_t lanes_at(const Problem& problem, std::uint32_t router);
/// The messages that the ranks of a router can receive from other routers in a step, or send there.
std::uint32_t node_capacity(const Problem& problem, std::uint32_t router);
/// The routers that have ranks.
std::vector<std::uint32_t> nodes(const Problem& problem);
/// Links on a shortest path from `from` to each router; kNone where there is no path.
std::vector<std::uint32_t> distances(const Problem& problem, std::uint32_t from);
/// The same for paths that pass no router with a rank.
std::vector<std::uint32_t> neighbour_distances(const Problem& problem, std::uint32_t from);

}  // namespace cubenoc::steps
