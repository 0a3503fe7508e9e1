#include "hw/node/sites.hpp"

#include <algorithm>
#include <limits>

#include "hw/base/require.hpp"

namespace cubenoc {
namespace {

constexpr unsigned kBypassBufferFlits = 8;

void check_route(const Design& design, const Message& message) {
    const Topology& topology = *design.topology;
    require_range("the length of a message's route", message.route.size(), 0,
                  design.router.route_hops);
    RouterId at = topology.router_of(message.source);
    for (const Hop& hop : message.route) {
        require_range("the class of a hop", hop.vc_class, 0, design.router.route_classes - 1);
        const std::optional<PortId> peer =
            hop.port < topology.link_ports(at) ? topology.peer({at, hop.port}) : std::nullopt;
        if (!peer) {
            refuse("the route of message {} leaves router {} by port {}, which has no link",
                   message.id, topology.name(at), hop.port);
        }
        at = peer->router;
    }
    if (at != topology.router_of(message.destination)) {
        refuse("the route of message {} ends at router {}, which does not have core {}", message.id,
               topology.name(at), index(message.destination));
    }
}

void check_message(const Design& design, const Message& message) {
    const Topology& topology = *design.topology;
    const unsigned last_port = topology.node().ports - 1;
    require_range("a message's source", index(message.source), 0, topology.cores() - 1);
    require_range("a message's destination", index(message.destination), 0, topology.cores() - 1);
    require_range("a message's intermediate router", index(message.intermediate), 0,
                  topology.routers() - 1);
    require_range("a message's virtual network", message.vnet, 0, design.router.vnets - 1);
    require_range("a message's injection port", message.injection_port.value_or(0), 0, last_port);
    require_range("a message's ejection port", message.ejection_port.value_or(0), 0, last_port);
    require_range("a message's size in bytes", message.bytes, 0,
                  std::uint64_t{topology.link().flit_bytes} *
                      std::numeric_limits<decltype(Header::offset)>::max());
    if (!message.route.empty()) {
        check_route(design, message);
    }
}

}  // namespace

std::vector<InterfaceSite> node_sites(const Design& design, RouterId router) {
    const Topology& topology = *design.topology;
    const NodeParameters& node = topology.node();
    const unsigned cores = topology.cores(router);
    const CoreId first_core = topology.first_core(router);
    InterfaceParameters parameters{.cores = node.shared ? cores : 1,
                                   .vcs = design.router.vcs,
                                   .vnets = design.router.vnets,
                                   .buffer_flits = design.router.buffer_flits,
                                   .packet_flits = design.packet_flits,
                                   .flit_bytes = topology.link().flit_bytes};
    std::vector<InterfaceSite> sites;
    const unsigned first_port = topology.link_ports(router);
    for (unsigned port = first_port; port < topology.ports(router); ++port) {
        const CoreId core{index(first_core) + (port - first_port) / node.ports};
        sites.push_back({parameters, PortId{router, port}, core});
    }
    if (node.shared) {
        parameters.vcs = 1;
        parameters.buffer_flits = kBypassBufferFlits;
        sites.insert(sites.end(), cores, {parameters, std::nullopt, first_core});
    }
    return sites;
}

std::vector<InterfaceSite> network_sites(const Design& design) {
    std::vector<InterfaceSite> sites;
    for (std::uint32_t router = 0; router < design.topology->routers(); ++router) {
        std::ranges::copy(node_sites(design, RouterId{router}), std::back_inserter(sites));
    }
    number_queues(sites);
    return sites;
}

std::uint32_t number_queues(std::span<InterfaceSite> sites) {
    std::uint32_t queues = 0;
    for (InterfaceSite& site : sites) {
        site.first_queue = queues;
        queues += site.parameters.cores * site.parameters.vnets;
    }
    return queues;
}

unsigned choose_site(const Topology& topology, Message& message, std::uint8_t& turn) {
    const NodeParameters& node = topology.node();
    if (!message.injection_port) {
        message.injection_port = turn;
        turn = turn + 1U == node.ports ? 0 : turn + 1;
    }
    const RouterId router = topology.router_of(message.source);
    const std::uint32_t first_core = index(topology.first_core(router));
    if (!node.shared) {
        return (index(message.source) - first_core) * node.ports + *message.injection_port;
    }
    const bool stays = topology.router_of(message.destination) == router;
    return stays ? 1 + index(message.destination) - first_core : 0;
}

Header first_header(const Design& design, const Message& message) {
    check_message(design, message);
    const Topology& topology = *design.topology;
    const RouterId destination = topology.router_of(message.destination);
    // Among source routes, one that stays on its router is empty.
    const bool source_routed =
        !message.route.empty() ||
        (design.router.route_hops > 0 && destination == topology.router_of(message.source));
    const unsigned core = index(message.destination) - index(topology.first_core(destination));
    return {
        .destination = destination,
        .intermediate = source_routed ? destination : message.intermediate,
        .ties = message.ties,
        .core = static_cast<std::uint8_t>(core),
        .eject = static_cast<std::uint8_t>(message.ejection_port ? *message.ejection_port + 1 : 0),
        .vnet = message.vnet,
        .source = message.source,
        .message = message.id,
        .route = message.route};
}

}  // namespace cubenoc
