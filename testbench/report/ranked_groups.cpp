#include "testbench/report/ranked_groups.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace cubenoc::report {
namespace {

std::string or_dash(std::string text) { return text.empty() ? "-" : std::move(text); }

}  // namespace

std::vector<const Json*> ranked_groups(const Json& sweep) {
    std::vector<const Json*> groups;
    for (const Json& group : list_at(sweep, "groups")) {
        groups.push_back(&group);
    }
    std::ranges::stable_sort(groups, {}, [](const Json* group) {
        return std::pair(number_at(*group, "rank").value_or(INFINITY),
                         text_at(*group, "status") != "saturated");
    });
    return groups;
}

const Json& first_point(const Json& sweep, const Json& group) {
    static const Json kNone;
    const Json* const first = find_field(group, "points.0");
    const Json* const point =
        first == nullptr ? nullptr : find_field(sweep, "points." + first->dump());
    return point == nullptr ? kNone : *point;
}

std::string group_cell(const Json& sweep, const Json& group, const std::string& field) {
    const Json* const statistics = find_field(group, "statistics." + field);
    if (statistics == nullptr || statistics->is_null()) {
        const Json* const value = find_field(first_point(sweep, group), field);
        return or_dash(value == nullptr || value->is_number() ? "" : shown(*value));
    }
    const double interval = number_at(*statistics, "ci95").value_or(0);
    return text_at(*statistics, "mean") + (interval > 0 ? " +-" + figure(interval, 2) : "");
}

Row group_header(const Json& sweep) {
    Row header{"rank"};
    for (const char* list : {"varied", "columns"}) {
        std::ranges::transform(list_at(sweep, list), std::back_inserter(header), shown);
    }
    header.emplace_back("status");
    return header;
}

Row group_row(const Json& sweep, const Json& group) {
    Row row{or_dash(text_at(group, "rank")) + (text_at(group, "pareto") == "true" ? " *" : "")};
    for (const Json& key : list_at(sweep, "varied")) {
        row.push_back(or_dash(text_at(group, "settings." + shown(key))));
    }
    for (const Json& field : list_at(sweep, "columns")) {
        row.push_back(group_cell(sweep, group, shown(field)));
    }
    row.push_back(text_at(group, "status"));
    return row;
}

std::vector<Row> group_failures(const Json& sweep) {
    std::vector<Row> rows;
    for (const Json& group : list_at(sweep, "groups")) {
        for (const Json& point : list_at(group, "points")) {
            std::string reason = text_at(sweep, "points." + point.dump() + ".error.message");
            if (!reason.empty()) {
                rows.push_back({text_at(group, "label"), std::move(reason)});
                break;
            }
        }
    }
    return rows;
}

}  // namespace cubenoc::report
