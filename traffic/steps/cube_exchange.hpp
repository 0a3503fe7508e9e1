// All-to-all on a mesh or torus as the product of exchanges along its lines, on dimension-order
// paths. One port is enough. It meets the bisection bound when the longest side is a multiple of 4,
// or of 8 on a torus.
#pragma once

#include "traffic/steps/folded_problem.hpp"

namespace cubenoc::steps {

/// The symmetry of `folded` is the identity. Nothing for other networks, or where another method
/// does better.
std::optional<Choices> cube_alltoall(FoldedProblem& folded);

}  // namespace cubenoc::steps
