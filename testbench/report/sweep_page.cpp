#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "io/words.hpp"
#include "testbench/report/pages.hpp"
#include "testbench/report/ranked_groups.hpp"
#include "testbench/report/rerun.hpp"
#include "testbench/report/sweep_charts.hpp"
#include "testbench/report/verdict.hpp"

namespace cubenoc::report {
namespace {

Html ranking_card(const Json& sweep, const std::vector<const Json*>& groups) {
    std::vector<Row> rows;
    for (std::size_t at = 0; at < std::min(groups.size(), kMaxListedGroups); ++at) {
        rows.push_back(group_row(sweep, *groups[at]));
    }
    std::string note;
    for (const std::string& sentence : ranking_notes(sweep)) {
        note += sentence + " ";
    }
    if (const std::size_t seeds = list_at(sweep, "groups.0.points").size(); seeds > 1) {
        note += fmt::format("Means of {} seeds; +- is the 95% confidence interval. ", seeds);
    }
    if (rows.size() < groups.size()) {
        note += fmt::format("These are the first {}; points.csv has all.", rows.size());
    }
    return card(has_contest(sweep) ? "Ranking by " + text_at(sweep, "rank_by.field") : "Points",
                note, table(group_header(sweep), rows));
}

Html table_card(TextTable text, std::string_view note) {
    text.rows.resize(std::min(text.rows.size(), kMaxListedGroups));
    return card(text.title, note, table(text.header, text.rows));
}

Html sweep_tiles(const Json& sweep) {
    const std::string field = text_at(sweep, "rank_by.field");
    Html all;
    if (const std::vector<const Json*> best = listed_groups(sweep, sweep, "best"); !best.empty()) {
        const Json& first = *best.front();
        const std::string ratio = bound_field(sweep);
        all = tile(
            (text_at(sweep, "rank_by.maximise") == "true" ? "Highest " : "Lowest ") + field,
            group_cell(sweep, first, field),
            best.size() > 1 ? fmt::format("a tie of {}", best.size()) : text_at(first, "label"));
        if (!ratio.empty() && ratio != field) {
            all += tile("Ratio to the bound", group_cell(sweep, first, ratio),
                        ratio + " at that point");
        }
    }
    const std::span<const Json> points = list_at(sweep, "points");
    const auto failed = std::ranges::count_if(
        points, [](const Json& point) { return find_field(point, "error.message") != nullptr; });
    return tiles(all + tile("Combinations",
                            figure(static_cast<double>(list_at(sweep, "groups").size())),
                            fmt::format("{}; {} failed", counted(points.size(), "point"),
                                        failed == 0 ? "none" : std::to_string(failed))));
}

/// The first few commands are open, more are folded, and the rest are left out.
Html command_list(const Json& sweep,
                  const std::vector<std::pair<std::string, const Json*>>& points) {
    constexpr std::size_t kOpenCommands = 6;
    constexpr std::size_t kMostCommands = 100;
    const std::size_t listed = std::min(points.size(), kMostCommands);
    Html open;
    Html rest;
    for (std::size_t at = 0; at < listed; ++at) {
        const auto& [caption, point] = points[at];
        (at < kOpenCommands ? open : rest) +=
            paragraph(caption) + command_block(point_command(sweep, *point));
    }
    return open +
           folded(fmt::format(
                      "{} more{}", listed - std::min(listed, kOpenCommands),
                      listed < points.size() ? fmt::format(", of {} in all", points.size()) : ""),
                  rest);
}

Html winners_card(const Json& sweep, const std::vector<const Json*>& groups) {
    std::vector<std::pair<std::string, const Json*>> points;
    for (const Json* group : groups) {
        const bool first = number_at(*group, "place") == 1;
        if (first || text_at(*group, "front") == "true") {
            const std::string label = text_at(*group, "label");
            const std::string role = !first                              ? "On the Pareto front"
                                     : text_at(*group, "tied") == "true" ? "Tied for best"
                                                                         : "Best";
            points.emplace_back(
                has_contest(sweep) && !label.empty() ? fmt::format("{}: {}", role, label) : label,
                &first_point(sweep, *group));
        }
    }
    const bool seeded = list_at(sweep, "groups.0.points").size() > 1;
    return card(!has_contest(sweep) ? "Run a point"
                : points.size() > 1 ? "Run the best points"
                                    : "Run the best point",
                std::string("Add --out DIR for a report of its links and steps.") +
                    (seeded ? " The command runs the first seed." : ""),
                command_list(sweep, points));
}

Html failures_card(const Json& sweep) {
    std::vector<Row> reasons = group_failures(sweep);
    reasons.resize(std::min(reasons.size(), kMaxListedGroups));
    std::vector<std::pair<std::string, const Json*>> points;
    for (const Json& group : list_at(sweep, "groups")) {
        // An invalid point has nothing more to show than its reason.
        if (const Json* const point = failed_point(sweep, group);
            point != nullptr && text_at(*point, "status") != "invalid") {
            points.emplace_back(fmt::format("Repeat the {}: {}", text_at(*point, "status"),
                                            text_at(group, "label")),
                                point);
        }
    }
    return card("Failures", "",
                table({"Settings", "Reason"}, reasons) + command_list(sweep, points));
}

}  // namespace

Html simulated_card(const Json& result, std::string_view title) {
    Html facts;
    for (const Row& row : what_was_simulated(result)) {
        facts += paragraph(row[0] + ": " + row[1]);
    }
    return card(title, "", facts);
}

Html sweep_body(const Json& result) {
    const std::vector<const Json*> groups = ranked_groups(result);
    return (list_at(result, "levels").empty() ? sweep_tiles(result) : Html()) +
           simulated_card(result, sweep_verdict(result)) +
           table_card(knee_table(result),
                      "A load is beyond the knee if its run saturated, or took more than 3 times "
                      "the latency of the lightest load.") +
           load_chart(result) + table_card(best_by_level(result), "") + size_charts(result) +
           pareto_chart(result, groups) + ranking_card(result, groups) +
           winners_card(result, groups) + failures_card(result);
}

}  // namespace cubenoc::report
