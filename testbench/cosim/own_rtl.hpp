// What the commands share about a user's own router, the one that cosim.sources names.
#pragma once

#include <cubenoc/config.hpp>

#include "rtl/cosim/modules.hpp"
#include "testbench/config/json.hpp"

namespace cubenoc {

/// Puts the compiled files into the result's `inputs`, and warns of pins that are held at 0.
void note_findings(const Config& config, const std::string& top, const OwnFindings& findings);

/// Builds the router as a run would, and returns a line for the user. Without a router of the
/// user's own it builds nothing, and returns no text.
std::string check_own_router(const Config& config, const Design& design);

/// Whether a run of `config` would now look for the same files as the one that gave `result` did.
/// Its `inputs` tell whether their contents are the same.
bool finds_same_sources(const Config& config, const Json& result);

}  // namespace cubenoc
