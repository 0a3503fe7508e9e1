// From the keys router.* and vnet.N.* to the routing functions.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/routing.hpp>

namespace cubenoc {

/// The design has its topology and its routers' parameters. Virtual networks whose keys agree get
/// the same function.
void add_routing(const Config& config, Design& design);

}  // namespace cubenoc
