// A result's `config` as the settings that a user would type.
#pragma once

#include "testbench/config/json.hpp"
#include "testbench/report/html.hpp"

namespace cubenoc::report {

/// The value of a key as the command line reads it back: `16KiB`, `8x4`, `[1,2]`, and a real number
/// with all its digits.
std::string typed_value(const std::string& key, const Json& value);

/// The name and the typed value of each key of `config` that has a value.
std::vector<Row> config_rows(const Json& config);

/// `key=value` for each key that the result depends on. A key is left out if it comes to the same
/// value without being set. `auto` stays resolved, since a later release may choose otherwise.
std::vector<std::string> needed_settings(const Json& result);

}  // namespace cubenoc::report
