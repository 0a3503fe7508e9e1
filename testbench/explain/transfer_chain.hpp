// The chain of transfers that set the end of a schedule.
#pragma once

#include <cubenoc/player.hpp>

#include "testbench/explain/leg.hpp"
#include "testbench/workload/workload.hpp"

namespace cubenoc {

/// In the order of time. The player has just finished, and counts from the cycle `origin`.
std::vector<Leg> transfer_chain(const FiniteWorkload& workload, const Player& player, Cycle origin);

}  // namespace cubenoc
