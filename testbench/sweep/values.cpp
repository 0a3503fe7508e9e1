// The lists and ranges of --vary.
#include <fmt/format.h>

#include <cmath>

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "testbench/cli/failure.hpp"
#include "testbench/config/value.hpp"
#include "testbench/sweep/grid.hpp"

namespace cubenoc {
namespace {

bool takes_ranges(const Key* key) {
    return key == nullptr || (key->type != KeyType::kPath && key->type != KeyType::kText &&
                              key->type != KeyType::kChoice && key->type != KeyType::kPair);
}

double range_number(const std::string& name, bool size, const std::string& text) {
    if (size) {
        return static_cast<double>(std::get<std::int64_t>(
            parse_value({.name = name, .type = KeyType::kSize}, text).items.at(0)));
    }
    const std::optional<double> number = typed::real(text);
    if (!number) {
        refuse("--vary {}: '{}' in a range is not a number", name, typed::shown(text));
    }
    return *number;
}

std::string range_item(const Key* key, bool size, double value) {
    if (size && value == std::floor(value) && value < 0x1p62) {
        return value_text(*key, {{static_cast<std::int64_t>(value)}});
    }
    // Fewer digits than a double has, so that 0.1 + 2 * 0.1 is 0.3.
    return fmt::format("{:.14g}", value);
}

void expand_range(const std::string& name, const std::string& range,
                  std::vector<std::string>& values) {
    const Key* const key = find_key(name);
    const bool size = key != nullptr && key->type == KeyType::kSize;
    std::vector<std::string> parts = typed::split(range, ':');
    if (parts.size() == 2 && key != nullptr && key->type != KeyType::kReal && !size) {
        parts.emplace_back("1");
    }
    if (parts.size() != 3 || parts[0].empty() || parts[1].empty() || parts[2].empty()) {
        refuse("--vary {}: the range '{}' must be from:to:step", name, typed::shown(range));
    }
    for (const std::string& part : parts) {
        if (key != nullptr && key->type != KeyType::kReal) {
            print_warning(thousands_doubt("a part of the range of " + name, part));
        }
    }
    const bool geometric = parts[2].starts_with('x');
    const double from = range_number(name, size, parts[0]);
    const double to = range_number(name, size, parts[1]);
    const double step = range_number(name, size && !geometric, parts[2].substr(geometric ? 1 : 0));
    const double steps = geometric ? std::log(to / from) / std::log(step) : (to - from) / step;
    if (!std::isfinite(steps) || steps < 0 || (geometric && step <= 0)) {
        refuse("--vary {}: the step of '{}' never leads from its start to its end", name,
               typed::shown(range));
    }
    if (steps + static_cast<double>(values.size()) >= kMaxSweepPoints) {
        refuse("--vary {}: '{}' has too many values; the limit for a sweep is {} points", name,
               typed::shown(range), kMaxSweepPoints);
    }
    constexpr double kRounding = 1e-9;
    double value = from;
    for (int taken = 1; taken <= static_cast<int>(steps + kRounding) + 1; ++taken) {
        values.push_back(range_item(key, size, value));
        value = geometric ? value * step : from + taken * step;
        value = !geometric && std::abs(value) < std::abs(step) * kRounding ? 0 : value;
    }
}

}  // namespace

std::vector<std::string> expand_values(const std::string& key, std::string_view values) {
    std::vector<std::string> expanded;
    for (const std::string& item : typed::split(values, ',')) {
        if (item.empty()) {
            refuse("--vary {}: '{}' has an empty value", key, typed::shown(values));
        }
        if (item.find(':') != std::string::npos && takes_ranges(find_key(key))) {
            expand_range(key, item, expanded);
        } else {
            expanded.push_back(item);
        }
    }
    return expanded;
}

}  // namespace cubenoc
