// A network of valid/ready instances that meet each other and the cores directly, so that every
// cycle of a flit's latency is theirs. The instances are all routers, or one whole network.
#pragma once

#include "rtl/checks/network_watch.hpp"
#include "rtl/cosim/ready_wires.hpp"

namespace cubenoc {

/// Replaces the datapath of an empty fabric. `holds_offers` is as in PinChoice.
void wire_directly(Fabric& fabric, std::span<const ReadyInstance> instances, const FlitShape& shape,
                   std::shared_ptr<NetworkWatch> watch, bool holds_offers);

}  // namespace cubenoc
