#include "testbench/report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cubenoc::report {
namespace {

/// The part of a chart's height that its ticks and titles take.
constexpr double kAxesHeight = 52;
constexpr double kTrianglePitch = 11;
/// Marks that are apart in a plot of this width are apart in a phone's window.
constexpr double kNarrowPlot = 270;

std::string line_across(bool upright, double share) {
    return fmt::format(R"({0}1="{2:.2f}%" {0}2="{2:.2f}%" {1}2="100%")", upright ? 'x' : 'y',
                       upright ? 'y' : 'x', 100 * share);
}

/// A label would rather cover a dot than be left out.
std::vector<Place> or_on_dots(const std::vector<Place>& places) {
    std::vector<Place> all = places;
    for (Place place : places) {
        place.on_mark = true;
        all.push_back(place);
    }
    return all;
}

}  // namespace

Chart::Chart(Axis x, Axis y, double width, double height)
    : x_(std::move(x), std::clamp(width / 90, 4.0, 10.0)),
      y_(std::move(y), std::clamp((height - kAxesHeight) / 30, 2.0, 8.0)),
      height_(std::max(height - kAxesHeight, kLabelHeight)) {}

Point Chart::place(Point value) const {
    const double up = std::clamp(y_.share(value.y), 0.0, 1.0);
    return {std::clamp(x_.share(value.x), 0.0, 1.0), y_.axis().downwards ? up : 1 - up};
}

void Chart::box(Point corner, Point opposite, std::string_view colour, std::string_view hover) {
    const Point a = place(corner);
    const Point b = place(opposite);
    marks_ += mark(
        "rect",
        fmt::format(
            R"(class="mark" x="{:.2f}%" y="{:.2f}%" width="{:.2f}%" height="{:.2f}%" fill="{}")",
            100 * std::min(a.x, b.x), 100 * std::min(a.y, b.y),
            100 * std::max(std::abs(a.x - b.x), 0.003),
            100 * std::max(std::abs(a.y - b.y), 1 / height_), colour),
        hover);
}

void Chart::dot(Point at, std::string_view colour, std::string_view hover) {
    dots_.push_back(place(at));
    marks_ += mark("circle",
                   fmt::format(R"(class="mark dot" cx="{:.2f}%" cy="{:.2f}%" r="4.5" fill="{}")",
                               100 * place(at).x, 100 * place(at).y, colour),
                   hover);
}

void Chart::off_scale(double x, std::string_view colour, std::string_view hover) {
    const double across = place({x, 0}).x;
    auto row = std::ranges::find_if(triangles_, [&](const std::vector<double>& others) {
        return std::ranges::none_of(others, [&](double other) {
            return std::abs(other - across) * kNarrowPlot < kTrianglePitch / 2;
        });
    });
    if (row == triangles_.end()) {
        row = triangles_.emplace(row);
    }
    row->push_back(across);
    marks_ += fmt::format(
        R"(<svg x="{:.2f}%">{}</svg>)", 100 * across,
        mark("path",
             fmt::format(R"(class="mark" d="M0 {:.0f}l5 9h-10z" fill="{}")",
                         -kTrianglePitch * static_cast<double>(row - triangles_.begin() + 1),
                         colour),
             hover));
}

void Chart::label(Point at, std::string_view text) { labels_.emplace_back(place(at), text); }

void Chart::line(const std::vector<Point>& points, std::string_view colour, Stroke stroke,
                 std::string_view hover) {
    std::string path;
    for (std::size_t i = 0; i < points.size(); ++i) {
        Point next = place(points[i]);
        const double up = y_.share(points[i].y);
        if (up > 1 && i > 0) {
            const double last_up = y_.share(points[i - 1].y);
            next.x = std::lerp(place(points[i - 1]).x, next.x, (1 - last_up) / (up - last_up));
        }
        path += fmt::format("{:.2f},{:.2f} ", 100 * next.x, 100 * next.y);
        if (up > 1) {
            break;
        }
    }
    // A polyline takes no percentages, so it stands in a box of its own that stretches.
    constexpr std::array kDashes{"none", "6 4", "2 3"};
    marks_ +=
        R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none">)" +
        mark("polyline",
             fmt::format(R"(class="mark curve" points="{}" stroke="{}" stroke-dasharray="{}")",
                         path, colour, kDashes[static_cast<std::size_t>(stroke)]),
             hover) +
        "</svg>";
}

void Chart::rule_at_x(double x, std::string_view colour, std::string_view label,
                      std::string_view hover) {
    rules_.push_back(
        {true, place({x, 0}).x, std::string(colour), std::string(label), std::string(hover)});
}

void Chart::rule_at_y(double y, std::string_view colour, std::string_view label) {
    rules_.push_back(
        {false, place({0, y}).y, std::string(colour), std::string(label), std::string(label)});
}

void Chart::legend(std::string_view colour, std::string_view label) {
    legend_ += swatch(colour, label);
}

