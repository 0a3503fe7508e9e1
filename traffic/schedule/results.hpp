// Whether the values that a schedule leaves behind are those that its collectives define.
#pragma once

#include "traffic/schedule/symbolic_run.hpp"

namespace cubenoc {

/// Sets ChunkValue::results.
void check_results(const Schedule& schedule, FinalState& state, DataFlow& flow);

}  // namespace cubenoc
