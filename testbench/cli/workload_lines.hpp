// The part of a run's summary that is about its `workloads`.
#pragma once

#include "testbench/config/json.hpp"

namespace cubenoc {

/// "4 workloads" or, of a single one, its description.
std::string workloads_words(const Json& workloads);

/// For each workload, in the order of their starts: what it is, how it fared, and its notes.
std::string workload_lines(const Json& result);

}  // namespace cubenoc
