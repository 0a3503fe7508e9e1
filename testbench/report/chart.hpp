// A plot in SVG, as wide as its card. Every mark shows its values on hover. The chart places its
// labels so that none covers another, and keeps marks that fall together visible.
#pragma once

#include "testbench/report/axis.hpp"
#include "testbench/report/labels.hpp"
#include "testbench/report/style.hpp"

namespace cubenoc::report {

enum class Stroke { kSolid, kDashed, kDotted };

class Chart {
public:
    /// In pixels. `width` is that in a wide window, and only sets how many ticks there are.
    Chart(Axis x, Axis y, double width = 530, double height = 300);

    void box(Point corner, Point opposite, std::string_view colour, std::string_view hover);
    void dot(Point at, std::string_view colour, std::string_view hover);
    /// A triangle above the plot. Those that fall together are stacked.
    void off_scale(double x, std::string_view colour, std::string_view hover);
    /// Beside a dot, at the widths that have room for it. Earlier labels come first.
    void label(Point at, std::string_view text);
    /// It ends where it leaves the top of the plot.
    void line(const std::vector<Point>& points, std::string_view colour, Stroke stroke,
              std::string_view hover);
    /// A dotted line across the plot. Lines that fall together take turns with their dots. The
    /// label stands beside the line, and also in the legend if some width has no room for it.
    void rule_at_x(double x, std::string_view colour, std::string_view label,
                   std::string_view hover);
    void rule_at_y(double y, std::string_view colour, std::string_view label);
    void legend(std::string_view colour, std::string_view label);

    Html html() const;

private:
    struct Rule {
        bool upright = false;
        /// Its share of the width, or of the height.
        double at = 0;
        std::string colour;
        std::string label;
        std::string hover;
    };

    /// In shares of the plot, from its top left corner.
    Point place(Point value) const;
    Margins margins() const;
    unsigned tick_rows() const;
    std::string add_ticks(Frame& frame) const;
    std::string rule_line(const Rule& rule) const;
    std::vector<Place> rule_places(const Rule& rule) const;

    Scale x_;
    Scale y_;
    /// Of the plot alone, in pixels.
    double height_;
    std::string marks_;
    std::vector<Point> dots_;
    std::vector<Rule> rules_;
    std::vector<std::pair<Point, std::string>> labels_;
    /// For each row of triangles, where they stand.
    std::vector<std::vector<double>> triangles_;
    Html legend_;
};

}  // namespace cubenoc::report
