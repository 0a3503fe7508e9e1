// A comparison for a person: the answer first, and then what is behind it.
#pragma once

#include <string>

#include "testbench/config/json.hpp"

namespace cubenoc::compare {

/// Unless `all` is set, a long table has only its main rows.
std::string comparison_summary(const Json& comparison, bool all);

}  // namespace cubenoc::compare
