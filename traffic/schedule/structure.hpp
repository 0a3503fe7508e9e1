// The checks that need no more than one field of a schedule at a time.
#pragma once

#include <cubenoc/schedule.hpp>

namespace cubenoc {

/// After it, every rank, collective, transfer and size that the schedule names is in range.
void check_structure(const Schedule& schedule);

/// No transfer waits for one of a later step, which a barrier would never let start.
void check_step_order(const Schedule& schedule);

/// The chunks that a transfer carries, counted for each destination.
std::uint64_t chunks_moved(const Schedule& schedule, const Transfer& transfer);

/// Of its source and its destinations.
Rank highest_rank(const Schedule& schedule, const Transfer& transfer);

}  // namespace cubenoc
