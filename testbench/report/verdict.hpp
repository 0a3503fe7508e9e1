// What a sweep found and what it simulated, in words, for the terminal and for the page alike.
#pragma once

#include "testbench/report/stored.hpp"

namespace cubenoc::report {

struct TextTable {
    std::string title;
    Row header;
    std::vector<Row> rows;
};

/// The answer in one sentence.
std::string sweep_verdict(const Json& sweep);

/// The groups whose numbers are in the list `field` of `holder`, which is the sweep or a level.
std::vector<const Json*> listed_groups(const Json& sweep, const Json& holder,
                                       std::string_view field);
/// Whether some level has more than one group. If none has, nothing was compared.
bool has_contest(const Json& sweep);
/// The field that compares the sweep's points with their bounds; empty if they have none.
std::string bound_field(const Json& sweep);

/// The best at each load or size. It has no rows unless groups compete within levels.
TextTable best_by_level(const Json& sweep);
/// Where each curve saturates, the last first. It has no rows unless the sweep varies a load.
TextTable knee_table(const Json& sweep);

/// A label and a text for the network, its routers and each workload of a sweep or a tuning, and
/// last for the settings that all points share.
std::vector<Row> what_was_simulated(const Json& result);

}  // namespace cubenoc::report
