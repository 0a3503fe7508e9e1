// Where the endpoints of a network, its cores and its memories, lie at their routers. An endpoint's
// *place* is its Header::core: a router's cores come first, and then its memories.
#pragma once

#include <cubenoc/topology.hpp>

#include <algorithm>

namespace cubenoc {

inline bool is_memory(const Topology& topology, CoreId endpoint) {
    return index(endpoint) >= topology.cores();
}

inline bool is_memory_port(const Topology& topology, PortId port) {
    return port.port + topology.memories(port.router).size() >= topology.ports(port.router);
}

/// The number of ports by which an endpoint injects, and by which it ejects.
inline unsigned endpoint_ports(const Topology& topology, CoreId endpoint) {
    return is_memory(topology, endpoint) ? 1 : topology.node().ports;
}

inline unsigned endpoints_at(const Topology& topology, RouterId router) {
    return topology.cores(router) + static_cast<unsigned>(topology.memories(router).size());
}

inline unsigned place_of(const Topology& topology, CoreId endpoint) {
    const RouterId router = topology.router_of(endpoint);
    if (!is_memory(topology, endpoint)) {
        return index(endpoint) - index(topology.first_core(router));
    }
    const std::span<const CoreId> memories = topology.memories(router);
    return topology.cores(router) +
           static_cast<unsigned>(std::ranges::find(memories, endpoint) - memories.begin());
}

/// `place` is below `endpoints_at(router)`.
inline CoreId endpoint_at(const Topology& topology, RouterId router, unsigned place) {
    const unsigned cores = topology.cores(router);
    return place < cores ? CoreId{index(topology.first_core(router)) + place}
                         : topology.memories(router)[place - cores];
}

/// The first port of the endpoint at `place` on a router with so many `cores`. It counts from the
/// end of the link ports.
constexpr unsigned first_port_offset(const NodeParameters& node, unsigned cores, unsigned place) {
    if (place < cores) {
        return node.shared ? 0 : place * node.ports;
    }
    return (node.shared ? std::min(cores, 1U) : cores * node.ports) + place - cores;
}

/// Whether messages between the two go beside the router.
inline bool share_port(const Topology& topology, CoreId a, CoreId b) {
    return topology.node().shared && topology.router_of(a) == topology.router_of(b) &&
           !is_memory(topology, std::max(a, b));
}

/// For people: "core 20", or "memory 2".
std::string endpoint_name(const Topology& topology, CoreId endpoint);

}  // namespace cubenoc
