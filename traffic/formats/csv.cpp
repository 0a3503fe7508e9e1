#include "traffic/formats/csv.hpp"

#include "hw/base/require.hpp"
#include "traffic/formats/csv_comments.hpp"
#include "traffic/formats/csv_lines.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

struct CsvHeader {
    char separator = ',';
    std::uint32_t line = 0;
    std::vector<std::string> names;
    /// The required columns that it lacks.
    std::vector<std::string> missing;
};

bool has_name(const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

CsvHeader as_header(std::string_view text, char separator, std::uint32_t line,
                    const CsvColumns& columns) {
    CsvHeader header{separator, line};
    RowParser parser(separator);
    if (parser.feed(text) && parser.row_ended()) {
        std::ranges::transform(parser.cells(), std::back_inserter(header.names), plain_name);
    }
    std::ranges::copy_if(columns.required, std::back_inserter(header.missing),
                         [&](const std::string& name) { return !has_name(header.names, name); });
    return header;
}

/// A header behind a `#`, as NumPy writes it, counts only if there is no other.
CsvHeader find_header(LineCursor& lines, const std::string& file, const CsvColumns& columns) {
    constexpr std::uint32_t kMaxTitleLines = 100;
    CsvHeader nearest{.missing = columns.required};
    LineCursor below_nearest = lines;
    while (!lines.at_end() && lines.number() <= kMaxTitleLines) {
        const std::string line = lines.next();
        const bool marked = typed::trim(line).starts_with('#');
        for (const char separator : {',', ';', '\t', '|'}) {
            CsvHeader header = as_header(line.substr(marked ? line.find('#') + 1 : 0), separator,
                                         lines.number(), columns);
            if (header.missing.empty() && !marked) {
                return header;
            }
            if (header.missing.empty() || header.missing.size() < nearest.missing.size()) {
                nearest = std::move(header);
                below_nearest = lines;
            }
        }
    }
    if (nearest.missing.empty()) {
        lines = below_nearest;
        return nearest;
    }
    if (nearest.line > 0) {
        refuse("{}:{}: the header has no column '{}'; it needs {}", file, nearest.line,
               nearest.missing.front(), fmt::join(columns.required, ","));
    }
    refuse(
        "{}:1: there is no header; a row must name the columns {}, with commas, semicolons or "
        "tabs between them",
        file, fmt::join(columns.required, ","));
}

void check_header(const CsvHeader& header, const std::string& file, const CsvColumns& columns) {
    std::vector<std::string> known = columns.required;
    known.insert(known.end(), columns.optional.begin(), columns.optional.end());
    for (const std::string& name : header.names) {
        if (name.empty() || is_remark_column(name)) {
            continue;
        }
        if (!has_name(known, name)) {
            refuse("{}:{}: the column '{}' is not one of: {}, comment{}", file, header.line,
                   excerpt(name), fmt::join(known, ", "), typed::suggestion(name, known));
        }
        if (std::ranges::count(header.names, name) > 1) {
            refuse("{}:{}: the column '{}' appears twice", file, header.line, name);
        }
    }
}

/// A value outside the named columns usually means that a separator is out of place. Only a first
/// column may do without a name, as a data frame's index does.
void check_width(const CsvRow& row, const CsvHeader& header, const CsvCells& cells) {
    for (std::size_t at = cells.size() < header.names.size() ? 0 : 1; at < cells.size(); ++at) {
        if (!cells[at].empty() && (at >= header.names.size() || header.names[at].empty())) {
            row.refuse(fmt::format("'{}' stands in column {}, which has no name in the header",
                                   excerpt(cells[at]), at + 1));
        }
    }
}

/// The rows below the header, without blank ones and those that start with `# `. Of the other rows
/// that start with `#`, which are marked, it leaves out those that `is_comment` picks.
class RowScanner {
public:
    using Picker = std::function<bool(std::uint32_t line, const CsvCells& cells)>;
    using Visitor = std::function<void(std::uint32_t line, const CsvCells& cells, bool marked)>;

    RowScanner(LineCursor lines, const std::string& file, char separator)
        : lines_(lines), file_(file), separator_(separator) {}

    void scan(const Picker& is_comment, const Visitor& visit) const {
        RowParser parser(separator_);
        for (LineCursor lines = lines_; !lines.at_end();) {
            const std::string line = lines.next();
            const std::uint32_t first = lines.number();
            const bool marked = typed::trim(line).starts_with('#');
            if (typed::trim(line).empty() || line.starts_with("# ") ||
                (marked && is_comment(first, cells_of(line)))) {
                continue;
            }
            feed(parser, line, first);
            while (!parser.row_ended()) {
                if (lines.at_end()) {
                    refuse("{}:{}: a quote is never closed", file_, first);
                }
                feed(parser, lines.next(), first);
            }
            if (!std::ranges::all_of(parser.cells(), &std::string::empty)) {
                visit(first, parser.cells(), marked);
            }
        }
    }

private:
    void feed(RowParser& parser, std::string_view line, std::uint32_t first) const {
        if (!parser.feed(line)) {
            refuse("{}:{}: a quote is out of place", file_, first);
        }
    }

    /// None if the line is not CSV, as a comment need not be.
    CsvCells cells_of(std::string_view line) const {
        RowParser parser(separator_);
        return parser.feed(line) ? parser.cells() : CsvCells();
    }

    LineCursor lines_;
    const std::string& file_;
    char separator_;
};

}  // namespace

