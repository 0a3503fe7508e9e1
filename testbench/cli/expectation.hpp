// `--expect 'cycles<=40000'`: a comparison that a result's field must meet.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "testbench/config/json.hpp"

namespace cubenoc {

struct Expectation {
    std::string field;
    std::string relation;
    std::string value;
};

/// Throws InvalidInput.
std::vector<Expectation> parse_expectations(const std::vector<std::string>& texts);

/// See Report::premises. Without any expectation there is no test, and so no premise.
void add_premises(std::vector<Expectation>& expectations, const std::vector<std::string>& premises);

/// Lists the outcomes under `expectations`. A result that was good becomes `unmet` if one fails,
/// and `invalid` if one names a field that it does not have.
void apply_expectations(const std::vector<Expectation>& expectations, Json& result);

/// The field; null if it lies within one that is null. Refuses any other, with the nearest names.
Json require_field(const Json& result, std::string_view path);

}  // namespace cubenoc
