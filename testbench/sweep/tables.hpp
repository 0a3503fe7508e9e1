// A sweep's result as a ranked table for a person, and as points.csv.
#pragma once

#include <string>
#include <vector>

#include "testbench/config/json.hpp"

namespace cubenoc {

/// The answer in a sentence and what was simulated; tables of up to `rows` rows; the reasons of
/// failed points; and the command of the best point.
std::string sweep_table(const Json& sweep, std::size_t rows);

/// A row for each point, in the order of the grid. It holds nothing that depends on when, where or
/// in how many attempts the points ran. `last_fields` follow the columns of the first release.
std::string points_csv(const Json& sweep, const std::vector<std::string>& fields,
                       const std::vector<std::string>& last_fields);

}  // namespace cubenoc
