// The answer of a comparison, in one sentence.
#pragma once

#include <string>

#include "testbench/config/json.hpp"

namespace cubenoc::compare {

std::string verdict(const Json& comparison);

}  // namespace cubenoc::compare
