#include "testbench/report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cubenoc::report {
namespace {

constexpr double kLeftMargin = 68;
constexpr double kRightMargin = 26;
constexpr double kTopMargin = 10;
constexpr double kBottomMargin = 42;

/// 1, 2 or 5 times a power of ten, for at most six intervals. The axis is stretched to a tick.
double fit_ticks(Axis& axis) {
    constexpr double kIntervals = 6;
    axis.high = axis.high > 1e-100 && axis.high < 1e100 ? axis.high : 1;
    const double power = std::pow(10, std::floor(std::log10(axis.high / kIntervals)));
    double step = 10 * power;
    for (const double factor : {5, 2, 1}) {
        step = factor * power * kIntervals >= axis.high ? factor * power : step;
    }
    step = axis.whole ? std::max(step, 1.0) : step;
    axis.high = axis.downwards ? axis.high : std::ceil(axis.high / step - 1e-9) * step;
    return step;
}

std::string tick_label(double value) {
    return value >= 1e6 ? figure(value / 1e6) + "M" : figure(value);
}

std::string grid_line(Point from, Point to) {
    return fmt::format(R"(<path class="grid" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", from.x, from.y,
                       to.x, to.y);
}

}  // namespace

std::string_view series_colour(std::size_t series) {
    constexpr std::array<std::string_view, kSeriesColours> kColours{
        "#2f6fc0", "#e07b1a", "#2a9464", "#c8384f", "#7d5bbe", "#1aa3b8", "#946b3d", "#d36bb3"};
    return kColours[series % kSeriesColours];
}

std::string mark(std::string_view tag, std::string_view attributes, std::string_view hover) {
    return fmt::format("<{0} {1}><title>{2}</title></{0}>\n", tag, attributes, escaped(hover));
}

std::string svg_text(Point at, std::string_view anchor, std::string_view text) {
    return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", at.x, at.y,
                       anchor, escaped(text));
}

std::string svg(double width, double height, std::string_view content) {
    return fmt::format(
        "<svg viewBox=\"0 0 {0:.0f} {1:.0f}\" width=\"{0:.0f}\" height=\"{1:.0f}\">\n{2}</svg>\n",
        width, height, content);
}

Chart::Chart(Axis x, Axis y, double width, double height)
    : x_(std::move(x)),
      y_(std::move(y)),
      x_step_(fit_ticks(x_)),
      y_step_(fit_ticks(y_)),
      width_(width),
      height_(height) {}

Point Chart::place(Point value) const {
    const double across = std::clamp(value.x / x_.high, 0.0, 1.0);
    const double up = std::clamp(value.y / y_.high, 0.0, 1.0);
    return {kLeftMargin + across * (width_ - kLeftMargin - kRightMargin),
            kTopMargin + (y_.downwards ? up : 1 - up) * (height_ - kTopMargin - kBottomMargin)};
}

void Chart::box(Point corner, Point opposite, std::string_view colour, std::string_view hover) {
    const Point a = place(corner);
    const Point b = place(opposite);
    marks_ +=
        mark("rect",
             fmt::format(
                 R"(class="mark" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}")",
                 std::min(a.x, b.x), std::min(a.y, b.y), std::max(std::abs(a.x - b.x), 1.0),
                 std::max(std::abs(a.y - b.y), 1.0), colour),
             hover);
}

void Chart::dot(Point at, std::string_view colour, std::string_view hover) {
    const Point centre = place(at);
    marks_ += mark("circle",
                   fmt::format(R"(class="mark" cx="{:.1f}" cy="{:.1f}" r="4" fill="{}")", centre.x,
                               centre.y, colour),
                   hover);
}

void Chart::off_scale(double x, std::string_view colour, std::string_view hover) {
    marks_ += mark("path",
                   fmt::format(R"(class="mark" d="M{:.1f} {:.1f}l5 9h-10z" fill="{}")",
                               place({x, 0}).x, kTopMargin - 4, colour),
                   hover);
}

void Chart::label(Point at, std::string_view text) {
    marks_ += svg_text({place(at).x, place(at).y - 8}, "middle", text);
}

void Chart::line(const std::vector<Point>& points, std::string_view colour, Stroke stroke,
                 std::string_view hover) {
    std::string path;
    for (std::size_t i = 0; i < points.size(); ++i) {
        Point next = points[i];
        const bool leaves = next.y > y_.high;
        if (leaves && i > 0) {
            const Point& last = points[i - 1];
            next.x = last.x + (next.x - last.x) * (y_.high - last.y) / (next.y - last.y);
        }
        path += fmt::format("{:.1f},{:.1f} ", place(next).x, place(next).y);
        if (leaves) {
            break;
        }
    }
    constexpr std::array kDashes{"none", "6 4", "2 3"};
    marks_ += mark("polyline",
                   fmt::format(R"(class="mark" points="{}" fill="none" stroke="{}" )"
                               R"(stroke-width="1.6" stroke-dasharray="{}")",
                               path, colour, kDashes[static_cast<std::size_t>(stroke)]),
                   hover);
}

void Chart::rule_at_x(double x, std::string_view colour, std::string_view label,
                      std::string_view hover) {
    line({{x, 0}, {x, y_.high}}, colour, Stroke::kDotted, hover);
    if (!label.empty()) {
        const bool left = x > 0.75 * x_.high;
        marks_ += svg_text({place({x, 0}).x + (left ? -5 : 5), kTopMargin + 12 + 14 * rules_++},
                           left ? "end" : "start", label);
    }
}

void Chart::rule_at_y(double y, std::string_view colour, std::string_view label) {
    line({{0, y}, {x_.high, y}}, colour, Stroke::kDotted, label);
    marks_ += svg_text({width_ - kRightMargin - 4, place({0, y}).y + 14}, "end", label);
}

void Chart::legend(std::string_view colour, std::string_view label) {
    legend_ +=
        fmt::format("<span><i style=\"background:{}\"></i>{}</span>", colour, escaped(label));
}

std::string Chart::frame() const {
    std::string markup;
    for (int tick = 0; tick * x_step_ <= x_.high * (1 + 1e-9); ++tick) {
        const double x = tick * x_step_;
        markup += grid_line(place({x, 0}), place({x, y_.high}));
        markup +=
            svg_text({place({x, 0}).x, height_ - kBottomMargin + 16}, "middle", tick_label(x));
    }
    for (int tick = 0; y_.ticks && tick * y_step_ <= y_.high * (1 + 1e-9); ++tick) {
        const double y = tick * y_step_;
        markup += grid_line(place({0, y}), place({x_.high, y}));
        markup += svg_text({kLeftMargin - 6, place({0, y}).y + 4}, "end", tick_label(y));
    }
    const Point middle = place({x_.high / 2, y_.high / 2});
    return markup + svg_text({middle.x, height_ - 6}, "middle", x_.label) +
           "<g transform=\"rotate(-90)\">" + svg_text({-middle.y, 12}, "middle", y_.label) + "</g>";
}

Html Chart::html() const {
    return {svg(width_, height_, frame() + marks_) +
            (legend_.empty() ? "" : "<div class=\"legend\">" + legend_ + "</div>\n")};
}

}  // namespace cubenoc::report
