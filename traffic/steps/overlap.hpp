// Lets the steps of a conflict-free schedule overlap, without a clock. A message waits only for
// the messages before it on its own ports and links, so a late one delays no more than it must.
#pragma once

#include <cubenoc/algorithm.hpp>

namespace cubenoc::steps {

/// `phases` is a conflict-free scatter, gather or all-to-all, listed by step. The result has the
/// request's size and, if `source_routed`, the paths.
Generated overlap(const Schedule& phases, const Request& request, bool source_routed);

}  // namespace cubenoc::steps
