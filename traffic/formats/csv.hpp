// The one reader and the one writer of CSV. The reader takes tables as people save them: with a
// byte-order mark, any line ends, commas, semicolons or tabs, blank rows, a title above the header,
// comments, and columns in any order and letter case.
#pragma once

#include "traffic/formats/text.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cubenoc {

/// Names are in lower case, with underscores. Any other column is refused, unless it holds remarks.
struct CsvColumns {
    std::vector<std::string> required;
    std::vector<std::string> optional;
    /// Those of them that hold names, and not numbers. Only a name can start with `#`.
    std::vector<std::string> of_names;
    /// Set if all names are known before the file is read.
    std::function<bool(std::string_view name)> is_name;
};

/// Whether a column is for people or for other tools, as `notes` is. Any file may have those.
bool is_remark_column(std::string_view name);

/// A row below the header. Its methods throw InvalidInput with file, line, column and value.
class CsvRow {
public:
    CsvRow(const std::string& file, std::uint32_t line, const std::vector<std::string>& header,
           const std::vector<std::string>& cells)
        : file_(file), line_(line), header_(header), cells_(cells) {}

    std::uint32_t line() const { return line_; }
    /// Without surrounding spaces; empty if the file lacks the column.
    std::string_view text(std::string_view column) const;
    /// A whole number from 0 to `max`.
    std::uint64_t number(std::string_view column, std::uint64_t max) const;
    /// The same, with `fallback` for an empty cell.
    std::uint64_t number_or(std::string_view column, std::uint64_t max,
                            std::uint64_t fallback) const;
    /// A number of bytes, which may have a unit: `4KiB`.
    std::uint64_t size(std::string_view column, std::uint64_t max) const;
    /// The cell's words, which spaces separate.
    std::vector<std::string_view> words(std::string_view column) const;
    std::vector<std::uint64_t> numbers(std::string_view column, std::uint64_t max) const;
    [[noreturn]] void refuse(std::string_view why) const;

private:
    std::uint64_t checked(std::string_view column, std::string_view word,
                          std::optional<std::uint64_t> value, std::uint64_t max) const;

    const std::string& file_;
    std::uint32_t line_;
    const std::vector<std::string>& header_;
    const std::vector<std::string>& cells_;
};

/// The header is the first row that names every required column. `file` is for messages.
void read_csv(std::string_view text, const std::string& file, const CsvColumns& columns,
              const std::function<void(const CsvRow&)>& on_row,
              const WarningSink& warn = drop_warning);

/// Hands each finished row to a sink, such as AtomicFile::write.
class CsvWriter {
public:
    using Sink = std::function<void(std::string_view)>;
    CsvWriter(Sink sink, const std::vector<std::string>& header);

    /// Text that a spreadsheet would take for a formula gets a leading apostrophe.
    CsvWriter& cell(std::string_view text);
    template <class Number>
    requires std::is_arithmetic_v<Number> CsvWriter& cell(Number number) {
        fmt::format_to(std::back_inserter(row_), "{},", number);
        return *this;
    }
    void end_row();

    template <class... Cells>
    void row(const Cells&... cells) {
        (cell(cells), ...);
        end_row();
    }

private:
    Sink sink_;
    std::string row_;
};

}  // namespace cubenoc
