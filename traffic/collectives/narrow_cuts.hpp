// Looks for the narrow places of a network that has no regular shape.
#pragma once

#include <cubenoc/schedule.hpp>

namespace cubenoc {

/// A few splits of the routers in two, each as the side, 0 or 1, of every router. They are the
/// narrowest that a short search finds, for the three ways in which traffic can depend on the
/// ranks of the sides.
std::vector<std::vector<std::uint32_t>> narrow_cuts(const Topology& topology,
                                                    const Mapping& mapping);

}  // namespace cubenoc
