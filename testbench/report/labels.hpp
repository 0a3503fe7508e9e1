// The text of charts and drawings. Their marks stretch with the window, but their text keeps its
// size. So the labels are placed once for each range of widths, and the style sheet shows those of
// the range that applies. No label covers another at any width.
#pragma once

#include <array>

#include "testbench/report/html.hpp"

namespace cubenoc::report {

struct Point {
    double x = 0;
    double y = 0;

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(double factor, Point a) { return {factor * a.x, factor * a.y}; }
};

/// In pixels.
inline constexpr double kLabelHeight = 14;
inline constexpr double kBadgeRadius = 9;
/// At least the width of `text` in the common sans-serif fonts.
double text_width(std::string_view text);
/// `text`, or its start and an ellipsis if it is wider than `width`.
std::string shortened(std::string_view text, double width);

enum class Align { kStart, kMiddle, kEnd };

/// Where a label may stand.
struct Place {
    /// In shares of the frame's width and height, from its top left corner.
    Point at;
    /// From there to the label, in pixels.
    Point shift;
    Align align = Align::kMiddle;
    /// It is no place while the frame is narrower than so many pixels.
    double from_width = 0;
    /// It may lie on what is kept clear, as a router's name does on its router.
    bool on_mark = false;
};

/// The place `gap` pixels from `at` in the direction `way`, whose length is 1.
Place place_beside(Point at, Point way, double gap);
/// Eight such places, starting above `at`.
std::vector<Place> places_around(Point at, double gap);

/// Evenly spaced ticks thin out evenly: every second one goes, then every second of the rest. This
/// is the frame's width from which `tick` has `room` pixels, if the ticks are `pitch` of the width
/// apart.
double width_for_tick(std::size_t tick, double pitch, double room);

enum class LabelKind {
    kPlain,
    /// It has a rim of the background's colour, since it may lie on lines.
    kRimmed,
    /// A letter in a disc, with a line to its point.
    kBadge
};

/// The room for labels around a frame, in pixels.
struct Margins {
    double top = 0;
    double right = 0;
    double bottom = 0;
    double left = 0;
};

/// A box that is as wide as the page allows, with marks and labels.
class Frame {
public:
    /// It is `height` pixels high, or `aspect` times its width. The other of the two is 0.
    Frame(double height, double aspect, Margins margins);

    /// Later labels avoid this square. Its half side is `share` of the width plus `pixels`.
    void keep_clear(Point at, double share, double pixels);
    /// At each width the label takes the first of `places` that is free, and is left out if there
    /// is none. Returns whether it is shown at every width.
    bool label(std::string_view text, const std::vector<Place>& places,
               LabelKind kind = LabelKind::kPlain);

    /// `marks` is SVG whose lengths are percentages of the frame, or pixels.
    Html html(std::string_view marks) const;

    /// The widths at which the labels change. The frame is never narrower than the first.
    static constexpr std::array<double, 15> kWidths{160, 220,  270,  310,  400,  500,  620, 780,
                                                    980, 1300, 1800, 2400, 3000, 4200, 6000};

private:
    struct Box {
        double left = 0;
        double top = 0;
        double right = 0;
        double bottom = 0;
    };
    /// Something at the two ends of a range of widths.
    struct Extent {
        std::array<Box, 2> ends;
        bool is_mark = false;
    };

    Extent extent(std::size_t range, const Place& place, Point size, double share = 0) const;
    bool is_free(std::size_t range, const Extent& wanted, bool on_mark) const;

    double height_;
    double aspect_;
    Margins margins_;
    std::array<std::vector<Extent>, kWidths.size()> taken_;
    std::string labels_;
};

/// The CSS that shows each label in its range of widths.
std::string label_rules();

/// An SVG element that shows `hover` under the pointer. `attributes` is markup.
std::string mark(std::string_view tag, std::string_view attributes, std::string_view hover);

}  // namespace cubenoc::report
