// Latency against load, for a sweep that varies the load or searches for saturation.
#pragma once

#include "testbench/config/json.hpp"
#include "testbench/sweep/grid.hpp"

namespace cubenoc {

/// A curve for each combination of the other keys: `label`, `bound`, the `simulated` points and,
/// where a model applies, its name and the `predicted` points. `sweep` has all points of `grid`,
/// and its standings.
Json load_curves(const Json& sweep, const SweepGrid& grid);

}  // namespace cubenoc
