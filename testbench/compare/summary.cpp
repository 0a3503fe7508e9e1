#include "testbench/compare/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/typed.hpp"
#include "io/words.hpp"
#include "testbench/compare/side.hpp"
#include "testbench/compare/tables.hpp"

namespace cubenoc::compare {
namespace {

/// A result holds users' names, which must not steer the terminal. They stay whole, to be pasted.
std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' ' || letter == '\x7f'; }, '?');
    return text;
}

std::string aligned_rows(const std::vector<report::Row>& rows) {
    // One long value does not push the columns of all other rows out of the window.
    constexpr std::size_t kWidestLabel = 96;
    constexpr std::size_t kWidestValue = 24;
    std::vector<std::size_t> widths(rows.front().size());
    for (const report::Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (row[column].size() <= (column == 0 ? kWidestLabel : kWidestValue)) {
                widths[column] = std::max(widths[column], row[column].size());
            }
        }
    }
    std::string text;
    for (const report::Row& row : rows) {
        std::string line = fmt::format("{:<{}}", row.front(), widths.front());
        for (std::size_t column = 1; column < row.size(); ++column) {
            line += fmt::format("  {:>{}}", row[column], widths[column]);
        }
        text += fmt::format("  {}\n", typed::trim(printable(line)));
    }
    return text;
}

std::string table_text(const Table& table, bool all) {
    std::string text;
    if (!table.rows.empty()) {
        const std::size_t shown =
            all ? table.rows.size() : std::min(table.rows.size(), table.main_rows);
        std::vector<report::Row> rows{table.header};
        rows.insert(rows.end(), table.rows.begin(), table.rows.begin() + shown);
        text = aligned_rows(rows);
        if (shown < table.rows.size()) {
            text += fmt::format("  --all shows {}.\n",
                                counted(table.rows.size() - shown, "more " + table.noun));
        }
    }
    for (const std::string& note : table.notes) {
        text += fmt::format("  {}\n", printable(note));
    }
    return text.empty() ? "" : "\n" + text;
}

}  // namespace

std::string comparison_summary(const Json& comparison, bool all) {
    std::string text = printable(report::text_at(comparison, "sentence")) + "\n";
    for (const auto& [side, letter] : {std::pair("a", 'A'), {"b", 'B'}}) {
        text += fmt::format("  {} is {}\n", letter, printable(side_words(field(comparison, side))));
    }
    for (const auto make :
         {outcome_table, key_table, input_table, point_table, figure_table, link_table}) {
        text += table_text(make(comparison), all);
    }
    return text;
}

}  // namespace cubenoc::compare
