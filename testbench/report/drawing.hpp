// The network, with each link coloured by its load. However large the network, the drawing has at
// most a few thousand marks.
#pragma once

#include "testbench/report/chart.hpp"
#include "testbench/report/stored.hpp"

namespace cubenoc::report {

struct Drawing {
    Html html;
    /// How to read it, and what was left out.
    std::string note;
    /// It needs the whole width of the page.
    bool wide = false;
};

/// Empty for a network without links.
Drawing draw_network(const StoredNetwork& network);

// What follows is shared by the layouts, of which draw_network picks one.

/// A grid for the two lowest dimensions, repeated for each place in the others.
Drawing draw_cube(const StoredNetwork& network);
/// Switches in rows above the routers with cores; without switches, a circle.
Drawing draw_graph(const StoredNetwork& network);

/// From pale, for 0, to dark red, for 1; and the key to those colours.
std::string ramp_colour(double share);
Html ramp_legend(std::string_view least, std::string_view most);
/// From pale, for an idle link, to dark red, for the network's busiest.
std::string load_colour(const StoredNetwork& network, const StoredLink& link);
std::string load_text(const StoredLink& link);
/// One direction of a link, as an arrow that ends at `tip`.
std::string link_arrow(const StoredNetwork& network, const StoredLink& link, Point base, Point tip,
                       double width);
std::string router_mark(const StoredNetwork& network, std::uint32_t router, Point at,
                        double radius);

}  // namespace cubenoc::report
