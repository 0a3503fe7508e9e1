#include <cubenoc/topology.hpp>

#include "hw/base/require.hpp"
#include "hw/topology/connectivity.hpp"
#include "hw/topology/endpoints.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cubenoc {
namespace {

void check_edge(const Topology& topology, RouterId router, unsigned number) {
    const Edge& edge = topology.edges(router)[number];
    if (edge.peer == router) {
        refuse("router {} has a link to itself", topology.name(router));
    }
    const bool exists =
        index(edge.peer) < topology.routers() && edge.peer_edge < topology.edges(edge.peer).size();
    const Edge back = exists ? topology.edges(edge.peer)[edge.peer_edge] : Edge{};
    if (!back.connected || back.peer != router || back.peer_edge != number ||
        (edge.cycles_per_flit > 0 && back.latency_cycles != edge.latency_cycles) ||
        back.cycles_per_flit != edge.cycles_per_flit) {
        refuse("edge {} of router {} does not match its other end, edge {} of router {}", number,
               topology.name(router), edge.peer_edge, index(edge.peer));
    }
    if (edge.latency_cycles > kMaxLatencyCycles) {
        refuse("the link from router {} to {} takes {} cycles; at most {} are possible",
               topology.name(router), topology.name(edge.peer), edge.latency_cycles,
               kMaxLatencyCycles);
    }
    require_range("a link's cycles_per_flit", edge.cycles_per_flit, 0, kMaxCyclesPerFlit);
}

void check_port_rate(const Topology& topology) {
    const double rate = topology.node().bytes_per_cycle;
    const double least = static_cast<double>(topology.link().flit_bytes) / kMaxCyclesPerFlit;
    if (rate > 0 && rate < least) {
        refuse(
            "node.bytes_per_cycle is {}; a port takes at most {} cycles for a flit, so it must be "
            "at least {:g}, or 0",
            rate, kMaxCyclesPerFlit, least);
    }
}

void check_edges(const Topology& topology) {
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        const std::vector<Edge>& edges = topology.edges(RouterId{router});
        for (unsigned number = 0; number < edges.size(); ++number) {
            if (edges[number].connected) {
                check_edge(topology, RouterId{router}, number);
            }
        }
    }
}

std::vector<std::uint64_t> memories_of_routers(const Graph& graph) {
    std::vector<std::uint64_t> counts(graph.routers.size());
    for (std::size_t memory = 0; memory < graph.memories.size(); ++memory) {
        const RouterId router = graph.memories[memory];
        if (index(router) >= counts.size()) {
            refuse("memory {} is on router {}, but the routers of the {} are 0 to {}", memory,
                   router, graph.description, counts.size() - 1);
        }
        ++counts[index(router)];
    }
    return counts;
}

std::uint64_t count_ports(const Topology& topology, RouterId router, std::uint64_t cores,
                          std::uint64_t memories) {
    const NodeParameters& node = topology.node();
    const std::uint64_t link_ports = topology.edges(router).size() * topology.link().lanes;
    const std::uint64_t core_ports =
        node.shared ? std::min<std::uint64_t>(cores, 1) : cores * node.ports;
    const std::uint64_t ports = link_ports + core_ports + memories;
    if (ports > kMaxPorts) {
        refuse(
            "router {} would have {} ports, and at most {} are possible: {} edges with "
            "link.lanes={}, and {} for cores with node.cores={} and node.ports={}{}",
            topology.name(router), ports, kMaxPorts, topology.edges(router).size(),
            topology.link().lanes, core_ports, node.cores, node.ports,
            memories == 0 ? "" : fmt::format(", and {} for memories", memories));
    }
    if (ports == 0) {
        refuse("router {} has neither a link nor a core", topology.name(router));
    }
    if (cores > kMaxPorts) {
        refuse("router {} would have {} cores with node.cores={}; at most {} are possible",
               topology.name(router), cores, node.cores, kMaxPorts);
    }
    return ports;
}

}  // namespace

