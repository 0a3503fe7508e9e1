// Two ways to build a broadcast tree.
#pragma once

#include "traffic/steps/effort.hpp"
#include "traffic/steps/folded_problem.hpp"

namespace cubenoc::steps {

/// With the ranks in the order of their routers, each holder hands half of its range to the
/// closest rank of that half. On cubes those paths do not meet, so one port needs log2 P steps.
Choices halving_broadcast(FoldedProblem& folded, Effort& effort);

/// In each step the holders reach the ranks farthest from any holder, with all their ports. All
/// ranks that are `far_links` or more away count as equally far.
Choices spreading_broadcast(FoldedProblem& folded, Random& random, Effort& effort,
                            std::uint32_t far_links = kNone);

}  // namespace cubenoc::steps
