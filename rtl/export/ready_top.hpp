// Writes cubenoc_network for a user's valid/ready routers, or round a user's whole network.
#pragma once

#include "rtl/cosim/bundles.hpp"
#include "rtl/export/network_sources.hpp"
#include "rtl/export/top_port.hpp"
#include "rtl/own/instance_ports.hpp"

namespace cubenoc {

/// Its ports are numbered as `network_sites` lists them.
Top ready_top(const Design& design, const FlitShape& shape,
              std::span<const InstancePorts> instances, const OwnModules& own);

/// In either kind of top, the vector of what enters or leaves an instance.
std::string instance_wire(const InstancePorts& instance, const PortSignal& signal, bool input);

}  // namespace cubenoc
