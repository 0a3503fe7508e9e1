// From the keys router.* and vnet.N.* to the routing functions.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/routing.hpp>

namespace cubenoc {

/// The design has its topology and its routers' parameters. Virtual networks whose keys agree get
/// the same function.
void add_routing(const Config& config, Design& design);

/// Whether any virtual network is to have one direction. Asking has no effect on the configuration.
bool asks_for_one_way(const Config& config);

}  // namespace cubenoc
