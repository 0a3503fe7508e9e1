// What a sweep does at one point, in that point's own process.
#pragma once

#include <cubenoc/config.hpp>

#include <functional>

#include "testbench/config/json.hpp"

namespace cubenoc {

struct PointTask {
    bool saturation = false;
    bool area = false;
    /// As in RunOptions.
    unsigned most_threads = 1;
};

/// The run's result, with `warnings` and `unused_keys`, and the fields that `task` adds.
Json run_point(const Config& config, const PointTask& task);

/// Finds the highest load whose mean packet latency is within 3 times that at zero load, to 1%.
/// Returns the result at that load with `saturation_load`, `zero_load_latency` and the `curve` of
/// all loads tried; or the first result that failed a check.
Json find_saturation(const Config& config, const std::function<Json(const Config&)>& simulate);

}  // namespace cubenoc
