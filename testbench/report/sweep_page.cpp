#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "testbench/report/chart.hpp"
#include "testbench/report/pages.hpp"
#include "testbench/report/ranked_groups.hpp"
#include "testbench/report/rerun.hpp"

namespace cubenoc::report {
namespace {

constexpr std::size_t kMaxListedGroups = 1000;
constexpr double kWideChart = 1100;

std::vector<Point> curve_points(const Json& curve, std::string_view list) {
    std::vector<Point> points;
    for (const Json& entry : list_at(curve, list)) {
        if (const std::optional<double> latency = number_at(entry, "latency")) {
            points.push_back({number_at(entry, "load").value_or(0), *latency});
        }
    }
    return points;
}

void add_curve(Chart& chart, const Json& curve, std::string_view colour, double top) {
    const std::string label = text_at(curve, "label");
    const std::string prefix = label.empty() ? "" : label + ": ";
    if (const std::optional<double> bound = number_at(curve, "bound")) {
        chart.rule_at_x(*bound, colour, "", prefix + "throughput bound " + figure(*bound));
    }
    if (const auto predicted = curve_points(curve, "predicted"); !predicted.empty()) {
        chart.line(predicted, colour, Stroke::kDashed,
                   fmt::format("{}predicted by the {} model", prefix, text_at(curve, "model")));
    }
    chart.line(curve_points(curve, "simulated"), colour, Stroke::kSolid, prefix + "simulated");
    for (const Json& entry : list_at(curve, "simulated")) {
        const double load = number_at(entry, "load").value_or(0);
        const std::optional<double> latency = number_at(entry, "latency");
        const double interval = number_at(entry, "ci95").value_or(0);
        const std::string hover =
            fmt::format("{}load {}, {}{}", prefix, figure(load),
                        latency ? figure(*latency) + " cycles" : text_at(entry, "status"),
                        interval > 0 ? " +-" + figure(interval, 2) : "");
        if (latency && interval > 0) {
            chart.line({{load, *latency - interval}, {load, *latency + interval}}, colour,
                       Stroke::kSolid, hover);
        }
        if (latency && *latency <= top) {
            chart.dot({load, *latency}, colour, hover);
        } else {
            chart.off_scale(load, colour, hover);
        }
    }
    if (!label.empty()) {
        chart.legend(colour, label);
    }
}

Html load_curves(const Json& sweep) {
    // Past the knee latency grows without limit, and would flatten the rest.
    constexpr double kTimesLightest = 4;
    const std::span<const Json> all = list_at(sweep, "curves");
    const std::span<const Json> curves = all.first(std::min(all.size(), kSeriesColours));
    double widest = 0;
    double top = 0;
    for (const Json& curve : curves) {
        widest = std::max(widest, number_at(curve, "bound").value_or(0));
        for (const Json& entry : list_at(curve, "simulated")) {
            widest = std::max(widest, number_at(entry, "load").value_or(0));
        }
        if (const auto points = curve_points(curve, "simulated"); !points.empty()) {
            top = std::max(top, kTimesLightest * points.front().y);
        }
    }
    if (top == 0) {
        return {};
    }
    Chart chart({"offered load, in flits per core per cycle", widest},
                {"mean packet latency, in cycles", top}, kWideChart, 400);
    for (std::size_t series = 0; series < curves.size(); ++series) {
        add_curve(chart, curves[series], series_colour(series), top);
    }
    std::string note =
        "Solid: simulated. Dashed: predicted. Dotted: the throughput bound. A triangle is a run "
        "that saturated, failed or lies off the scale.";
    if (curves.size() < all.size()) {
        note += fmt::format(" These are the first {} curves of {}.", curves.size(), all.size());
    }
    return card("Latency and load", note, chart.html());
}

std::optional<double> group_mean(const Json& group, const std::string& field) {
    const Json* const statistics = find_field(group, "statistics." + field);
    return statistics == nullptr ? std::nullopt : number_at(*statistics, "mean");
}

Html pareto_plot(const Json& sweep, const std::vector<const Json*>& groups) {
    const std::string across = text_at(sweep, "pareto_by.field");
    const std::string up = text_at(sweep, "rank_by.field");
    std::vector<std::pair<Point, const Json*>> dots;
    std::vector<Point> front;
    Point far;
    for (const Json* group : groups) {
        const auto x = group_mean(*group, across);
        const auto y = group_mean(*group, up);
        const bool unbeaten = text_at(*group, "pareto") == "true";
        if (x && y && (unbeaten || dots.size() < kMaxListedGroups)) {
            dots.emplace_back(Point{*x, *y}, group);
            far = {std::max(far.x, *x), std::max(far.y, *y)};
            if (unbeaten) {
                front.push_back({*x, *y});
            }
        }
    }
    if (dots.empty()) {
        return {};
    }
    Chart chart({across, 1.05 * far.x}, {up, 1.1 * far.y}, kWideChart, 340);
    chart.line(front, series_colour(1), Stroke::kSolid, "the Pareto front");
    // The best come last, and so lie on top.
    std::for_each(dots.rbegin(), dots.rend(), [&](const auto& dot) {
        const auto& [at, group] = dot;
        const bool unbeaten = text_at(*group, "pareto") == "true";
        chart.dot(at, unbeaten ? series_colour(1) : kGuideColour,
                  fmt::format("rank {}, {}: {} {}, {} {}", text_at(*group, "rank"),
                              text_at(*group, "label"), up, figure(at.y), across, figure(at.x)));
        if (unbeaten) {
            chart.label(at, text_at(*group, "rank"));
        }
    });
    chart.legend(series_colour(1), "on the front, with its rank");
    chart.legend(kGuideColour, "beaten by another design");
    return card("Pareto front", "", chart.html());
}

Html ranking_card(const Json& sweep, const std::vector<const Json*>& groups) {
    std::vector<Row> rows;
    for (std::size_t at = 0; at < std::min(groups.size(), kMaxListedGroups); ++at) {
        rows.push_back(group_row(sweep, *groups[at]));
    }
    std::string note = "By " + text_at(sweep, "rank_by.field") + ".";
    if (!text_at(sweep, "pareto_by.field").empty()) {
        note += " A star marks the Pareto front.";
    }
    if (const std::size_t seeds = list_at(sweep, "groups.0.points").size(); seeds > 1) {
        note += fmt::format(" Means of {} seeds; +- is the 95% confidence interval.", seeds);
    }
    if (rows.size() < groups.size()) {
        note += fmt::format(" These are the first {}; points.csv has all.", rows.size());
    }
    return card("Ranking", note, table(group_header(sweep), rows));
}

Html sweep_tiles(const Json& sweep, const std::vector<const Json*>& groups, std::size_t failed) {
    const std::string field = text_at(sweep, "rank_by.field");
    Html all;
    if (!groups.empty() && number_at(*groups.front(), "rank")) {
        all = tile((text_at(sweep, "rank_by.maximise") == "true" ? "Highest " : "Lowest ") + field,
                   group_cell(sweep, *groups.front(), field), text_at(*groups.front(), "label"));
    }
    return tiles(all + tile("Combinations", figure(static_cast<double>(groups.size())),
                            fmt::format("{} points; {} failed", list_at(sweep, "points").size(),
                                        failed == 0 ? "none" : std::to_string(failed))));
}

}  // namespace

Html sweep_body(const Json& result) {
    const std::vector<const Json*> groups = ranked_groups(result);
    std::vector<Row> failures = group_failures(result);
    const auto failed = std::ranges::count_if(list_at(result, "points"), [](const Json& point) {
        return find_field(point, "error.message") != nullptr;
    });
    failures.resize(std::min(failures.size(), kMaxListedGroups));
    return sweep_tiles(result, groups, failed) + load_curves(result) + pareto_plot(result, groups) +
           card("Run the best point", "",
                groups.empty()
                    ? Html()
                    : command_block(point_command(result, first_point(result, *groups.front())))) +
           ranking_card(result, groups) +
           card("Failures", "", table({"Settings", "Reason"}, failures));
}

}  // namespace cubenoc::report
