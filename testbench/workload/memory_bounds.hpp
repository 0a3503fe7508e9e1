// What reads and writes ask of the network and of their memory, and so how fast they can be.
#pragma once

#include "testbench/workload/workloads.hpp"
#include "traffic/collectives/bound.hpp"

namespace cubenoc {

/// The flits a cycle of an open-ended workload at a load of 1, which counts the flits of data.
Demand steady_demand(const MemoryWorkload& workload, const Design& design);

/// The flits of all requests and replies of a finite workload.
Demand demand_of(const MemoryWorkload& workload, const Design& design);

/// Of a finite workload: by the busiest channel, the busiest controller, or the limit on
/// outstanding requests.
Bound lower_bound(const MemoryWorkload& workload, const Design& design);

/// Of an open-ended workload at a load of 1, by the same three.
Bottleneck bottleneck(const MemoryWorkload& workload, const Design& design);

}  // namespace cubenoc
