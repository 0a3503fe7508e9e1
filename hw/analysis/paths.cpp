#include "hw/analysis/paths.hpp"

#include "hw/analysis/cube_loads.hpp"
#include "hw/analysis/turns.hpp"
#include "hw/base/bits.hpp"
#include "hw/routing/lookup.hpp"
#include "hw/routing/properties.hpp"
#include "hw/topology/endpoints.hpp"

#include <fmt/core.h>

#include <cmath>

namespace cubenoc {
namespace {

void add_to_ports(const Topology& topology, CoreId core, double weight,
                  std::vector<double>& loads) {
    const unsigned ports = endpoint_ports(topology, core);
    for (unsigned port = 0; port < ports; ++port) {
        loads[topology.channel(topology.core_port(core, port))] += weight / ports;
    }
}

/// The loads of the cores' ports, which no routing function changes.
ChannelLoads port_loads(const Topology& topology, const Demand& demand) {
    ChannelLoads loads{.out = std::vector<double>(topology.channels()),
                       .injected = std::vector<double>(topology.channels()),
                       .beside = std::vector<double>(topology.cores())};
    for (std::uint32_t number = 0; number < topology.cores(); ++number) {
        const CoreId core{number};
        if (topology.node().shared) {
            loads.beside[number] =
                demand.uniform * topology.cores(topology.router_of(core)) / topology.cores();
        }
        add_to_ports(topology, core, demand.uniform - loads.beside[number], loads.injected);
        add_to_ports(topology, core, demand.uniform - loads.beside[number], loads.out);
    }
    for (const CoreFlow& flow : demand.flows) {
        if (share_port(topology, flow.source, flow.destination)) {
            loads.beside[index(flow.destination)] += flow.weight;
        } else {
            add_to_ports(topology, flow.source, flow.weight, loads.injected);
            add_to_ports(topology, flow.destination, flow.weight, loads.out);
        }
    }
    return loads;
}

/// For each router, the sum over its cores' ports.
std::vector<double> router_totals(const Topology& topology, const std::vector<double>& loads) {
    std::vector<double> totals(topology.routers());
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        for (unsigned port = topology.link_ports(router); port < topology.ports(router); ++port) {
            totals[number] += loads[topology.channel({router, port})];
        }
    }
    return totals;
}

/// Adds the links' loads under uniform traffic where a formula gives them.
bool add_uniform_loads(const Design& design, double each, std::vector<double>& out) {
    const Topology& topology = *design.topology;
    const double each_host = each * topology.node().cores;
    const RoutingProperties properties = properties_of(*design.routing);
    if (properties.dimension_order) {
        std::vector<double> sends;
        std::vector<double> shares;
        for (std::uint32_t router = 0; router < topology.routers(); ++router) {
            const double cores = topology.cores(RouterId{router});
            sends.push_back(each * cores);
            shares.push_back(cores / topology.cores());
        }
        add_cube_loads(design, sends, shares, out);
        return true;
    }
    if (!properties.uniform_load) {
        return false;
    }
    const unsigned lanes = topology.link().lanes;
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        for (unsigned port = 0; port < topology.link_ports(router); ++port) {
            out[topology.channel({router, port})] +=
                each_host * properties.uniform_load(router, port / lanes) / lanes;
        }
    }
    return true;
}

/// For a design with one routing function.
ChannelLoads routed_loads(const Design& design, const Demand& demand) {
    const Topology& topology = *design.topology;
    ChannelLoads loads = port_loads(topology, demand);
    const RoutingProperties properties = properties_of(*design.routing);
    if (design.routing->needs().intermediate && properties.dimension_order) {
        const std::vector<double> anywhere(topology.routers(), 1.0 / topology.routers());
        add_cube_loads(design, router_totals(topology, loads.injected), anywhere, loads.out);
        add_cube_loads(design, anywhere, router_totals(topology, loads.out), loads.out);
        return loads;
    }
    Demand rest = demand;
    if (demand.uniform > 0 && add_uniform_loads(design, demand.uniform, loads.out)) {
        rest.uniform = 0;
    }
    loads.routers_choose =
        design.routing->needs().adaptive || (properties.minimal && !properties.oblivious);
    if (rest.uniform > 0 || !rest.flows.empty()) {
        loads.routers_choose |= for_each_turn(design, rest, [&](const Turn& turn) {
            if (turn.output < topology.link_ports(turn.input.router)) {
                loads.out[topology.channel({turn.input.router, turn.output})] += turn.weight;
            }
        });
    }
    return loads;
}

}  // namespace

