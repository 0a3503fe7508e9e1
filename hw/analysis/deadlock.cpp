#include "hw/analysis/deadlock.hpp"

#include "hw/analysis/channel_nodes.hpp"
#include "hw/analysis/route_graph.hpp"
#include "hw/base/bits.hpp"
#include "hw/routing/lookup.hpp"
#include "hw/routing/properties.hpp"
#include "hw/topology/endpoints.hpp"
#include "hw/topology/faults.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

namespace cubenoc {
namespace {

/// Past either, a network is left undecided. An adaptive function's places all stay in memory.
constexpr double kMaxJourneys = 1U << 24U;
constexpr std::uint64_t kMaxPlaces = 1U << 27U;
constexpr std::uint64_t kMaxAdaptivePlaces = 1U << 22U;

/// The dependency graph of the packets that it has been shown. For an adaptive function this is
/// Duato's extended graph: an escape channel also depends on those that a packet can ask for after
/// adaptive hops, and the packet's places stand in the graph to carry those dependencies.
class DependencyGraph {
public:
    explicit DependencyGraph(const Design& design)
        : topology_(*design.topology),
          adaptive_(adaptive_vcs(design.routing->needs(), design.router.vcs) != 0),
          routes_(design),
          nodes_(topology_, design.routing->needs(), design.router.vcs) {}

    const RouteGraph& routes() const { return routes_; }
    bool too_large() const { return places_ > (adaptive_ ? kMaxAdaptivePlaces : kMaxPlaces); }

    void follow(const Header& head, std::span<const PortId> entries) {
        routes_.explore(head, entries);
        for (std::uint32_t place = 0; place < routes_.places().size(); ++place) {
            adaptive_ ? add_extended(place) : add_direct(routes_.places()[place]);
        }
        places_ += routes_.places().size();
    }

    DeadlockVerdict verdict() const {
        std::vector<ChannelVcs> cycle = nodes_.cycle(graph_);
        const char* graph = adaptive_ ? "the extended dependency graph of the escape VCs"
                                      : "the channel dependency graph";
        if (!cycle.empty()) {
            return {false, fmt::format("{} has a cycle of {} channels", graph, cycle.size()),
                    std::move(cycle)};
        }
        return {true, adaptive_ ? fmt::format("{} has no cycle", graph)
                                : fmt::format("{} has {} dependencies and no cycle", graph,
                                              graph_.arcs())};
    }

private:
    std::uint32_t channel(const RouteGraph::Place& place, const RouteGraph::Step& step) const {
        return nodes_.node({place.input.router, step.port}, step.vc_class);
    }

    void add_direct(const RouteGraph::Place& place) {
        for (const RouteGraph::Step& held : routes_.steps(place)) {
            const RouteGraph::Place& next = routes_.places()[held.to];
            for (const RouteGraph::Step& wanted : routes_.steps(next)) {
                if (!held.adaptive && !wanted.adaptive) {
                    graph_.add(channel(place, held), channel(next, wanted));
                }
            }
        }
    }

    void add_extended(std::uint32_t number) {
        const auto first = static_cast<std::uint32_t>(nodes_.size() + places_);
        const RouteGraph::Place& place = routes_.places()[number];
        for (const RouteGraph::Step& step : routes_.steps(place)) {
            if (step.adaptive) {
                graph_.append(first + number, first + step.to);
            } else {
                graph_.append(first + number, channel(place, step));
                graph_.append(channel(place, step), first + step.to);
            }
        }
    }

