// A message for testing a network, with all its choices drawn at random.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/random.hpp>
#include <cubenoc/routing.hpp>

#include "hw/topology/endpoints.hpp"

namespace cubenoc {

inline Message draw_message(const Design& design, CoreId source, std::uint32_t most_flits,
                            Random& random) {
    const Topology& topology = *design.topology;
    Message message{.source = source};
    message.destination = CoreId{random.below(topology.endpoints())};
    message.bytes = std::uint64_t{1 + random.below(most_flits)} * topology.link().flit_bytes;
    message.vnet = static_cast<std::uint8_t>(random.below(design.router.vnets));
    const RoutingNeeds needs = routing_of(design, message.vnet)->needs();
    message.ties = needs.random_ties ? static_cast<std::uint16_t>(random.next()) : 0;
    message.intermediate = RouterId{needs.intermediate ? random.below(topology.routers()) : 0};
    if (const std::uint32_t port = random.below(2 * topology.node().ports);
        port < endpoint_ports(topology, message.destination)) {
        message.ejection_port = static_cast<std::uint8_t>(port);
    }
    return message;
}

}  // namespace cubenoc
