#include "traffic/formats/csv_comments.hpp"

#include <algorithm>
#include <sstream>

namespace cubenoc {
namespace {

bool is_hash_number(std::string_view name) {
    return name.size() > 1 && name[0] == '#' &&
           name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

/// `#REF!` or `#N/A` in a row with other values: a spreadsheet's failed cell.
bool starts_with_error_value(const CsvCells& cells) {
    if (std::ranges::count(cells, "") + 1 >= std::ssize(cells)) {
        return false;
    }
    const std::string& cell = cells[0];
    const std::size_t end = cell.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1);
    return cell == "#N/A" ||
           (end > 1 && end == cell.size() - 1 && (cell[end] == '!' || cell[end] == '?'));
}

}  // namespace

bool CsvComments::holds_names(std::size_t column) const {
    return column < header_.size() && std::ranges::count(columns_.of_names, header_[column]) > 0;
}

bool CsvComments::holds_text(std::size_t column) const {
    return holds_names(column) || (column < header_.size() && is_remark_column(header_[column]));
}

bool CsvComments::reads_as_data(const CsvCells& cells) const {
    if (cells.empty() || !holds_text(0)) {
        return false;
    }
    if (columns_.is_name && holds_names(0)) {
        return columns_.is_name(cells[0]);
    }
    std::size_t filled = 0;
    for (std::size_t column = 0; column < cells.size(); ++column) {
        const std::string& cell = cells[column];
        const bool fits = holds_text(column) ||
                          (column < header_.size() && cell.find_first_of("0123456789+*") == 0);
        if (!cell.empty() && !fits) {
            return false;
        }
        filled += cell.empty() ? 0 : 1;
    }
    return filled >= columns_.required.size();
}

void CsvComments::survey(const CsvCells& cells, bool marked) {
    if (marked) {
        const bool fresh = ++leading_[typed::lower(cells[0])] == 1;
        leading_numbers_ += fresh && is_hash_number(cells[0]) ? 1 : 0;
    }
    all_marked_ = all_marked_ && marked;
    for (std::size_t column = marked ? 1 : 0; column < cells.size(); ++column) {
        if (!holds_names(column)) {
            continue;
        }
        // A cell holds one name, which may have spaces in it, or a list of names.
        std::istringstream words(*used_.insert(typed::lower(cells[column])).first);
        for (std::string word; words >> word;) {
            numbers_used_ = numbers_used_ || is_hash_number(word);
            plain_numbers_used_ = plain_numbers_used_ || is_hash_number("#" + word);
            used_.insert(word);
        }
    }
}

bool CsvComments::resembles_data(const CsvCells& cells) const {
    const bool numbered = is_hash_number(cells[0]);
    // A row of a file of such names stays data when it has a fault, so that the fault is named.
    if (!reads_as_data(cells) && !(numbered && cells.size() > 1 && !leading_.empty())) {
        return false;
    }
    const std::string unmarked = typed::lower(cells[0].substr(1));
    if (all_marked_) {
        return !unmarked.starts_with('#') ||
               !(used_.contains(unmarked) || leading_.contains(unmarked));
    }
    bool names_marked = false;
    for (std::size_t column = 1; column < cells.size(); ++column) {
        names_marked = names_marked || (holds_names(column) && cells[column].starts_with('#'));
    }
    return !used_.contains(unmarked) && !leading_.contains(unmarked) &&
           (names_marked || (numbered && numbers_used_));
}

bool CsvComments::is_comment(std::uint32_t line, const CsvCells& cells) {
    if (starts_with_error_value(cells)) {
        return false;
    }
    if (cells.empty() || !holds_text(0)) {
        return true;
    }
    if (columns_.is_name && holds_names(0)) {
        return !columns_.is_name(cells[0]);
    }
    const std::string name = typed::lower(cells[0]);
    const bool spaced = name.size() == 1 || name[1] == ' ' || name[1] == '\t';
    if ((name.size() > 1 && used_.contains(name)) || (!spaced && resembles_data(cells))) {
        return false;
    }
    if (!reads_as_data(cells)) {
        return true;
    }
    // Without their marks, `#1` and `#2` would be no names of a file that has no such numbers.
    const bool series = is_hash_number(name) && leading_numbers_ > 1 && !plain_numbers_used_;
    const bool repeated =
        series || (!spaced && leading_[name] > 1 && !used_.contains(name.substr(1)));
    (repeated ? read_ : skipped_).add(line, cells[0]);
    return !repeated;
}

void CsvComments::Doubt::add(std::uint32_t row_line, const std::string& row_name) {
    if (rows++ == 0) {
        line = row_line;
        name = excerpt(row_name);
    }
}

std::string CsvComments::Doubt::subject(const std::string& file) const {
    return fmt::format("{}:{}: the row that starts with '{}'{}", file, line, name,
                       rows > 1 ? fmt::format(" (and {} more)", rows - 1) : "");
}

void CsvComments::warn_of_doubts(const std::string& file, const WarningSink& warn) const {
    const std::string remedy =
        "Start the line with '# ' to make it a comment, or put its first cell in double quotes to "
        "make it data";
    if (skipped_.rows > 0) {
        warn(skipped_.subject(file) + " is skipped as a comment, but it also reads as data. " +
             remedy);
    }
    if (read_.rows > 0) {
        warn(read_.subject(file) +
             " is read as data, because several rows use such a name, but it could be a comment. " +
             remedy);
    }
}

}  // namespace cubenoc
