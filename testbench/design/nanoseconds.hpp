// A result's main times once more, in nanoseconds at `clock.period_ns`.
#pragma once

#include "testbench/config/json.hpp"

namespace cubenoc {

/// Adds `time_ns`: the `period`, and a field for each main time that `result` has in cycles.
void add_nanoseconds(Json& result, const Config& config);

/// "11,404 ns in all, bound 11,290 ns, at 1.4 ns a cycle". Empty if the result has no `time_ns`.
std::string nanosecond_words(const Json& result);

}  // namespace cubenoc
