// The configuration's workloads as stimulus for an export.
#pragma once

#include <cubenoc/config.hpp>

#include "rtl/export/stimulus.hpp"

namespace cubenoc {

/// Runs the workloads on the model, into `stimulus`. Returns what they are, for people. It returns
/// nothing if no key describes a workload, and nothing but a warning if they cannot be replayed.
std::optional<std::string> record_workloads(const Config& config, const Design& design,
                                            Stimulus& stimulus);

}  // namespace cubenoc
