// One picture of routers and links. A layout says where they stand, and panel_html draws them. Its
// lengths are pixels in a wide window; a narrow one scales all but the text.
#pragma once

#include "testbench/report/highlights.hpp"
#include "testbench/report/labels.hpp"

namespace cubenoc::report {

/// The way of an arrow: a parabola from a router's centre to the arrow's tip.
struct Track {
    Point base;
    Point control;
    Point tip;
};

struct DrawnLink {
    const StoredLink* link = nullptr;
    /// The outline, as the data of an SVG path.
    std::string path;
    /// A point on it, and the direction across it.
    Point middle;
    Point across{0, -1};
};

struct DrawnRouter {
    std::uint32_t router = 0;
    Point at;
    /// 0 leaves the router out, and only keeps its place for a letter.
    double radius = 0;
};

/// A coordinate above a column, or to the left of a row.
struct GridTick {
    std::string label;
    bool of_column = false;
    /// Its place among the ticks of its axis, and their distance.
    std::size_t number = 0;
    double pitch = 0;
};

struct Panel {
    Point size;
    std::string caption;
    /// SVG that lies behind the rest.
    std::string backdrop;
    /// The busiest first.
    std::vector<DrawnLink> links;
    std::vector<DrawnRouter> routers;
    std::vector<GridTick> ticks;
    double link_width = 0;
    /// The links carry their load in each window, for the script.
    bool timed = false;
    /// Links cross each other, so each has a rim of the background's colour.
    bool crossings = false;
    /// The names of routers that do not fit inside them may stand beside them.
    bool names_beside = false;
};

struct Layout {
    std::vector<Panel> panels;
    /// How to read it, and what was left out.
    std::string note;
};

/// So many parallel links are drawn side by side.
inline constexpr std::size_t kMaxAbreast = 4;

/// Adds the first kMaxAbreast of `parallel` as arrows along `track`. If they lead to another die, a
/// line of the length `cut` crosses their tips.
void add_arrows(Panel& panel, const std::vector<const StoredLink*>& parallel, const Track& track,
                double cut);
/// The outline of a square that leaves a seam to its neighbours.
std::string cell_path(Point centre, double pitch);
/// For a grid that fills the panel. Each column stands for `across` coordinates, and each row for
/// `down`.
void add_grid_axes(Panel& panel, double pitch, std::size_t across = 1, std::size_t down = 1);

double length(Point way);
/// Of length 1.
Point direction(Point way);
/// A quarter turn.
inline Point turned(Point way) { return {-way.y, way.x}; }

Html panel_html(const Panel& panel, const StoredNetwork& network, const Highlights& highlights);

}  // namespace cubenoc::report
