// A burst: every core sends the same number of packets, from cycle 0 on.
#pragma once

#include <cubenoc/pattern.hpp>
#include <cubenoc/routing.hpp>
#include <cubenoc/schedule.hpp>

#include "traffic/synthetic/mix.hpp"

namespace cubenoc {

/// One rank a core, and one data-free transfer a packet, core by core. Packet p of a core is ready
/// in cycle p * interval_cycles, and a reply is the transfer behind its packet.
Schedule burst_schedule(const Design& design, const Destinations& pattern, const PacketMix& mix,
                        std::uint32_t packets, std::uint64_t seed, Cycle interval_cycles = 0);

}  // namespace cubenoc
