// For schedules that `after` alone orders: no two transfers may touch one place in an open order,
// unless both only read it or both only add to it.
#pragma once

#include "traffic/schedule/data_flow.hpp"

namespace cubenoc {

/// `flow` has the single chunks of a run in `order`, which respects every `after`.
void check_races(const Schedule& schedule, const DataFlow& flow,
                 const std::vector<TransferId>& order);

}  // namespace cubenoc
