// Random settings for property tests.
#pragma once

#include <rapidcheck.h>

#include <string>
#include <vector>

namespace cubenoc::test {

/// With a space behind it, so that settings can be joined.
inline std::string one_of(const std::vector<std::string>& choices) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(choices)) + " ";
}

}  // namespace cubenoc::test
