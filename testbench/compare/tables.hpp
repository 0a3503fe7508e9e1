// A comparison's result as tables, which the terminal and the page both show.
#pragma once

#include "testbench/report/stored.hpp"

namespace cubenoc::compare {

struct Table {
    std::string title;
    report::Row header;
    std::vector<report::Row> rows;
    /// The first rows, which a summary shows.
    std::size_t main_rows = 0;
    /// What a row is, for "3 more figures".
    std::string noun;
    /// Sentences that follow the table, also if it has no rows.
    std::vector<std::string> notes;
};

/// The status and the version, where they differ or a side has failed.
Table outcome_table(const Json& comparison);
Table key_table(const Json& comparison);
Table input_table(const Json& comparison);
Table point_table(const Json& comparison);
Table figure_table(const Json& comparison);
Table link_table(const Json& comparison);

/// Those whose status has changed come first, and then those whose ranked field has moved most.
/// A design's further seeds follow all designs.
std::vector<const Json*> changed_points(const Json& comparison);
std::string point_words(const Json& comparison, const Json& point);

/// The name and the description of a comparison's `a` or `b`.
std::string side_words(const Json& side);

/// "-12%", or "from 0". Empty for a figure without a change.
std::string change_words(const Json& values);
/// "12%", "2.5%", "0.031%": without a sign.
std::string percent_words(double percent);
/// A figure's `a` and `b`, with enough digits to tell them apart.
std::pair<std::string, std::string> value_words(const Json& values);

}  // namespace cubenoc::compare
