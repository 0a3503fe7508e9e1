// Numbers as messages give them.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace cubenoc {

/// "1 rank", "16 ranks".
inline std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// `value` in the largest of `units` that keeps it at 1 or more. Each unit is 1,000 of the one
/// before.
inline std::string in_units(double value, std::initializer_list<std::string_view> units) {
    const auto* unit = units.begin();
    for (; value >= 1000 && unit + 1 != units.end(); ++unit) {
        value /= 1000;
    }
    return fmt::format("{:.4g} {}", value, *unit);
}

/// "1.25 uJ", "380 mW".
inline std::string energy_words(double pj) { return in_units(pj, {"pJ", "nJ", "uJ", "mJ", "J"}); }
inline std::string power_words(double mw) { return in_units(mw, {"mW", "W", "kW"}); }

}  // namespace cubenoc
