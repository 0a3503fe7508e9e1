// The exact method: CaDiCaL, with a variable for each need, sender, route and step.
#pragma once

#include "traffic/steps/effort.hpp"
#include "traffic/steps/folded_problem.hpp"

namespace cubenoc::steps {

enum class Verdict : std::uint8_t { found, impossible, unknown };

/// Fills `choices` if a schedule of `steps` steps is found within `work`. `impossible` speaks of
/// this folded problem only: of its symmetry, and of the relays and routes that it offers.
Verdict solve_exactly(FoldedProblem& folded, Choices& choices, std::uint32_t steps,
                      std::uint64_t work, Effort& effort);

}  // namespace cubenoc::steps
