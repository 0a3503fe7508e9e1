// Who wins a sweep. Less work always finishes sooner, so groups compete only within a level: those
// that have the same load or size. All of this follows from the groups' statistics, so a stored
// sweep that lacks it can be given it.
#pragma once

#include <optional>

#include "testbench/config/json.hpp"

namespace cubenoc::report {

/// Whether the key is an offered load, under cubenoc's name or BookSim's.
bool is_load_key(std::string_view key);

/// `mean`, `ci95` or another statistic of a field over the group's seeds.
std::optional<double> group_statistic(const Json& group, const std::string& field,
                                      std::string_view statistic = "mean");

/// With a throughput among the objectives, the loads are what is traded, and all share one front.
bool has_front_for_each_level(const Json& sweep);

/// Adds `amount_keys`, `levels` and `best` to the sweep, and `level`, `design`, `place`, `tied` and
/// `front` to its groups.
void add_standings(Json& sweep);

/// Adds `stable_load` and `saturated_load` to each of the sweep's curves: the loads on either side
/// of its knee. A group on a curve gets `past_saturation`.
void add_knees(Json& sweep);

}  // namespace cubenoc::report