bool is_remark_column(std::string_view name) {
    static constexpr auto kNames = std::to_array<std::string_view>(
        {"comment", "comments", "note", "notes", "remark", "remarks", "description", "index"});
    // pandas reads an index without a name back as "Unnamed: 0".
    return std::ranges::find(kNames, name) != kNames.end() || name.starts_with("unnamed:_0");
}

std::string_view CsvRow::text(std::string_view column) const {
    const auto at = static_cast<std::size_t>(std::ranges::find(header_, column) - header_.begin());
    return at < header_.size() && at < cells_.size() ? cells_[at] : std::string_view();
}

std::uint64_t CsvRow::checked(std::string_view column, std::string_view word,
                              std::optional<std::uint64_t> value, std::uint64_t max) const {
    if (!value || *value > max) {
        const bool grouped = !value && word.find_first_of(",.' ") != std::string_view::npos;
        refuse(fmt::format("{} is {}; it must be a whole number from 0 to {}{}", column,
                           word.empty() ? "empty" : fmt::format("'{}'", excerpt(word)), max,
                           grouped ? ", in plain digits without a thousands separator" : ""));
    }
    return *value;
}

std::uint64_t CsvRow::number(std::string_view column, std::uint64_t max) const {
    // Here a comma can only be a decimal one. In a list it might stand between entries.
    std::string digits(text(column));
    std::ranges::replace(digits, ',', '.');
    return checked(column, text(column), whole_number(digits), max);
}

std::uint64_t CsvRow::size(std::string_view column, std::uint64_t max) const {
    const std::string_view cell = text(column);
    if (cell.find_first_of("bBkKmMgGtT") == std::string_view::npos) {
        return number(column, max);
    }
    const std::int64_t bytes = typed::size(cell).value_or(-1);
    if (bytes < 0 || static_cast<std::uint64_t>(bytes) > max) {
        refuse(fmt::format("{} is '{}'; {}", column, excerpt(cell),
                           typed::has_ambiguous_unit(cell)
                               ? std::string(typed::kAmbiguousUnit)
                               : fmt::format("it must be a size such as 4096 or 4KiB, of at most "
                                             "{} bytes",
                                             max)));
    }
    return bytes;
}

std::uint64_t CsvRow::number_or(std::string_view column, std::uint64_t max,
                                std::uint64_t fallback) const {
    return text(column).empty() ? fallback : number(column, max);
}

std::vector<std::string_view> CsvRow::words(std::string_view column) const {
    std::vector<std::string_view> found;
    for (std::string_view left = text(column); !left.empty();) {
        found.push_back(left.substr(0, left.find_first_of(" \t\n")));
        left = typed::trim(left.substr(found.back().size()));
    }
    return found;
}

std::vector<std::uint64_t> CsvRow::numbers(std::string_view column, std::uint64_t max) const {
    std::vector<std::uint64_t> found;
    for (const std::string_view word : words(column)) {
        found.push_back(checked(column, word, whole_number(word), max));
    }
    return found;
}

void CsvRow::refuse(std::string_view why) const { cubenoc::refuse("{}:{}: {}", file_, line_, why); }

void read_csv(std::string_view text, const std::string& file, const CsvColumns& columns,
              const std::function<void(const CsvRow&)>& on_row, const WarningSink& warn) {
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        refuse("{}:{}: this is UTF-16 or binary data; save the file as CSV in UTF-8", file,
               LineIndex(text).line_at(zero));
    }
    LineCursor lines(text);
    const CsvHeader header = find_header(lines, file, columns);
    check_header(header, file, columns);

    const RowScanner rows(lines, file, header.separator);
    CsvComments comments(header.names, columns);
    bool surveyed = false;
    const auto is_comment = [&](std::uint32_t line, const CsvCells& marked_row) {
        if (!std::exchange(surveyed, true)) {
            rows.scan(
                [&](auto, const CsvCells& cells) { return !comments.reads_as_data(cells); },
                [&](auto, const CsvCells& cells, bool marked) { comments.survey(cells, marked); });
        }
        return comments.is_comment(line, marked_row);
    };
    rows.scan(is_comment, [&](std::uint32_t line, const CsvCells& cells, bool /*marked*/) {
        const CsvRow row(file, line, header.names, cells);
        check_width(row, header, cells);
        on_row(row);
    });
    comments.warn_of_doubts(file, warn);
}

CsvWriter::CsvWriter(Sink sink, const std::vector<std::string>& header) : sink_(std::move(sink)) {
    for (const std::string& name : header) {
        cell(name);
    }
    end_row();
}

CsvWriter& CsvWriter::cell(std::string_view text) {
    const bool formula = typed::trim(text).find_first_of("=+-@") == 0;
    const std::string safe = fmt::format("{}{}", formula ? "'" : "", text);
    if (safe.find_first_of(",;\"\t\r\n") == std::string::npos) {
        row_ += safe;
    } else {
        std::string quoted(csv_write(nullptr, 0, safe.data(), safe.size()), ' ');
        csv_write(quoted.data(), quoted.size(), safe.data(), safe.size());
        row_ += quoted;
    }
    row_ += ',';
    return *this;
}

void CsvWriter::end_row() {
    if (!row_.empty()) {
        row_.pop_back();
    }
    row_ += '\n';
    sink_(row_);
    row_.clear();
}

}  // namespace cubenoc
