// A burst: every core sends the same number of packets, from cycle 0 on.
#pragma once

#include <cubenoc/pattern.hpp>
#include <cubenoc/routing.hpp>
#include <cubenoc/schedule.hpp>

namespace cubenoc {

/// One rank a core, and one data-free transfer a packet: packet p of core c is transfer
/// c * packets + p, and is ready in cycle p * interval_cycles.
Schedule burst_schedule(const Design& design, const Destinations& pattern, std::uint32_t packets,
                        std::uint64_t seed, Cycle interval_cycles = 0);

}  // namespace cubenoc
