// All-gather between neighbours, built round by round: each rank matches its links to the tokens
// that it lacks. Folded by the translations of a torus, this sends every token down a shifted copy
// of one tree.
#pragma once

#include "traffic/steps/effort.hpp"
#include "traffic/steps/folded_problem.hpp"

namespace cubenoc::steps {

/// Aims for `target` rounds, and goes back a few whenever that has become impossible. After `work`
/// of that it takes as many more as it needs. Nothing if the symmetry forbids a link that is
/// needed.
std::optional<Choices> gossip_rounds(FoldedProblem& folded, std::uint32_t target,
                                     std::uint64_t work, Random& random, Effort& effort);

}  // namespace cubenoc::steps
