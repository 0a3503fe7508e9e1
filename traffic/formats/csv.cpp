#include "traffic/formats/csv.hpp"

#include "hw/base/require.hpp"
#include "traffic/formats/text.hpp"

#include <csv.h>

#include <algorithm>

namespace cubenoc {
namespace {

/// libcsv, fed a line at a time, so that rows have line numbers and no exception crosses C code.
class RowParser {
public:
    explicit RowParser(char separator) {
        constexpr std::size_t kBufferStepBytes = 1U << 16U;
        csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
        csv_set_delim(&parser_, separator);
        csv_set_blk_size(&parser_, kBufferStepBytes);
    }
    ~RowParser() { csv_free(&parser_); }
    RowParser(const RowParser&) = delete;
    RowParser& operator=(const RowParser&) = delete;

    /// False if a quote is out of place.
    bool feed(std::string_view line) {
        if (std::exchange(row_ended_, false)) {
            cells_.clear();
        }
        return parse(line) && parse("\n");
    }
    /// False after a blank line, and within a quoted cell that goes on.
    bool row_ended() const { return row_ended_; }
    const std::vector<std::string>& cells() const { return cells_; }

private:
    bool parse(std::string_view text) {
        const auto on_cell = [](void* cell, std::size_t size, void* self) {
            static_cast<RowParser*>(self)->cells_.emplace_back(
                typed::trim({static_cast<const char*>(cell), size}));
        };
        const auto on_row = [](int /*end*/, void* self) {
            static_cast<RowParser*>(self)->row_ended_ = true;
        };
        return csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this) == text.size();
    }

    csv_parser parser_{};
    std::vector<std::string> cells_;
    bool row_ended_ = false;
};

class LineCursor {
public:
    explicit LineCursor(std::string_view text) : left_(text) {}

    bool at_end() const { return left_.empty(); }
    std::uint32_t number() const { return number_; }
    std::string_view next() {
        const std::string_view line(left_.begin(), std::ranges::find_if(left_, [](char c) {
                                        return c == '\n' || c == '\r';
                                    }));
        left_.remove_prefix(line.size());
        left_.remove_prefix(left_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, left_.size()));
        ++number_;
        return line;
    }

private:
    std::string_view left_;
    std::uint32_t number_ = 0;
};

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

CsvHeader find_header(LineCursor& lines, const std::string& file, const CsvColumns& columns) {
    constexpr std::uint32_t kMaxTitleLines = 100;
    CsvHeader nearest{.missing = columns.required};
    while (!lines.at_end() && lines.number() <= kMaxTitleLines) {
        const std::string_view line = lines.next();
        for (const char separator : {',', ';', '\t', '|'}) {
            CsvHeader header = as_header(line, separator, lines.number(), columns);
            if (header.missing.empty()) {
                return header;
            }
            if (header.missing.size() < nearest.missing.size()) {
                nearest = std::move(header);
            }
        }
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
        if (name.empty()) {
            continue;
        }
        if (!has_name(known, name)) {
            refuse("{}:{}: the column '{}' is not one of: {}", file, header.line, excerpt(name),
                   fmt::join(known, ", "));
        }
        if (std::ranges::count(header.names, name) > 1) {
            refuse("{}:{}: the column '{}' appears twice", file, header.line, name);
        }
    }
}

/// A value outside the named columns usually means that a separator is out of place.
void check_width(const CsvRow& row, const CsvHeader& header,
                 const std::vector<std::string>& cells) {
    for (std::size_t at = 0; at < cells.size(); ++at) {
        if (!cells[at].empty() && (at >= header.names.size() || header.names[at].empty())) {
            row.refuse(fmt::format("'{}' stands in column {}, which has no name in the header",
                                   excerpt(cells[at]), at + 1));
        }
    }
}

}  // namespace

std::string_view CsvRow::text(std::string_view column) const {
    const auto at = static_cast<std::size_t>(std::ranges::find(header_, column) - header_.begin());
    return at < header_.size() && at < cells_.size() ? cells_[at] : std::string_view();
}

std::uint64_t CsvRow::parse(std::string_view column, std::string_view word,
                            std::uint64_t max) const {
    const std::optional<std::uint64_t> value = whole_number(word);
    if (!value || *value > max) {
        refuse(fmt::format("{} is {}; it must be a whole number from 0 to {}, in plain digits",
                           column, word.empty() ? "empty" : fmt::format("'{}'", excerpt(word)),
                           max));
    }
    return *value;
}

std::uint64_t CsvRow::number(std::string_view column, std::uint64_t max) const {
    return parse(column, text(column), max);
}

std::uint64_t CsvRow::number_or(std::string_view column, std::uint64_t max,
                                std::uint64_t fallback) const {
    const std::string_view cell = text(column);
    return cell.empty() ? fallback : parse(column, cell, max);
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
        found.push_back(parse(column, word, max));
    }
    return found;
}

void CsvRow::refuse(std::string_view why) const { cubenoc::refuse("{}:{}: {}", file_, line_, why); }

void read_csv(std::string_view text, const std::string& file, const CsvColumns& columns,
              const std::function<void(const CsvRow&)>& on_row) {
    constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
    if (text.starts_with(kByteOrderMark)) {
        text.remove_prefix(kByteOrderMark.size());
    }
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        refuse("{}:{}: this is UTF-16 or binary data; save the file as CSV in UTF-8", file,
               LineIndex(text).line_at(zero));
    }
    LineCursor lines(text);
    const CsvHeader header = find_header(lines, file, columns);
    check_header(header, file, columns);

    RowParser parser(header.separator);
    // The first line of the row that is being read; 0 between rows.
    std::uint32_t first_line = 0;
    while (!lines.at_end()) {
        const std::string_view line = lines.next();
        if (first_line == 0 && (typed::trim(line).empty() || line.starts_with("# "))) {
            continue;
        }
        first_line = first_line == 0 ? lines.number() : first_line;
        if (!parser.feed(line)) {
            refuse("{}:{}: a quote is out of place", file, first_line);
        }
        if (!parser.row_ended()) {
            continue;
        }
        const CsvRow row(file, std::exchange(first_line, 0), header.names, parser.cells());
        if (!std::ranges::all_of(parser.cells(), &std::string::empty)) {
            check_width(row, header, parser.cells());
            on_row(row);
        }
    }
    if (first_line != 0) {
        refuse("{}:{}: a quote is never closed", file, first_line);
    }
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