    const Topology& topology_;
    bool adaptive_;
    RouteGraph routes_;
    ChannelNodes nodes_;
    Dependencies graph_;
    std::uint64_t places_ = 0;
};

/// Sources that can be followed together, because the routing function cannot tell them apart.
struct SourceGroup {
    CoreId source{};
    std::uint8_t vnet = 0;
    std::vector<PortId> entries;
};

std::vector<SourceGroup> source_groups(const Design& design) {
    const Topology& topology = *design.topology;
    const bool apart = properties_of(*design.routing).reads.source;
    std::vector<SourceGroup> groups(apart ? 0 : 1);
    for (std::uint32_t number = 0; number < topology.endpoints(); ++number) {
        const CoreId core{number};
        const bool own_ports =
            !topology.node().shared || is_memory(topology, core) || place_of(topology, core) == 0;
        std::vector<PortId> entries;
        for (unsigned port = 0; port < endpoint_ports(topology, core); ++port) {
            entries.push_back(topology.core_port(core, port));
        }
        for (std::uint8_t vnet = 0; apart && vnet < design.router.vnets; ++vnet) {
            groups.push_back({core, vnet, entries});
        }
        if (!apart && own_ports) {
            groups[0].entries.insert(groups[0].entries.end(), entries.begin(), entries.end());
        }
    }
    return groups;
}

std::vector<CoreId> distinct_destinations(const Design& design) {
    const Topology& topology = *design.topology;
    const bool by_core = properties_of(*design.routing).reads.core;
    std::vector<CoreId> cores;
    for (std::uint32_t number = 0; number < topology.endpoints(); ++number) {
        if (by_core || place_of(topology, CoreId{number}) == 0) {
            cores.push_back(CoreId{number});
        }
    }
    return cores;
}

DeadlockVerdict undecided() {
    return {false, "the network is too large to follow every packet of this routing function"};
}

DeadlockVerdict follow_all(const Design& design) {
    DependencyGraph graph(design);
    const std::uint64_t draws =
        std::uint64_t{graph.routes().tie_draws()} * graph.routes().intermediate_draws();
    const std::vector<CoreId> destinations = distinct_destinations(design);
    if (static_cast<double>(draws) * destinations.size() * design.topology->routers() >
        kMaxJourneys) {
        return undecided();
    }
    for (const SourceGroup& group : source_groups(design)) {
        for (const CoreId destination : destinations) {
            Header head = head_for(*design.topology, destination);
            head.source = group.source;
            head.vnet = group.vnet;
            for (std::uint64_t draw = 0; draw < draws; ++draw) {
                graph.follow(graph.routes().with_draw(head, draw), group.entries);
                if (graph.too_large()) {
                    return undecided();
                }
            }
        }
    }
    return graph.verdict();
}

/// The distinct ports by which the cores inject.
std::vector<PortId> ports_of_cores(const Topology& topology) {
    std::vector<PortId> ports;
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        const std::size_t end = topology.ports(router) - topology.memories(router).size();
        for (unsigned port = topology.link_ports(router); port < end; ++port) {
            ports.push_back({router, port});
        }
    }
    return ports;
}

/// For a table, which tells no sources apart.
DeadlockVerdict follow_demand(const Design& design, const Demand& demand) {
    const Topology& topology = *design.topology;
    std::map<CoreId, std::set<std::uint32_t>> entry_channels;
    for (const CoreFlow& flow : demand.flows) {
        for (unsigned port = 0; flow.weight > 0 && port < endpoint_ports(topology, flow.source);
             ++port) {
            entry_channels[flow.destination].insert(
                topology.channel(topology.core_port(flow.source, port)));
        }
    }
    DependencyGraph graph(design);
    if (demand.uniform > 0) {
        const std::vector<PortId> entries = ports_of_cores(topology);
        for (const CoreId destination : distinct_destinations(design)) {
            if (!is_memory(topology, destination)) {
                graph.follow(head_for(topology, destination), entries);
            }
        }
    }
    for (const auto& [destination, channels] : entry_channels) {
        std::vector<PortId> entries;
        for (const std::uint32_t channel : channels) {
            entries.push_back(topology.port_of(channel));
        }
        graph.follow(head_for(topology, destination), entries);
    }
    DeadlockVerdict verdict = graph.verdict();
    verdict.reason = "for the routes that the workload uses, " + verdict.reason;
    return verdict;
}

/// Follows the packets between routers up to two links apart on each axis through router 0. When
/// classes share a VC, these close a cycle on all but the shortest rings.
DeadlockVerdict follow_axes(const Design& design) {
    const Topology& topology = *design.topology;
    const bool intermediate = design.routing->needs().intermediate;
    DependencyGraph graph(design);
    std::uint32_t stride = 1;
    for (const unsigned k : topology.graph().cube->radix) {
        const auto router = [&](unsigned x) { return RouterId{x % k * stride}; };
        for (unsigned x = 0; x < k; ++x) {
            const PortId entry = topology.core_port(topology.first_core(router(x)));
            for (const unsigned offset : {0U, 2U, 2 * k - 2}) {
                Header head = head_for(topology, topology.first_core(router(x + offset)));
                for (const unsigned detour : {0U, 1U, k - 1, offset}) {
                    head.intermediate = intermediate ? router(x + detour) : head.destination;
                    graph.follow(head, {&entry, 1});
                }
            }
        }
        stride *= k;
    }
    return graph.verdict();
}

DeadlockVerdict follow_all_or_fail(const Design& design) {
    try {
        return follow_all(design);
    } catch (const ProtocolError& error) {
        return {false, error.what()};
    } catch (const MissingRoute& error) {
        return {false, error.what()};
    }
}

bool is_partial(const RoutedVnets& function) {
    return properties_of(*function.design.routing).partial;
}

DeadlockVerdict follow_used(const Design& design, const Demand& used) {
    try {
        const bool uses_all = used.uniform > 0 && design.topology->memories() == 0;
        return uses_all ? follow_all(design) : follow_demand(design, used);
    } catch (const ProtocolError& error) {
        return {false, error.what()};
    }
}

DeadlockVerdict check_function(const Design& design, std::uint64_t graph_journeys) {
    const Topology& topology = *design.topology;
    const RoutingNeeds needs = design.routing->needs();
    const double routers = topology.routers();
    const double journeys = routers * topology.endpoints() * (needs.intermediate ? routers : 1);
    const RoutingProperties properties = properties_of(*design.routing);
    if (properties.deadlock_proof.empty() || journeys <= static_cast<double>(graph_journeys)) {
        return follow_all_or_fail(design);
    }
    if (design.router.vcs >= needs.classes) {
        return {true, properties.deadlock_proof};
    }
    if (!properties.dimension_order || has_faults(topology)) {
        return follow_all_or_fail(design);
    }
    // In dimension order a cycle lies within one ring, and all rings of a dimension are alike.
    DeadlockVerdict verdict = follow_axes(design);
    if (!verdict.deadlock_free) {
        return verdict;
    }
    return needs.intermediate ? follow_all_or_fail(design)
                              : DeadlockVerdict{true,
                                                "dimensions are taken in a fixed order, and the "
                                                "rings are too short for a cycle"};
}

/// The first objection to one of the design's routing functions, or else all their proofs.
DeadlockVerdict check_each_function(const Design& design,
                                    const std::function<DeadlockVerdict(const Design&)>& check) {
    const std::vector<RoutedVnets> functions = by_routing(design);
    std::string proofs;
    for (const RoutedVnets& function : functions) {
        DeadlockVerdict verdict = check(function.design);
        if (functions.size() > 1) {
            verdict.reason = fmt::format("on {}, {}", vnet_words(function.vnets), verdict.reason);
        }
        if (!verdict.deadlock_free) {
            return verdict;
        }
        proofs += (proofs.empty() ? "" : "; ") + verdict.reason;
    }
    return {true, proofs};
}

}  // namespace

