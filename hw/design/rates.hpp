// The parts of a network that move less than a flit a cycle: links between dies, and the cores'
// ports under `node.bytes_per_cycle`.
#pragma once

#include <algorithm>
#include <cmath>
#include <cubenoc/topology.hpp>
#include <numeric>

#include "hw/base/arithmetic.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {

/// So many flits in so many cycles, and at most one in each.
struct Rate {
    std::uint32_t flits = 1;
    std::uint32_t cycles = 1;

    bool full() const { return flits == cycles; }
    double cycles_per_flit() const { return static_cast<double>(cycles) / flits; }
    /// The time in which `count` flits pass.
    Cycle cycles_for(std::uint64_t count) const { return ceil_div(count * cycles, flits); }
};

inline Rate link_rate(const LinkParameters& link) {
    return {1, std::max(link.cycles_per_flit, 1U)};
}

/// That of each port of a core, in each direction.
inline Rate core_port_rate(const Topology& topology) {
    constexpr std::uint32_t kParts = 1000;
    const double bytes = topology.node().bytes_per_cycle;
    const std::uint32_t flit_bytes = topology.link().flit_bytes;
    if (bytes == 0 || bytes >= flit_bytes) {
        return {};
    }
    const auto flits = static_cast<std::uint32_t>(std::lround(bytes * kParts));
    const std::uint32_t common = std::gcd(flits, flit_bytes * kParts);
    return {flits / common, flit_bytes * kParts / common};
}

/// That of the link or the endpoint at a router's port. A memory's port has the full rate.
inline Rate rate_at(const Topology& topology, PortId port) {
    if (port.port < topology.link_ports(port.router)) {
        return link_rate(topology.link(port));
    }
    return is_memory_port(topology, port) ? Rate{} : core_port_rate(topology);
}

/// The channel of a link's port. On a half-duplex link, the lower of both directions' channels.
inline std::uint32_t shared_channel(const Topology& topology, PortId port) {
    const PortId other =
        topology.link(port).duplex == Duplex::half ? topology.peer(port).value_or(port) : port;
    return std::min(topology.channel(port), topology.channel(other));
}

/// From one end of an idle link to the other. The latency begins when the flit has been sent whole.
constexpr unsigned crossing_cycles(unsigned latency_cycles, unsigned cycles_per_flit) {
    return latency_cycles + std::max(cycles_per_flit, 1U) - 1;
}

constexpr unsigned crossing_cycles(const LinkParameters& link) {
    return crossing_cycles(link.latency_cycles, link.cycles_per_flit);
}

}  // namespace cubenoc
