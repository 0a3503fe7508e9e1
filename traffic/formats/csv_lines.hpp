// From the text of a CSV file to its lines, and from those to cells.
#pragma once

#include "traffic/formats/text.hpp"

#include <csv.h>

#include <algorithm>
#include <utility>

namespace cubenoc {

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
    /// With plain spaces, so that names which look alike are alike.
    std::string next() {
        const std::string_view line(left_.begin(), std::ranges::find_if(left_, [](char c) {
                                        return c == '\n' || c == '\r';
                                    }));
        left_.remove_prefix(line.size());
        left_.remove_prefix(left_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, left_.size()));
        ++number_;
        return with_plain_spaces(line);
    }

private:
    std::string_view left_;
    std::uint32_t number_ = 0;
};

}  // namespace cubenoc
