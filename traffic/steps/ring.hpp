// All-gather round a ring of all ranks whose hops share no link: P - 1 steps one way, which is the
// best that one port allows, and half of that both ways.
#pragma once

#include "traffic/steps/effort.hpp"
#include "traffic/steps/folded_problem.hpp"

namespace cubenoc::steps {

/// `ways` is 1 or 2, and The symmetry of `folded` is the identity. Nothing if no such ring is
/// found.
std::optional<Choices> ring_allgather(FoldedProblem& folded, unsigned ways, Random& random,
                                      Effort& effort);

}  // namespace cubenoc::steps
