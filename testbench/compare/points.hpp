// Two sweeps, point by point.
#pragma once

#include "testbench/compare/side.hpp"

namespace cubenoc::compare {

/// `same_digest`, `keys`, `inputs`, `moved` and `figures` over all shared points, and `points`.
Json compare_sweeps(const Json& a, const Json& b);

}  // namespace cubenoc::compare