std::string name(const Topology& topology, const ChannelVcs& channel) {
    const unsigned first = lowest(channel.vcs);
    const unsigned count = count_bits(channel.vcs);
    return count == 1
               ? fmt::format("{} VC {}", topology.name(channel.port), first)
               : fmt::format("{} VCs {}-{}", topology.name(channel.port), first, first + count - 1);
}

DeadlockVerdict check_dependency_graph(const Design& design) {
    return check_each_function(design, follow_all_or_fail);
}

DeadlockVerdict narrow_to_demand(DeadlockVerdict whole, const Design& design,
                                 const std::function<Demand()>& demand) {
    const std::vector<RoutedVnets> functions = by_routing(design);
    if (whole.deadlock_free || !whole.cycle.empty() ||
        std::ranges::none_of(functions, is_partial)) {
        return whole;
    }
    DeadlockVerdict verdict{true, "the workload uses no route"};
    for_each_routing(design, demand(), [&](const RoutedVnets& function, const Demand& used) {
        if (verdict.deadlock_free) {
            verdict = is_partial(function) ? follow_used(function.design, used)
                                           : check_deadlock(function.design);
        }
    });
    return verdict;
}

DeadlockVerdict check_deadlock(const Design& design, std::uint64_t graph_journeys) {
    return check_each_function(
        design, [&](const Design& alike) { return check_function(alike, graph_journeys); });
}

}  // namespace cubenoc
