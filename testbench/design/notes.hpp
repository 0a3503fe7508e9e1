// What a user should know about a design that works, but more slowly than its links suggest.
#pragma once

#include <cubenoc/routing.hpp>

#include <string>
#include <vector>

namespace cubenoc {

/// Each note gives the cause, and the setting that removes it.
std::vector<std::string> design_notes(const Design& design);

}  // namespace cubenoc
