// Reading what a command has stored. A field or a table that is absent only leaves its part of the
// page out.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "testbench/config/json.hpp"
#include "testbench/report/html.hpp"

namespace cubenoc {
class CsvRow;
struct TableFormat;
}  // namespace cubenoc

namespace cubenoc::report {

std::optional<double> number_at(const Json& json, std::string_view path);
/// Any value as a person would write it; empty for null.
std::string text_at(const Json& json, std::string_view path);
std::string shown(const Json& value);
bool holds_object(const Json& json, std::string_view path);
/// Empty unless the field is a list.
std::span<const Json> list_at(const Json& json, std::string_view path);
/// Each value below `json` by its dotted name, but for lists of objects.
std::vector<Row> flat_fields(const Json& json);

/// Does nothing if the folder lacks the table.
void read_table(const std::filesystem::path& folder, const TableFormat& format,
                const std::function<void(const CsvRow&)>& on_row);
/// A number from 0 up; anything else is refused with its line.
double real_cell(const CsvRow& row, std::string_view column);

struct StoredLatencies {
    double from_cycles = 0;
    double to_cycles = 0;
    double packets = 0;
    double flits = 0;
};

std::vector<StoredLatencies> read_latencies(const std::filesystem::path& folder);

}  // namespace cubenoc::report
