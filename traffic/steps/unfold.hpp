// Turns the choices of a folded problem into the transfers of all ranks.
#pragma once

#include "traffic/steps/folded_problem.hpp"

namespace cubenoc::steps {

/// A conflict-free schedule with paths, in the order of its steps and with no empty step. Its
/// collective's size is left to the caller.
Schedule unfold(const FoldedProblem& folded, const Choices& choices);

}  // namespace cubenoc::steps
