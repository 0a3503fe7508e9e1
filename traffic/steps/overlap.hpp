// Lets the steps of a conflict-free schedule overlap, without a clock. A message waits only for
// the messages before it on its own ports and links, so a late one delays no more than it must.
#pragma once

#include <cubenoc/algorithm.hpp>

#include "traffic/steps/solver.hpp"

namespace cubenoc::steps {

/// A scatter, gather or all-to-all in steps.
struct Phases {
    /// Its transfers are listed by step.
    Solution solution;
    bool source_routed = false;
    /// The pace of each message. Faster ports and links serve several messages in a step.
    double cycles_per_flit = 1;
    bool shares_ports = false;
};

/// The result has the request's size and, if the phases are source-routed, their paths.
Generated overlap(const Phases& phases, const Request& request);

}  // namespace cubenoc::steps
