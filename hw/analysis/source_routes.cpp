// The deadlock check of source routes, and the classes that make them pass it.
#include "hw/analysis/channel_nodes.hpp"
#include "hw/base/bits.hpp"
#include "hw/routing/up_down.hpp"

#include <fmt/core.h>

namespace cubenoc {
namespace {

using RouteGroup = std::vector<const SourceRoute*>;

/// A route of one link depends on nothing, and is in no group.
std::vector<RouteGroup> route_groups(std::span<const SourceRoute> routes) {
    RouteGroup sorted;
    for (const SourceRoute& route : routes) {
        if (route.hops.size() > 1) {
            sorted.push_back(&route);
        }
    }
    std::ranges::stable_sort(sorted, {}, &SourceRoute::group);
    std::vector<RouteGroup> groups;
    for (const SourceRoute* route : sorted) {
        if (groups.empty() || groups.back().front()->group != route->group) {
            groups.emplace_back();
        }
        groups.back().push_back(route);
    }
    return groups;
}

RouterId router_after(const Topology& topology, RouterId router, const Hop& hop) {
    return topology.edges(router)[hop.port / topology.link().lanes].peer;
}

PortMask hop_ports(const Topology& topology, const Hop& hop) {
    return hop.any_lane ? topology.edge_ports(hop.port / topology.link().lanes)
                        : bit<PortMask>(hop.port);
}

/// Three ways to give one group its classes. Each returns the number that it needs, and writes none
/// above `last_class`.
class ClassAssigner {
public:
    ClassAssigner(const Topology& topology, unsigned last_class)
        : topology_(topology), last_class_(last_class), rank_(up_down_ranks(topology)) {}

    /// By the way that needs the fewest classes. Only a group with a cycle needs more than one.
    /// Each way overwrites the classes, so the best is run again unless it ran last.
    unsigned assign(const RouteGroup& group) {
        const unsigned legs = by_legs(group);
        if (legs == 1) {
            return 1;
        }
        const unsigned greedy = greedily(group);
        const unsigned fewest = std::min(legs, greedy);
        if (fewest <= 2 && greedy == fewest) {
            return greedy;
        }
        if (const unsigned split = fewest > 2 ? by_components(group) : fewest; split < fewest) {
            return split;
        }
        return legs < greedy ? by_legs(group) : greedily(group);
    }

private:
    /// Fills one class after another: a route stays in a class until its next turn would close a
    /// cycle there.
    unsigned greedily(const RouteGroup& group) { return fill_classes(copy_of(group)); }

    /// The same, but a route starts again in class 0 wherever it leaves the channels that could
    /// lead back to it. Routes in dimension order thus get a dateline in each ring of a torus.
    unsigned by_components(const RouteGroup& group) {
        std::vector<SourceRoute> routes = copy_of(group);
        graph_.clear();
        for (SourceRoute route : routes) {
            for (std::uint32_t held = take_hop(route); !route.hops.empty();) {
                const std::uint32_t wanted = take_hop(route);
                graph_.add(std::exchange(held, wanted), wanted);
            }
        }
        const std::vector<std::uint32_t> components = graph_.components();
        std::vector<SourceRoute> pieces;
        for (SourceRoute& route : routes) {
            while (!route.hops.empty()) {
                SourceRoute& piece = pieces.emplace_back(route);
                const std::uint32_t component = components[take_hop(route)];
                while (!route.hops.empty() && components[node(route)] == component) {
                    take_hop(route);
                }
                piece.hops = piece.hops.first(piece.hops.size() - route.hops.size());
            }
        }
        return fill_classes(std::move(pieces));
    }

    /// A class for each climb, as in a generated table: at most one for every two links.
    unsigned by_legs(const RouteGroup& group) {
        unsigned classes = 1;
        for (const SourceRoute* route : group) {
            RouterId router = route->from;
            unsigned leg = 0;
            for (Hop& hop : route->hops) {
                const RouterId next = router_after(topology_, router, hop);
                leg = leg_after(leg, rank_[index(next)] > rank_[index(router)]);
                hop.vc_class = static_cast<std::uint8_t>(std::min(leg / 2, last_class_));
                router = next;
            }
            classes = std::max(classes, leg / 2 + 1);
        }
        return classes;
    }

