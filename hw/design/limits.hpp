// The limits that only a whole design can break.
#pragma once

#include <cubenoc/routing.hpp>

namespace cubenoc {

/// Throws InvalidInput for a design that is incomplete or past the limits.
void validate(const Design& design);

}  // namespace cubenoc
