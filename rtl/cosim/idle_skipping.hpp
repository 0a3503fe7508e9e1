// Spares a stock router or link the edges that would change nothing in it.
#pragma once

#include "hw/pins/device.hpp"

namespace cubenoc {

/// For a router without trees. It is not clocked while it holds no flit and no credit.
std::unique_ptr<Device> skipping_idle_edges(std::unique_ptr<Device> router,
                                            const RouterParameters& parameters);

/// The same for a link that is only a delay line. Any other link is returned as it is, since its
/// arbiter or its pacer goes on counting.
std::unique_ptr<Device> skipping_idle_edges(std::unique_ptr<Device> link,
                                            const LinkParameters& parameters,
                                            const RouterParameters& router);

}  // namespace cubenoc
