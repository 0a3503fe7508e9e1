// What `cubenoc tune` says, to scripts and to people.
#pragma once

#include "testbench/workload/workload.hpp"
#include "traffic/tune/tuner.hpp"

namespace cubenoc {

Json tune_result(const FiniteWorkload& workload, const std::string& method, const Tuning& tuning);

/// `out` is empty if nothing was written.
std::string tune_summary(const FiniteWorkload& workload, const Tuning& tuning,
                         const std::string& settings, const std::filesystem::path& out);
std::string interruption_note(const Tuning& tuning, const std::filesystem::path& out);

}  // namespace cubenoc