Draws draw_for(const Design& design, unsigned vnet, CoreId source, CoreId destination,
               Random random) {
    const Topology& topology = *design.topology;
    const Routing& routing = *routing_of(design, vnet);
    const RoutingNeeds needs = routing.needs();
    Draws draws;
    if (needs.random_ties) {
        const std::optional<Cube>& cube = topology.graph().cube;
        const std::size_t dimensions = cube ? cube->radix.size() : kMaxDimensions;
        draws.ties = static_cast<std::uint16_t>(random.below(1U << dimensions));
    }
    if (needs.intermediate) {
        const IntermediateDraw* const own = own_draw_of(routing);
        draws.intermediate = own == nullptr ? RouterId{random.below(topology.routers())}
                                            : own->draw(topology.router_of(source),
                                                        topology.router_of(destination), random);
    }
    return draws;
}

std::vector<PortId> path(const Design& design, CoreId source, CoreId destination, Draws draws,
                         unsigned vnet) {
    return path(design, source, destination, draws, vnet,
                [](const Route& route) { return lowest(route.ports); });
}

std::vector<PortId> path(const Design& design, CoreId source, CoreId destination, Draws draws,
                         unsigned vnet, const std::function<unsigned(const Route&)>& choose) {
    const Topology& topology = *design.topology;
    if (share_port(topology, source, destination)) {
        return {};
    }
    const Routing& routing = *routing_of(design, vnet);
    const RoutingNeeds needs = routing.needs();
    Header head = head_for(topology, destination);
    head.source = source;
    head.vnet = static_cast<std::uint8_t>(vnet);
    head.ties = draws.ties;
    head.intermediate = needs.intermediate ? draws.intermediate : head.destination;
    std::vector<PortId> ports;
    std::optional<PortId> input = topology.core_port(source);
    // A longer way has come to some port twice with the same class and phase.
    while (input && ports.size() <= std::size_t{topology.channels()} * needs.classes * 2) {
        const Route route = routing.route(*input, head);
        if (route.ports == 0 && input->router == head.destination) {
            return ports;
        }
        if (route.ports == 0) {
            refuse_missing_route(topology, routing, *input, head);
        }
        ports.push_back({input->router, choose(route)});
        input = topology.peer(ports.back());
        head.vc_class = route.vc_class;
        head.phase = route.phase;
    }
    throw ProtocolError(fmt::format(
        "the routing loses a packet from {} to {} at router {}", endpoint_name(topology, source),
        endpoint_name(topology, destination), topology.name(ports.back().router)));
}

void add_demand(Demand& all, const Demand& more) {
    for (unsigned vnet = 0; more.uniform > 0 && vnet < kMaxVnets; ++vnet) {
        all.uniform_shares[vnet] = std::lerp(all.uniform_shares[vnet], more.uniform_shares[vnet],
                                             more.uniform / (all.uniform + more.uniform));
    }
    all.uniform += more.uniform;
    all.flows.insert(all.flows.end(), more.flows.begin(), more.flows.end());
}

Demand on_vnets(Demand demand, VnetMask vnets) {
    for (unsigned vnet = 0; vnet < kMaxVnets; ++vnet) {
        demand.uniform_shares[vnet] =
            (vnets >> vnet & 1U) != 0 ? 1.0 / count_bits(unsigned{vnets}) : 0;
    }
    for (CoreFlow& flow : demand.flows) {
        flow.vnets = vnets;
    }
    return demand;
}

void for_each_routing(const Design& design, const Demand& demand,
                      const std::function<void(const RoutedVnets&, const Demand&)>& visit) {
    const std::vector<RoutedVnets> functions = by_routing(design);
    if (functions.size() == 1) {
        return visit(functions.front(), demand);
    }
    for (const RoutedVnets& function : functions) {
        const auto share = [&](unsigned vnets) {
            return static_cast<double>(count_bits(vnets & function.vnets)) / count_bits(vnets);
        };
        Demand part;
        for (const unsigned vnet : Bits{unsigned{function.vnets}}) {
            part.uniform += demand.uniform * demand.uniform_shares[vnet];
        }
        for (const CoreFlow& flow : demand.flows) {
            if (share(flow.vnets) > 0) {
                part.flows.push_back(
                    {flow.source, flow.destination, flow.weight * share(flow.vnets)});
            }
        }
        if (part.uniform > 0 || !part.flows.empty()) {
            visit(function, part);
        }
    }
}

ChannelLoads channel_loads(const Design& design, const Demand& demand) {
    ChannelLoads all = port_loads(*design.topology, {});
    for_each_routing(design, demand, [&](const RoutedVnets& function, const Demand& part) {
        const ChannelLoads own = routed_loads(function.design, part);
        for (const auto loads :
             {&ChannelLoads::out, &ChannelLoads::injected, &ChannelLoads::beside}) {
            std::ranges::transform(all.*loads, own.*loads, (all.*loads).begin(), std::plus());
        }
        all.routers_choose = all.routers_choose || own.routers_choose;
    });
    return all;
}

}  // namespace cubenoc
