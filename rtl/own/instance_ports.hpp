// The ports of one instance of a user's module: those of a router or, for a whole network, all that
// lead to cores and memories.
#pragma once

#include <cubenoc/routing.hpp>

#include "rtl/own/router_choice.hpp"

namespace cubenoc {

struct InstancePorts {
    /// Unset for a whole network.
    std::optional<RouterId> router;
    /// For people: "router 5 (1,1)", or "the network".
    std::string name;
    /// In cubenoc's order.
    std::vector<PortId> ports;
    /// For each port of the module, its place in `ports`; unset if it stays unused.
    std::vector<std::optional<unsigned>> order;

    /// Its name within the RTL: "router_5", or "network".
    std::string scope() const;
    /// "port 2", by the module's own count.
    std::string port_name(unsigned port) const;
};

/// `router` does not count for a whole network. Throws InvalidInput for a port order that does not
/// fit.
InstancePorts instance_ports(const Design& design, const PinChoice& pins, RouterId router);

/// Those of each of `routers`, or the one whole network.
std::vector<InstancePorts> all_instance_ports(const Design& design, const PinChoice& pins,
                                              std::span<const RouterId> routers);

}  // namespace cubenoc