void connect(Graph& graph, RouterId a, RouterId b, unsigned latency_cycles) {
    if (a == b || std::max(index(a), index(b)) >= graph.routers.size()) {
        refuse("cannot link routers {} and {}: a link joins two different routers of the {}",
               index(a), index(b), graph.routers.size());
    }
    std::vector<Edge>& at_a = graph.routers[index(a)].edges;
    std::vector<Edge>& at_b = graph.routers[index(b)].edges;
    at_a.push_back({b, static_cast<unsigned>(at_b.size()), latency_cycles, true});
    at_b.push_back({a, static_cast<unsigned>(at_a.size() - 1), latency_cycles, true});
}

Topology::Topology(Graph graph, NodeParameters node, LinkParameters link)
    : graph_(std::move(graph)),
      node_(node),
      link_(link),
      first_core_{0},
      first_intact_core_{0},
      first_channel_{0} {
    validate(node_);
    validate(link_);
    require_range("the number of routers", graph_.routers.size(), 1, kMaxRouters);
    if (graph_.description.empty()) {
        graph_.description = fmt::format("graph of {} routers", routers());
    }
    place_endpoints();
    for (GraphRouter& router : graph_.routers) {
        for (Edge& edge : router.edges) {
            if (edge.latency_cycles == 0) {
                edge.latency_cycles = link_.latency_cycles;
            }
            if (edge.cycles_per_flit == 0) {
                edge.cycles_per_flit = link_.cycles_per_flit;
            }
        }
    }
    if (graph_.host_radix.empty()) {
        graph_.host_radix = {intact_cores() / node_.cores};
    }
    check_edges(*this);
    check_connected(*this);
    check_port_rate(*this);
}

void Topology::place_endpoints() {
    const std::vector<std::uint64_t> memory_ports = memories_of_routers(graph_);
    for (std::uint32_t router = 0; router < routers(); ++router) {
        const std::uint64_t here = std::uint64_t{graph_.routers[router].hosts} * node_.cores;
        first_channel_.push_back(channels() +
                                 count_ports(*this, RouterId{router}, here, memory_ports[router]));
        first_core_.push_back(cores() + here);
        first_intact_core_.push_back(intact_cores() + here +
                                     graph_.routers[router].disabled_hosts * node_.cores);
    }
    if (cores() == 0 || cores() > kMaxCores) {
        refuse("the {} has {} cores with node.cores={}; it must have from 1 to {}",
               graph_.description, cores(), node_.cores, kMaxCores);
    }
    if (graph_.memories.size() > kMaxCores - cores()) {
        refuse("the {} has {} cores and {} memories; at most {} endpoints are possible",
               graph_.description, cores(), graph_.memories.size(), kMaxCores);
    }
    for (std::uint32_t router = 0; router < routers(); ++router) {
        router_of_.resize(first_core_[router + 1], RouterId{router});
    }
    for (const RouterId router : graph_.memories) {
        memories_by_router_.push_back(CoreId{static_cast<std::uint32_t>(router_of_.size())});
        router_of_.push_back(router);
    }
    std::ranges::stable_sort(memories_by_router_, {},
                             [this](CoreId memory) { return router_of(memory); });
}

std::span<const CoreId> Topology::memories(RouterId router) const {
    const auto place = [this](CoreId memory) { return router_of(memory); };
    return {std::ranges::lower_bound(memories_by_router_, router, {}, place),
            std::ranges::upper_bound(memories_by_router_, router, {}, place)};
}

std::uint32_t Topology::intact_number(CoreId core) const {
    const std::uint32_t router = index(router_of(core));
    return first_intact_core_[router] + index(core) - first_core_[router];
}

std::optional<CoreId> Topology::core_with_intact_number(std::uint32_t number) const {
    const auto first = std::ranges::upper_bound(first_intact_core_, number) - 1;
    const auto router = static_cast<RouterId>(first - first_intact_core_.begin());
    if (number >= intact_cores() || number - *first >= cores(router)) {
        return std::nullopt;
    }
    return CoreId{index(first_core(router)) + number - *first};
}

