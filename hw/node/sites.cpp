#include "hw/node/sites.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "hw/base/require.hpp"
#include "hw/flit/sideband.hpp"
#include "hw/flit/tree_adder.hpp"
#include "hw/node/pairs.hpp"
#include "hw/topology/address.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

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
        refuse("the route of message {} ends at router {}, which does not have {}", message.id,
               topology.name(at), endpoint_name(topology, message.destination));
    }
}

void check_message(const Design& design, const Message& message) {
    const Topology& topology = *design.topology;
    const std::uint32_t last = topology.endpoints() - 1;
    require_range("a message's source", index(message.source), 0, last);
    require_range("a message's destination", index(message.destination), 0, last);
    require_range("a message's intermediate router", index(message.intermediate), 0,
                  topology.routers() - 1);
    require_range("a message's virtual network", message.vnet, 0, design.router.vnets - 1);
    require_range("a message's injection port", message.injection_port.value_or(0), 0,
                  endpoint_ports(topology, message.source) - 1);
    require_range("a message's ejection port", message.ejection_port.value_or(0), 0,
                  endpoint_ports(topology, message.destination) - 1);
    require_range("a message's size in bytes", message.bytes, 0,
                  std::uint64_t{topology.link().flit_bytes} *
                      std::numeric_limits<decltype(Header::offset)>::max());
    if (!message.route.empty()) {
        check_route(design, message);
    }
}

/// A flit on a tree is addressed to the root. It names the root's port only if it is for no other.
Header first_tree_header(const Design& design, const Message& message) {
    const Topology& topology = *design.topology;
    if (message.tree >= trees_of(design).size()) {
        refuse("message {} is for tree {}, which the design does not have", message.id,
               message.tree);
    }
    const Tree& tree = trees_of(design)[message.tree];
    if (!std::ranges::binary_search(tree.members, message.source)) {
        refuse("message {} is for tree {}, of which core {} is no member", message.id, message.tree,
               message.source);
    }
    if (message.to_root && !is_reduction(message.operation)) {
        refuse("message {} is a multicast, which cannot go to the root alone", message.id);
    }
    if (is_reduction(message.operation) && message.bytes % sizeof(std::int32_t) != 0) {
        refuse("message {} has {} bytes, but the elements of a reduction have 4 each", message.id,
               message.bytes);
    }
    return {.destination = topology.router_of(tree.root.value()),
            .core = static_cast<std::uint8_t>(place_of(topology, tree.root.value())),
            .eject = static_cast<std::uint8_t>(message.to_root ? tree.port + 1 : 0),
            .source = message.source,
            .message = message.id,
            .operation = message.operation};
}

VcMask live_vnets(const Design& design, PortId port) {
    auto live = low_bits<VcMask>(design.router.vnets);
    const std::span<const TreeStrap> straps = trees_of(design).straps(port.router);
    for (unsigned slot = 0; slot < straps.size(); ++slot) {
        live |= static_cast<VcMask>(straps[slot].ports >> port.port & 1U)
                << (design.router.vnets + slot);
    }
    return live;
}

}  // namespace

std::vector<InterfaceSite> node_sites(const Design& design, RouterId router) {
    const Topology& topology = *design.topology;
    const NodeParameters& node = topology.node();
    const unsigned cores = topology.cores(router);
    const CoreId first_core = topology.first_core(router);
    const InterfaceParameters single{.vcs = design.router.vcs,
                                     .vnets = design.router.vnets,
                                     .buffer_flits = design.router.buffer_flits,
                                     .packet_flits = design.packet_flits,
                                     .flit_bytes = carried_bytes(design),
                                     .classes = VnetClasses(design.router),
                                     .cube = cube_of(topology),
                                     .trees = design.router.trees,
                                     .vc_reuse = design.router.vc_reuse};
    std::vector<InterfaceSite> sites;
    const auto add_port = [&](InterfaceParameters parameters, CoreId endpoint, unsigned number) {
        const PortId port = topology.core_port(endpoint, number);
        parameters.rate = rate_at(topology, port);
        sites.push_back({parameters, port, endpoint});
    };
    if (node.shared && cores > 0) {
        InterfaceParameters shared = single;
        shared.cores = cores;
        add_port(shared, first_core, 0);
        if (cores > 1) {
            sites.back().parameters.shared_straps = trees_of(design).straps(router);
        }
        shared.vcs = 1;
        shared.vc_reuse = VcReuse::tail_sent;
        shared.buffer_flits = kBypassBufferFlits;
        sites.insert(sites.end(), cores, {shared, std::nullopt, first_core});
    }
    for (unsigned place = node.shared ? cores : 0; place < endpoints_at(topology, router);
         ++place) {
        const CoreId endpoint = endpoint_at(topology, router, place);
        for (unsigned port = 0; port < endpoint_ports(topology, endpoint); ++port) {
            add_port(single, endpoint, port);
        }
    }
    for (InterfaceSite& site : sites) {
        // A bypass has the stall pins of the shared port.
        site.live_vnets = live_vnets(design, site.port ? *site.port : sites.front().port.value());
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
        queues += site.parameters.cores * core_vnets(site.parameters);
    }
    return queues;
}

