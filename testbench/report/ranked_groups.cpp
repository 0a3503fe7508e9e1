#include "testbench/report/ranked_groups.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "testbench/report/standings.hpp"
#include "testbench/report/verdict.hpp"

namespace cubenoc::report {
namespace {

bool shows_ranks(const Json& sweep) {
    return has_contest(sweep) ||
           !(text_at(sweep, "pareto_by.field").empty() || has_front_for_each_level(sweep));
}

}  // namespace

std::string or_dash(std::string text) { return text.empty() ? "-" : std::move(text); }

std::vector<const Json*> ranked_groups(const Json& sweep) {
    std::vector<const Json*> groups;
    for (const Json& group : list_at(sweep, "groups")) {
        groups.push_back(&group);
    }
    std::ranges::stable_sort(groups, {}, [](const Json* group) {
        return std::tuple(number_at(*group, "level"), number_at(*group, "place").value_or(INFINITY),
                          number_at(*group, "rank").value_or(INFINITY),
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

std::string place_words(const Json& group) {
    return or_dash(text_at(group, "place")) + (text_at(group, "tied") == "true" ? "=" : "");
}

std::vector<std::string> ranking_notes(const Json& sweep) {
    std::vector<std::string> notes;
    if (has_contest(sweep) && !list_at(sweep, "levels").empty()) {
        notes.emplace_back("A rank counts only the points that have the same amount of work.");
    }
    if (std::ranges::any_of(list_at(sweep, "groups"),
                            [](const Json& group) { return text_at(group, "tied") == "true"; })) {
        notes.emplace_back(list_at(sweep, "groups.0.points").size() > 1
                               ? "= marks a tie: the values are equal, or their intervals overlap."
                               : "= marks a tie.");
    }
    if (const std::string second = text_at(sweep, "pareto_by.field");
        !second.empty() && shows_ranks(sweep)) {
        notes.push_back("* marks the Pareto front of " + text_at(sweep, "rank_by.field") + " and " +
                        second + ".");
    }
    return notes;
}

std::span<const Json> table_columns(const Json& sweep) {
    return list_at(sweep, sweep.contains("table_columns") ? "table_columns" : "columns");
}

Row group_header(const Json& sweep) {
    Row header(shows_ranks(sweep) ? 1 : 0, "rank");
    for (const std::span<const Json> list : {list_at(sweep, "varied"), table_columns(sweep)}) {
        std::ranges::transform(list, std::back_inserter(header), shown);
    }
    header.emplace_back("status");
    return header;
}

Row group_row(const Json& sweep, const Json& group) {
    Row row(shows_ranks(sweep) ? 1 : 0,
            place_words(group) + (text_at(group, "front") == "true" ? " *" : ""));
    for (const Json& key : list_at(sweep, "varied")) {
        row.push_back(or_dash(text_at(group, "settings." + shown(key))));
    }
    for (const Json& field : table_columns(sweep)) {
        row.push_back(group_cell(sweep, group, shown(field)));
    }
    row.push_back(text_at(group, "status"));
    return row;
}

const Json* failed_point(const Json& sweep, const Json& group) {
    for (const Json& number : list_at(group, "points")) {
        const Json* const point = find_field(sweep, "points." + number.dump());
        if (point != nullptr && !text_at(*point, "error.message").empty()) {
            return point;
        }
    }
    return nullptr;
}

std::vector<Row> group_failures(const Json& sweep) {
    std::vector<Row> rows;
    for (const Json& group : list_at(sweep, "groups")) {
        if (const Json* const point = failed_point(sweep, group)) {
            rows.push_back({text_at(group, "label"), text_at(*point, "error.message")});
        }
    }
    return rows;
}

}  // namespace cubenoc::report
