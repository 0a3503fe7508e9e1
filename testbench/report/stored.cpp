#include "testbench/report/stored.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

#include "hw/base/require.hpp"
#include "testbench/experiment/tables.hpp"

namespace cubenoc::report {
namespace {

void flatten_into(const Json& json, const std::string& prefix, std::vector<Row>& rows) {
    for (const auto& field : json.items()) {
        const Json& value = field.value();
        if (value.is_object()) {
            flatten_into(value, prefix + field.key() + ".", rows);
        } else if (std::string text = shown(value); !text.empty()) {
            rows.push_back({prefix + field.key(), std::move(text)});
        }
    }
}

}  // namespace

std::optional<double> number_at(const Json& json, std::string_view path) {
    const Json* field = find_field(json, path);
    return field != nullptr && field->is_number() ? std::optional(field->get<double>())
                                                  : std::nullopt;
}

std::string shown(const Json& value) {
    constexpr std::size_t kMaxItems = 32;
    if (value.is_string()) {
        return value.get<std::string>();
    }
    if (value.is_number()) {
        return figure(value.get<double>());
    }
    if (value.is_boolean()) {
        return value.get<bool>() ? "true" : "false";
    }
    std::string items;
    if (value.is_array() && !value.empty() && value.front().is_primitive()) {
        for (std::size_t i = 0; i < std::min(value.size(), kMaxItems); ++i) {
            items += (i == 0 ? "" : "; ") + shown(value[i]);
        }
        items += value.size() > kMaxItems ? "; ..." : "";
    }
    return items;
}

std::string text_at(const Json& json, std::string_view path) {
    const Json* field = find_field(json, path);
    return field == nullptr ? "" : shown(*field);
}

bool holds_object(const Json& json, std::string_view path) {
    const Json* field = find_field(json, path);
    return field != nullptr && field->is_object();
}

std::span<const Json> list_at(const Json& json, std::string_view path) {
    const Json* field = find_field(json, path);
    if (field == nullptr || !field->is_array()) {
        return {};
    }
    return field->get_ref<const Json::array_t&>();
}

std::vector<Row> flat_fields(const Json& json) {
    std::vector<Row> rows;
    if (json.is_object()) {
        flatten_into(json, "", rows);
    }
    return rows;
}

void read_table(const std::filesystem::path& folder, const TableFormat& format,
                const std::function<void(const CsvRow&)>& on_row) {
    const std::filesystem::path file = folder / format.file;
    if (std::filesystem::exists(file)) {
        read_csv(read_file(file), file.string(),
                 {.required = format.columns, .optional = format.later_columns}, on_row);
    }
}

double real_cell(const CsvRow& row, std::string_view column) {
    const std::string_view text = row.text(column);
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc{} || end != text.end() || !(value >= 0 && value < 1e30)) {
        row.refuse(fmt::format("{} is '{:.40}'; it must be a number from 0 up", column, text));
    }
    return value;
}

std::vector<StoredLatencies> read_latencies(const std::filesystem::path& folder) {
    std::vector<StoredLatencies> rows;
    read_table(folder, kLatencyTable, [&](const CsvRow& row) {
        rows.push_back({real_cell(row, "from_cycles"), real_cell(row, "to_cycles"),
                        real_cell(row, "packet"), real_cell(row, "flit")});
    });
    return rows;
}

}  // namespace cubenoc::report
