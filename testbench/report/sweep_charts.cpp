#include "testbench/report/sweep_charts.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/typed.hpp"
#include "testbench/report/chart.hpp"
#include "testbench/report/ranked_groups.hpp"
#include "testbench/report/standings.hpp"
#include "testbench/report/verdict.hpp"

namespace cubenoc::report {
namespace {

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

/// The groups that differ only in their size, from the smallest on.
struct SizeSeries {
    std::string label;
    std::vector<std::pair<Tick, const Json*>> groups;
};

/// `axis` is the size's place among the `amount_keys`.
std::vector<SizeSeries> size_series(const Json& sweep, std::size_t axis) {
    const std::span<const Json> keys = list_at(sweep, "amount_keys");
    std::vector<SizeSeries> all;
    std::map<std::string, std::size_t> places;
    for (const Json& level : list_at(sweep, "levels")) {
        const Tick size{number_at(level, fmt::format("amounts.{}", axis)).value_or(INFINITY),
                        text_at(level, "settings." + shown(keys[axis]))};
        std::string others;
        for (std::size_t key = 0; key < keys.size(); ++key) {
            const std::string name = shown(keys[key]);
            others +=
                key == axis ? "" : fmt::format(" {}={}", name, text_at(level, "settings." + name));
        }
        for (const Json* group : listed_groups(sweep, level, "groups")) {
            const std::string label(typed::trim(text_at(*group, "design") + others));
            const auto [place, fresh] = places.try_emplace(label, all.size());
            if (fresh) {
                all.push_back({label});
            }
            if (std::isfinite(size.value) && number_at(*group, "place")) {
                all[place->second].groups.emplace_back(size, group);
            }
        }
    }
    std::erase_if(all, [](const SizeSeries& series) { return series.groups.empty(); });
    // The colours go to those that win most often.
    std::ranges::stable_sort(all, std::greater(), [](const SizeSeries& series) {
        return std::ranges::count_if(series.groups, [](const auto& entry) {
            return number_at(*entry.second, "place") == 1;
        });
    });
    return all;
}

/// Logarithmic if the values span more than a decade.
Axis axis_over(std::string label, const std::vector<double>& values) {
    const auto [low, high] = std::ranges::minmax(values);
    const bool logarithmic = low > 0 && high > 10 * low;
    return {.label = std::move(label),
            .high = high,
            .low = logarithmic ? low : 0,
            .logarithmic = logarithmic};
}

Html size_chart(std::span<const SizeSeries> all, const std::string& key, const std::string& field) {
    constexpr std::size_t kMaxNamedSizes = 6;
    std::map<double, Tick> ticks;
    std::vector<double> sizes;
    std::vector<double> values;
    for (const SizeSeries& series : all) {
        for (const auto& [size, group] : series.groups) {
            if (const std::optional<double> value = group_statistic(*group, field)) {
                ticks.try_emplace(size.value, size);
                sizes.push_back(size.value);
                values.push_back(*value);
            }
        }
    }
    if (ticks.size() < 2) {
        return {};
    }
    Axis across = axis_over(key, sizes);
    const std::size_t stride = (ticks.size() - 1) / kMaxNamedSizes + 1;
    for (std::size_t at = 0; const auto& tick : ticks) {
        if (at++ % stride == 0) {
            across.named.push_back(tick.second);
        }
    }
    const bool is_ratio = field.ends_with("bound_ratio");
    if (is_ratio) {
        values.push_back(1);
    }
    Chart chart(across, axis_over(field, values));
    if (is_ratio) {
        chart.rule_at_y(1, kGuideColour, "the bound");
    }
    // The best come last, and so lie on top.
    for (std::size_t series = all.size(); series-- > 0;) {
        const std::string& label = all[series].label;
        std::vector<std::pair<Point, std::string>> dots;
        std::vector<Point> line;
        for (const auto& [size, group] : all[series].groups) {
            if (const std::optional<double> value = group_statistic(*group, field)) {
                line.push_back({size.value, *value});
                dots.emplace_back(line.back(), fmt::format("{}: {} {}", text_at(*group, "label"),
                                                           field, figure(*value)));
            }
        }
        chart.line(line, series_colour(series), Stroke::kSolid, label);
        for (const auto& [at, hover] : dots) {
            chart.dot(at, series_colour(series), hover);
        }
    }
    for (std::size_t series = 0; all.size() > 1 && series < all.size(); ++series) {
        chart.legend(series_colour(series), all[series].label);
    }
    return chart.html();
}

}  // namespace

Html load_chart(const Json& sweep) {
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
    const bool round_trips = text_at(curves.front(), "field").ends_with("round_trip.mean");
    Chart chart(
        {"offered load, in flits per core per cycle", widest},
        {round_trips ? "mean round trip, in cycles" : "mean packet latency, in cycles", top},
        kWideChart, 400);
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

Html size_charts(const Json& sweep) {
    const std::span<const Json> keys = list_at(sweep, "amount_keys");
    const auto size = std::ranges::find_if_not(keys, is_load_key, shown);
    if (size == keys.end()) {
        return {};
    }
    const std::string key = shown(*size);
    const std::vector<SizeSeries> all = size_series(sweep, size - keys.begin());
    const auto drawn = std::span(all).first(std::min(all.size(), kSeriesColours));
    const std::string note =
        drawn.size() < all.size()
            ? fmt::format("These are the {} settings of {} that win most often.", drawn.size(),
                          all.size())
            : "";
    const std::string field = text_at(sweep, "rank_by.field");
    const std::string ratio = bound_field(sweep);
    return columns(card(field + " at each size", note, size_chart(drawn, key, field)) +
                   (ratio == field
                        ? Html()
                        : card("Ratio to the bound", note, size_chart(drawn, key, ratio))));
}

Html pareto_chart(const Json& sweep, const std::vector<const Json*>& groups) {
    const std::string across = text_at(sweep, "pareto_by.field");
    const std::string up = text_at(sweep, "rank_by.field");
    const bool by_level = has_front_for_each_level(sweep);
    // A front is known by its level, or else by 0.
    const auto front_of = [by_level](const Json& group) {
        return by_level ? number_at(group, "level").value_or(0) : 0;
    };
    std::vector<std::pair<Point, const Json*>> dots;
    std::map<double, std::vector<Point>> fronts;
    std::vector<double> heights;
    double widest = 0;
    for (const Json* group : groups) {
        const auto x = group_statistic(*group, across);
        const auto y = group_statistic(*group, up);
        const bool unbeaten = text_at(*group, "front") == "true";
        if (x && y && (unbeaten || dots.size() < kMaxListedGroups)) {
            dots.emplace_back(Point{*x, *y}, group);
            widest = std::max(widest, *x);
            heights.push_back(*y);
            if (unbeaten) {
                fronts[front_of(*group)].push_back({*x, *y});
            }
        }
    }
    if (dots.empty()) {
        return {};
    }
    Axis upright = axis_over(up, heights);
    upright.high *= 1.1;
    Chart chart({across, 1.05 * widest}, upright, kWideChart, 340);
    std::map<double, std::string_view> colours;
    for (auto& [level, front] : fronts) {
        const std::string name =
            by_level ? "the front at " + text_at(sweep, fmt::format("levels.{}.label", level))
                     : "the Pareto front";
        const std::string_view colour = series_colour(colours.size() + 1);
        colours[level] = colour;
        std::ranges::sort(front, {}, &Point::x);
        chart.line(front, colour, Stroke::kSolid, name);
        chart.legend(colour, name);
    }
    // The best come last, and so lie on top.
    std::for_each(dots.rbegin(), dots.rend(), [&](const auto& dot) {
        const auto& [at, group] = dot;
        chart.dot(at, text_at(*group, "front") == "true" ? colours[front_of(*group)] : kGuideColour,
                  fmt::format("rank {}, {}: {} {}, {} {}", place_words(*group),
                              text_at(*group, "label"), up, figure(at.y), across, figure(at.x)));
    });
    for (const auto& [at, group] : dots) {
        if (text_at(*group, "front") == "true") {
            chart.label(at, place_words(*group));
        }
    }
    chart.legend(kGuideColour, "beaten by another design");
    return card("Pareto front", "A design on the front is marked with its rank.", chart.html());
}

}  // namespace cubenoc::report
