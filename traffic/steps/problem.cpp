#include "traffic/steps/problem.hpp"

#include <algorithm>

#include "hw/topology/faults.hpp"

namespace cubenoc::steps {

namespace {

void add_arcs(Problem& problem, const Topology& topology, std::uint32_t router) {
    const auto first = static_cast<std::ptrdiff_t>(problem.arcs.size());
    const auto& edges = topology.edges(RouterId{router});
    for (std::uint32_t number = 0; number < edges.size(); ++number) {
        const Edge& edge = edges[number];
        if (!edge.connected || index(edge.peer) == router) {
            continue;
        }
        const auto parallel = std::ranges::find(problem.arcs.begin() + first, problem.arcs.end(),
                                                index(edge.peer), &Arc::to);
        if (parallel == problem.arcs.end()) {
            problem.arcs.push_back({router, index(edge.peer), topology.link().lanes, number});
        } else {
            parallel->lanes += topology.link().lanes;
        }
    }
    problem.first_arc.push_back(static_cast<std::uint32_t>(problem.arcs.size()));
}

std::vector<std::uint32_t> breadth_first(const Problem& problem, std::uint32_t from,
                                         bool past_ranks) {
    std::vector<std::uint32_t> distance(problem.routers(), kNone);
    std::vector<std::uint32_t> queue{from};
    distance[from] = 0;
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const Arc& arc : problem.arcs_from(queue[next])) {
            if (distance[arc.to] != kNone) {
                continue;
            }
            distance[arc.to] = distance[arc.from] + 1;
            if (past_ranks || problem.ranks_at[arc.to].empty()) {
                queue.push_back(arc.to);
            }
        }
    }
    return distance;
}

}  // namespace

Problem make_problem(const Topology& topology, const Mapping& mapping, CollectiveKind kind,
                     std::uint32_t root) {
    Problem problem{.kind = kind,
                    .root = root,
                    .ports = topology.node().ports,
                    .shared = topology.node().shared,
                    .half_duplex = topology.link().duplex == Duplex::half,
                    .cube = has_holes(topology.graph()) ? std::nullopt : topology.graph().cube};
    problem.ranks_at.resize(topology.routers());
    for (const CoreId core : mapping) {
        const std::uint32_t router = index(topology.router_of(core));
        problem.ranks_at[router].push_back(problem.ranks());
        problem.router_of.push_back(router);
    }
    problem.first_arc.push_back(0);
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        add_arcs(problem, topology, router);
    }
    for (Arc& arc : problem.arcs) {
        arc.back = arc_between(problem, arc.to, arc.from);
    }
    return problem;
}

std::uint32_t arc_between(const Problem& problem, std::uint32_t from, std::uint32_t to) {
    for (const Arc& arc : problem.arcs_from(from)) {
        if (arc.to == to) {
            return problem.number(arc);
        }
    }
    return kNone;
}

std::uint32_t lanes_at(const Problem& problem, std::uint32_t router) {
    std::uint32_t lanes = 0;
    for (const Arc& arc : problem.arcs_from(router)) {
        lanes += arc.lanes;
    }
    return lanes;
}

std::uint32_t node_capacity(const Problem& problem, std::uint32_t router) {
    const auto ranks = static_cast<std::uint32_t>(problem.ranks_at[router].size());
    return std::min(lanes_at(problem, router), (problem.shared ? 1 : ranks) * problem.ports);
}

std::vector<std::uint32_t> nodes(const Problem& problem) {
    std::vector<std::uint32_t> found;
    for (std::uint32_t router = 0; router < problem.routers(); ++router) {
        if (!problem.ranks_at[router].empty()) {
            found.push_back(router);
        }
    }
    return found;
}

std::vector<std::uint32_t> distances(const Problem& problem, std::uint32_t from) {
    return breadth_first(problem, from, true);
}

std::vector<std::uint32_t> neighbour_distances(const Problem& problem, std::uint32_t from) {
    return breadth_first(problem, from, false);
}

}  // namespace cubenoc::steps