/// Named ticks cannot be guessed from their neighbours, so they take more rows before any is left
/// out.
unsigned Chart::tick_rows() const {
    const double needed = static_cast<double>(x_.ticks().size()) * (x_.label_width() + 4);
    return x_.axis().named.empty() || needed <= kNarrowPlot ? 1 : needed <= 2 * kNarrowPlot ? 2 : 3;
}

Margins Chart::margins() const {
    const double overhang = std::min(x_.label_width() / 2 + 3, 28.0);
    return {.top = std::max(9.0, kTrianglePitch * static_cast<double>(triangles_.size()) + 1),
            .right = std::max(overhang, 8.0),
            .bottom = 9 + kLabelHeight * tick_rows(),
            .left = std::max(y_.label_width() + 11, x_.axis().named.empty() ? 0 : overhang)};
}

/// Returns the lines of the grid.
std::string Chart::add_ticks(Frame& frame) const {
    std::string grid;
    for (const Tick& tick : y_.ticks()) {
        const double down = place({0, tick.value}).y;
        grid += fmt::format(R"(<line class="grid" {}/>)", line_across(false, down));
        frame.label(tick.label, {{{0, down}, {-7, 0}, Align::kEnd}});
    }
    const std::vector<Tick>& ticks = x_.ticks();
    const bool thins = x_.axis().named.empty() && ticks.size() > 1;
    const double pitch = thins ? x_.share(ticks[1].value) - x_.share(ticks[0].value) : 0;
    for (std::size_t tick = 0; tick < ticks.size(); ++tick) {
        const double across = place({ticks[tick].value, 0}).x;
        grid += fmt::format(R"(<line class="grid" {}/>)", line_across(true, across));
        const double from_width = thins ? width_for_tick(tick, pitch, x_.label_width() + 10) : 0;
        std::vector<Place> places;
        for (const Align align : {Align::kMiddle, across < 0.5 ? Align::kStart : Align::kEnd}) {
            for (unsigned row = 0; row < tick_rows(); ++row) {
                places.push_back({{across, 1}, {0, 15 + row * kLabelHeight}, align, from_width});
            }
            if (across > 0.1 && across < 0.9) {
                break;
            }
        }
        frame.label(ticks[tick].label, places);
    }
    return grid;
}

std::string Chart::rule_line(const Rule& rule) const {
    constexpr unsigned kDotPitch = 7;
    unsigned together = 0;
    unsigned turn = 0;
    for (const Rule& other : rules_) {
        turn = &other == &rule ? together : turn;
        const double apart = std::abs(other.at - rule.at) * (rule.upright ? kNarrowPlot : height_);
        together += other.upright == rule.upright && apart < 2 ? 1 : 0;
    }
    return mark("line",
                fmt::format(R"(class="mark rule" {} stroke="{}" stroke-dasharray="4 {}" )"
                            R"(stroke-dashoffset="-{}")",
                            line_across(rule.upright, rule.at), rule.colour,
                            together * kDotPitch - 4, turn * kDotPitch),
                rule.hover);
}

std::vector<Place> Chart::rule_places(const Rule& rule) const {
    std::vector<Place> places;
    if (rule.upright) {
        for (int row = 0; (row + 1) * (kLabelHeight + 1) <= height_; ++row) {
            const double down = 8 + row * (kLabelHeight + 1);
            places.push_back({{rule.at, 0}, {5, down}, Align::kStart});
            places.push_back({{rule.at, 0}, {-5, down}, Align::kEnd});
        }
        return places;
    }
    for (const auto& [across, align] :
         {std::pair{0.99, Align::kEnd}, {0.5, Align::kMiddle}, {0.01, Align::kStart}}) {
        for (const double down : {10, -10}) {
            if (rule.at * height_ + down < height_ - kLabelHeight / 2) {
                places.push_back({{across, rule.at}, {0, down}, align});
            }
        }
    }
    return places;
}

Html Chart::html() const {
    Frame frame(height_, 0, margins());
    const std::string grid = add_ticks(frame);
    for (const Point at : dots_) {
        frame.keep_clear(at, 0, 4);
    }
    std::string rules;
    Html entries = legend_;
    for (const Rule& rule : rules_) {
        rules += rule_line(rule);
        if (!rule.label.empty() &&
            !frame.label(rule.label, or_on_dots(rule_places(rule)), LabelKind::kRimmed)) {
            entries += swatch(rule.colour, rule.label);
        }
    }

    for (const auto& [at, text] : labels_) {
        frame.label(text, or_on_dots(places_around(at, 6)), LabelKind::kRimmed);
    }
    return Html{fmt::format(R"(<div class="chart"><p>{}</p>{}<p>{}</p></div>)",
                            escaped(y_.axis().label), frame.html(grid + marks_ + rules).markup,
                            escaped(x_.axis().label))} +
           report::legend(entries);
}

}  // namespace cubenoc::report