PortId Topology::core_port(CoreId core, unsigned port) const {
    const RouterId router = router_of(core);
    const unsigned first = first_port_offset(node_, cores(router), place_of(*this, core));
    return {router, link_ports(router) + first + (port < endpoint_ports(*this, core) ? port : 0)};
}

std::optional<PortId> Topology::peer(PortId port) const {
    if (port.port >= link_ports(port.router)) {
        return std::nullopt;
    }
    const Edge& edge = edges(port.router)[port.port / link_.lanes];
    if (!edge.connected) {
        return std::nullopt;
    }
    return PortId{edge.peer, edge.peer_edge * link_.lanes + port.port % link_.lanes};
}

unsigned Topology::latency_cycles(PortId link_port) const {
    return edges(link_port.router)[link_port.port / link_.lanes].latency_cycles;
}

LinkParameters Topology::link(PortId link_port) const {
    const Edge& edge = edges(link_port.router)[link_port.port / link_.lanes];
    LinkParameters own = link_;
    own.latency_cycles = edge.latency_cycles;
    const unsigned back = edge.connected ? edges(edge.peer)[edge.peer_edge].latency_cycles : 0;
    own.back_latency_cycles = back == edge.latency_cycles ? 0 : back;
    own.cycles_per_flit = edge.cycles_per_flit;
    own.duplex = edge.cycles_per_flit > 0 ? Duplex::full : link_.duplex;
    return own;
}

PortId Topology::port_of(std::uint32_t channel) const {
    const auto router = static_cast<std::uint32_t>(
        std::ranges::upper_bound(first_channel_, channel) - first_channel_.begin() - 1);
    return {RouterId{router}, channel - first_channel_[router]};
}

std::vector<std::uint32_t> Topology::distances(RouterId from) const {
    std::vector<std::uint32_t> links(routers(), kUnreachable);
    std::vector<RouterId> queue{from};
    queue.reserve(routers());
    links[index(from)] = 0;
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const RouterId router = queue[next];
        for (const Edge& edge : edges(router)) {
            if (edge.connected && links[index(edge.peer)] == kUnreachable) {
                links[index(edge.peer)] = links[index(router)] + 1;
                queue.push_back(edge.peer);
            }
        }
    }
    return links;
}

std::string Topology::name(RouterId router) const {
    const std::string& given = graph_.routers[index(router)].name;
    std::string number = std::to_string(index(router));
    if (!given.empty() && given != number) {
        return fmt::format("{} ({})", number, given);
    }
    if (!graph_.cube || graph_.cube->radix.size() == 1) {
        return number;
    }
    std::vector<unsigned> place(graph_.cube->radix.size());
    for (unsigned dimension = 0; dimension < place.size(); ++dimension) {
        place[dimension] = coordinate(*graph_.cube, router, dimension);
    }
    return fmt::format("{} ({})", number, fmt::join(place, ","));
}

std::string Topology::name(PortId port) const {
    const std::string from = name(port.router);
    if (port.port < link_ports(port.router)) {
        const std::optional<PortId> far = peer(port);
        const std::string link = from + " -> " + (far ? name(far->router) : "nowhere");
        return link_.lanes == 1 ? link : fmt::format("{} lane {}", link, port.port % link_.lanes);
    }
    const std::span<const CoreId> own = memories(port.router);
    if (const std::size_t first = ports(port.router) - own.size(); port.port >= first) {
        return from + " -> " + endpoint_name(*this, own[port.port - first]);
    }
    const unsigned place = port.port - link_ports(port.router);
    const std::uint32_t core = index(first_core(port.router)) + place / node_.ports;
    if (node_.shared && cores(port.router) > 1) {
        return fmt::format("{} -> cores {} to {}", from, core, core + cores(port.router) - 1);
    }
    return node_.ports == 1 ? fmt::format("{} -> core {}", from, core)
                            : fmt::format("{} -> core {} port {}", from, core, place % node_.ports);
}

std::string endpoint_name(const Topology& topology, CoreId endpoint) {
    return is_memory(topology, endpoint)
               ? fmt::format("memory {}", index(endpoint) - topology.cores())
               : fmt::format("core {}", endpoint);
}

}  // namespace cubenoc
