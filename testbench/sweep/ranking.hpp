// A sweep's groups: statistics over the seeds, the ranking and the Pareto front.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "testbench/config/json.hpp"

namespace cubenoc {

struct Objective {
    std::string field;
    bool maximise = false;
};

/// `FIELD`, `FIELD:min` or `FIELD:max`. Throughputs, bandwidths and loads are maximised by default.
Objective parse_objective(std::string_view text);

/// `mean`, `stddev`, `ci95` (half the width of Student's 95% interval of the mean), `min` and
/// `max`. The spread of one sample is null.
Json sample_statistics(const std::vector<double>& samples);

/// "key=a key=b".
std::string settings_label(const Json& settings);

/// One for each `group` among `points`, with the statistics of `fields`. A field that is null at
/// any seed has none, since the other seeds alone would flatter it.
Json make_groups(const Json& points, const std::vector<std::string>& fields);

/// Meets designs in the order of their first objective, and then of their second.
class ParetoFront {
public:
    /// Whether no earlier design beats this one. A lower `second` is better.
    bool admits(double first, double second);

private:
    /// In this order, only the last design that was on the front can beat the next.
    std::optional<std::pair<double, double>> last_;
};

/// Sets each group's `rank`, from 1, and `pareto`: whether no other is as good in both objectives
/// and better in one. Both are null for a group without those statistics.
void rank_groups(Json& groups, const Objective& first, const std::optional<Objective>& second);

}  // namespace cubenoc
