// The charts of a sweep's page. Each is a card, or nothing if the sweep has no such data.
#pragma once

#include "testbench/report/stored.hpp"

namespace cubenoc::report {

/// The most groups that a page lists or plots.
inline constexpr std::size_t kMaxListedGroups = 1000;

Html load_chart(const Json& sweep);
/// The ranked field against the size, and the ratio to the bound against the size.
Html size_charts(const Json& sweep);
/// `groups` are in the order of the ranking.
Html pareto_chart(const Json& sweep, const std::vector<const Json*>& groups);

}  // namespace cubenoc::report