    std::vector<SourceRoute> copy_of(const RouteGroup& group) {
        std::vector<SourceRoute> routes;
        whole_edges_ = false;
        for (const SourceRoute* route : group) {
            routes.push_back(*route);
            whole_edges_ = whole_edges_ || std::ranges::any_of(route->hops, &Hop::any_lane);
        }
        return routes;
    }

    unsigned fill_classes(std::vector<SourceRoute> left) {
        unsigned classes = 0;
        for (; !left.empty(); ++classes) {
            graph_.clear();
            for (SourceRoute& route : left) {
                advance(route, classes);
            }
            std::erase_if(left, [](const SourceRoute& route) { return route.hops.empty(); });
        }
        return classes;
    }

    /// Takes the first hop off `route`, and returns its node.
    std::uint32_t take_hop(SourceRoute& route) const {
        const std::uint32_t taken = node(route);
        route.from = router_after(topology_, route.from, route.hops.front());
        route.hops = route.hops.subspan(1);
        return taken;
    }

    std::uint32_t node(const SourceRoute& route) const {
        const unsigned port = route.hops.front().port;
        return topology_.channel(
            {route.from, whole_edges_ ? port - port % topology_.link().lanes : port});
    }

    /// Takes off the front of `route` the hops that fit into `vc_class`.
    void advance(SourceRoute& route, unsigned vc_class) {
        std::uint32_t held = 0;
        do {
            route.hops.front().vc_class =
                static_cast<std::uint8_t>(std::min(vc_class, last_class_));
            held = take_hop(route);
        } while (!route.hops.empty() && graph_.add_if_acyclic(held, node(route)));
    }

    const Topology& topology_;
    unsigned last_class_;
    std::vector<std::uint32_t> rank_;
    Dependencies graph_;
    /// Lanes cannot be told apart once some hop may take any.
    bool whole_edges_ = false;
};

void add_route(const Topology& topology, const ChannelNodes& nodes, const SourceRoute& route,
               Dependencies& graph) {
    RouterId router = route.from;
    for (std::size_t hop = 0; hop + 1 < route.hops.size(); ++hop) {
        const Hop& held = route.hops[hop];
        const Hop& wanted = route.hops[hop + 1];
        const RouterId next = router_after(topology, router, held);
        for (const unsigned from : Bits{hop_ports(topology, held)}) {
            for (const unsigned to : Bits{hop_ports(topology, wanted)}) {
                graph.add(nodes.node({router, from}, held.vc_class),
                          nodes.node({next, to}, wanted.vc_class));
            }
        }
        router = next;
    }
}

}  // namespace

unsigned assign_classes(const Topology& topology, std::span<const SourceRoute> routes,
                        unsigned max_classes) {
    for (const SourceRoute& route : routes) {
        if (route.hops.size() == 1) {
            route.hops.front().vc_class = 0;
        }
    }
    ClassAssigner assigner(topology, max_classes - 1);
    unsigned classes = 1;
    for (const RouteGroup& group : route_groups(routes)) {
        classes = std::max(classes, std::min(assigner.assign(group), max_classes));
    }
    return classes;
}

DeadlockVerdict check_deadlock(const Design& design, std::span<const SourceRoute> routes) {
    const Topology& topology = *design.topology;
    const ChannelNodes nodes(topology, {.classes = design.router.route_classes}, design.router.vcs);
    Dependencies graph;
    std::uint64_t dependencies = 0;
    for (const RouteGroup& group : route_groups(routes)) {
        graph.clear();
        for (const SourceRoute* route : group) {
            add_route(topology, nodes, *route, graph);
        }
        std::vector<ChannelVcs> cycle = nodes.cycle(graph);
        if (!cycle.empty()) {
            return {false,
                    fmt::format("source routes that can be under way together have a dependency "
                                "cycle of {} channels",
                                cycle.size()),
                    std::move(cycle)};
        }
        dependencies += graph.arcs();
    }
    return {true, fmt::format("source routes that can be under way together have {} dependencies "
                              "and no cycle",
                              dependencies)};
}

}  // namespace cubenoc
