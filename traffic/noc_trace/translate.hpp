// From a NoC trace to a schedule. A read is a request and a reply with the data, and a write is the
// data and an acknowledgement. What follows a barrier waits for the simulated replies.
#pragma once

#include <cubenoc/routing.hpp>
#include <cubenoc/schedule.hpp>

#include "traffic/noc_trace/events.hpp"

namespace cubenoc::noc_trace {

/// Rank r is core r, and tile (x, y) is the first core of the router with those coordinates. NoC n
/// has port n of a core that has several, and virtual networks 2n for requests and 2n + 1 for
/// replies. A reply is ready `reply_cycles` after its request has arrived. Throws InvalidInput for
/// a tile that the network lacks.
Schedule translate(const Trace& trace, const Design& design, Cycle reply_cycles);

}  // namespace cubenoc::noc_trace
