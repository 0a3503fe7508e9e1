// A sweep's groups as rows of text, for the terminal and for the page alike.
#pragma once

#include "testbench/report/stored.hpp"

namespace cubenoc::report {

std::string or_dash(std::string text);

/// Level by level, the best first; of those without a rank, the failed ones last.
std::vector<const Json*> ranked_groups(const Json& sweep);

/// That of the first seed; null in a damaged result.
const Json& first_point(const Json& sweep, const Json& group);

/// A number is the mean over the seeds, with its interval; text is that of the first seed.
std::string group_cell(const Json& sweep, const Json& group, const std::string& field);

/// "3", or "3=" for a shared place.
std::string place_words(const Json& group);
/// The sentences that explain the ranks and their marks.
std::vector<std::string> ranking_notes(const Json& sweep);

/// The fields that the table shows. An older result has only its `columns`.
std::span<const Json> table_columns(const Json& sweep);

/// The rank, unless nothing was compared, the varied keys, those fields and the status.
Row group_header(const Json& sweep);
/// A star after the rank marks the Pareto front.
Row group_row(const Json& sweep, const Json& group);

/// The group's first point that failed, or null.
const Json* failed_point(const Json& sweep, const Json& group);
/// The label and the first reason of each group that has a failed point.
std::vector<Row> group_failures(const Json& sweep);

}  // namespace cubenoc::report
