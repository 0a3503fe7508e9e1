// A Tenstorrent NoC trace as a workload.
#pragma once

#include "testbench/workload/workload.hpp"

namespace cubenoc {

/// `text` is that of `file`. The workload's design has the virtual networks that it needs.
FiniteWorkload noc_trace_workload(const Config& config, const Design& design,
                                  const std::filesystem::path& file, std::string_view text);

}  // namespace cubenoc
