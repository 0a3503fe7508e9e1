// From an RtlRouter's options to those of co-simulation.
#pragma once

#include <cubenoc/rtl_router.hpp>

#include "rtl/cosim/cosimulation.hpp"

namespace cubenoc {

/// Reads the file lists. Throws InvalidInput, naming the option.
CosimOptions cosim_options(const RtlOptions& options);

}  // namespace cubenoc