unsigned first_site_of(const Topology& topology, CoreId endpoint) {
    const NodeParameters& node = topology.node();
    const unsigned cores = topology.cores(topology.router_of(endpoint));
    const unsigned bypasses = node.shared && is_memory(topology, endpoint) ? cores : 0;
    return first_port_offset(node, cores, place_of(topology, endpoint)) + bypasses;
}

unsigned choose_site(const Design& design, Message& message, std::uint8_t& turn) {
    const Topology& topology = *design.topology;
    if (message.tree != kNoTree) [[unlikely]] {
        message.injection_port = trees_of(design)[message.tree].port;
        return first_site_of(topology, message.source) + *message.injection_port;
    }
    if (!message.injection_port && design.router.vnet[message.vnet].ordered) {
        message.injection_port = pair_port(topology, message.source, message.destination);
    } else if (!message.injection_port) {
        message.injection_port = turn;
        turn = turn + 1U == endpoint_ports(topology, message.source) ? 0 : turn + 1;
    }
    // A core with one stall pin could not keep apart the packets of a port and of a bypass.
    return share_port(topology, message.source, message.destination) &&
                   !design.router.vnet[message.vnet].whole_packets
               ? 1 + place_of(topology, message.destination)
               : first_site_of(topology, message.source) + *message.injection_port;
}

unsigned queue_vnet(const Design& design, const Message& message) {
    return message.tree == kNoTree ? message.vnet
                                   : design.router.vnets + trees_of(design).slot_of(message.tree);
}

void require_multicast(const Design& design, Message message,
                       std::span<const CoreId> destinations) {
    if (destinations.empty() || is_reduction(message.operation)) {
        refuse("message {} is no multicast, since it {}", message.id,
               destinations.empty() ? "has no destination" : "is part of a reduction");
    }
    std::set<CoreId> listed;
    for (const CoreId destination : destinations) {
        message.destination = destination;
        check_message(design, message);
        if (!listed.insert(destination).second) {
            refuse("message {} lists core {} as a destination twice", message.id, destination);
        }
    }
}

Header first_header(const Design& design, const Message& message) {
    check_message(design, message);
    if (message.tree != kNoTree) [[unlikely]] {
        return first_tree_header(design, message);
    }
    if (is_reduction(message.operation) || message.to_root) [[unlikely]] {
        refuse("message {} is part of a reduction, and so needs a tree", message.id);
    }
    const Topology& topology = *design.topology;
    const RouterId destination = topology.router_of(message.destination);
    // Among source routes, one that stays on its router is empty.
    const bool source_routed =
        !message.route.empty() ||
        (design.router.route_hops > 0 && destination == topology.router_of(message.source));
    return {
        .destination = destination,
        .intermediate = source_routed ? destination : message.intermediate,
        .ties = message.ties,
        .core = static_cast<std::uint8_t>(place_of(topology, message.destination)),
        .eject = static_cast<std::uint8_t>(message.ejection_port ? *message.ejection_port + 1 : 0),
        .vnet = message.vnet,
        .source = message.source,
        .message = message.id,
        .route = message.route};
}

}  // namespace cubenoc
