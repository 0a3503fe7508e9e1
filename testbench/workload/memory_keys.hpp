// The keys of reads and writes to a memory.
#pragma once

#include "testbench/workload/workloads.hpp"

namespace cubenoc {

MemoryWorkload memory_workload(const Config& config, const Design& design,
                               const TrafficSetting& setting, WorkloadUse use);

}  // namespace cubenoc
