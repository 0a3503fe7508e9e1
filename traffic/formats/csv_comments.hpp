// Whether a row that starts with `#` is a comment, or data whose first name starts so. Such a row
// is "marked". docs/schedules.md gives the rules.
#pragma once

#include "traffic/formats/csv.hpp"

#include <unordered_map>
#include <unordered_set>

namespace cubenoc {

using CsvCells = std::vector<std::string>;

class CsvComments {
public:
    /// Both outlive it.
    CsvComments(const CsvCells& header, const CsvColumns& columns)
        : header_(header), columns_(columns) {}

    /// Whether a marked row, taken by itself, could be data.
    bool reads_as_data(const CsvCells& cells) const;
    /// Notes a row's names. It must have seen every row that reads as data before `is_comment`.
    void survey(const CsvCells& cells, bool marked);
    bool is_comment(std::uint32_t line, const CsvCells& cells);
    /// One warning for the doubtful rows that were skipped, and one for those that were read.
    void warn_of_doubts(const std::string& file, const WarningSink& warn) const;

private:
    struct Doubt {
        std::uint32_t rows = 0;
        /// Of the first such row.
        std::uint32_t line = 0;
        std::string name;

        void add(std::uint32_t row_line, const std::string& row_name);
        /// "graph.csv:3: the row that starts with '#a' (and 2 more)".
        std::string subject(const std::string& file) const;
    };

    bool holds_names(std::size_t column) const;
    bool holds_text(std::size_t column) const;
    bool resembles_data(const CsvCells& cells) const;

    const CsvCells& header_;
    const CsvColumns& columns_;
    /// In lower case: the names that stand anywhere but at the start of a marked row.
    std::unordered_set<std::string> used_;
    /// How many marked rows start with each name.
    std::unordered_map<std::string, std::uint32_t> leading_;
    bool all_marked_ = true;
    /// Some name in `used_` is like `#1`.
    bool numbers_used_ = false;
    /// Some name in `used_` is like `1`.
    bool plain_numbers_used_ = false;
    /// How many names in `leading_` are like `#1`.
    std::uint32_t leading_numbers_ = 0;
    Doubt skipped_;
    Doubt read_;
};

}  // namespace cubenoc
