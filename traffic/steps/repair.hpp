// Local search for a schedule of a given length: one need that has a part in a conflict after
// another takes its cheapest step, sender and route, until no conflict is left.
#pragma once

#include "traffic/steps/effort.hpp"
#include "traffic/steps/folded_problem.hpp"

namespace cubenoc::steps {

/// Starts from `choices`, placing anew those beyond `steps`, and leaves its last state there.
/// Returns the fewest conflicts seen within `work`: 0 if `choices` is now a schedule, and kNone if
/// the problem is too large even to start.
std::uint32_t repair(FoldedProblem& folded, Choices& choices, std::uint32_t steps,
                     std::uint64_t work, Random& random, Effort& effort);

}  // namespace cubenoc::steps
