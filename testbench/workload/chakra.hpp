// From `traffic.file=NAME.RANK.et` to a workload.
#pragma once

#include <filesystem>

#include "testbench/workload/workload.hpp"

namespace cubenoc {

/// `file` is any one file of the set.
FiniteWorkload chakra_workload(const Config& config, const Design& design,
                               const std::filesystem::path& file, WorkloadUse use,
                               const TrafficSetting& setting);

}  // namespace cubenoc
