// A plot in SVG, with both axes from zero. Every mark shows its values on hover.
#pragma once

#include "testbench/report/html.hpp"

namespace cubenoc::report {

struct Point {
    double x = 0;
    double y = 0;
};

struct Axis {
    std::string label;
    /// The largest value that must fit.
    double high = 1;
    /// Ticks only at whole numbers.
    bool whole = false;
    /// For the y axis: zero is at the top.
    bool downwards = false;
    /// For the y axis: false leaves out its ticks.
    bool ticks = true;
};

/// Colours that tell series apart; after kSeriesColours they repeat.
inline constexpr std::size_t kSeriesColours = 8;
std::string_view series_colour(std::size_t series);
inline constexpr std::string_view kGuideColour = "#5b6675";

enum class Stroke { kSolid, kDashed, kDotted };

class Chart {
public:
    Chart(Axis x, Axis y, double width = 530, double height = 300);

    void box(Point corner, Point opposite, std::string_view colour, std::string_view hover);
    void dot(Point at, std::string_view colour, std::string_view hover);
    /// A triangle at the top of the plot.
    void off_scale(double x, std::string_view colour, std::string_view hover);
    /// Just above a dot.
    void label(Point at, std::string_view text);
    /// It ends where it leaves the top of the plot.
    void line(const std::vector<Point>& points, std::string_view colour, Stroke stroke,
              std::string_view hover);
    /// A dotted line across the plot, with its label beside it.
    void rule_at_x(double x, std::string_view colour, std::string_view label,
                   std::string_view hover);
    void rule_at_y(double y, std::string_view colour, std::string_view label);
    void legend(std::string_view colour, std::string_view label);

    Html html() const;

private:
    Point place(Point value) const;
    std::string frame() const;

    Axis x_;
    Axis y_;
    double x_step_;
    double y_step_;
    double width_;
    double height_;
    unsigned rules_ = 0;
    std::string marks_;
    std::string legend_;
};

/// An SVG element that shows `hover` under the pointer. `attributes` is markup.
std::string mark(std::string_view tag, std::string_view attributes, std::string_view hover);
/// `anchor` is start, middle or end.
std::string svg_text(Point at, std::string_view anchor, std::string_view text);
std::string svg(double width, double height, std::string_view content);

}  // namespace cubenoc::report
