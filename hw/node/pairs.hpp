// What the source of a message on an ordered virtual network fixes for each pair of endpoints.
#pragma once

#include "hw/analysis/paths.hpp"

namespace cubenoc {

/// They take the place of the sender's own draws.
Draws pair_draws(const Design& design, unsigned vnet, CoreId source, CoreId destination);

/// The injection port, for a message that names none.
std::uint8_t pair_port(const Topology& topology, CoreId source, CoreId destination);

}  // namespace cubenoc
