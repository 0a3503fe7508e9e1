// How long a network can be busy inside without a sign of it.
#pragma once

#include <cubenoc/routing.hpp>

namespace cubenoc {

/// The longest time in which flits or credits can be on their way although no flit is injected,
/// crosses a switch or arrives, unless a sink stalls.
Cycle longest_transit(const Design& design);

}  // namespace cubenoc
