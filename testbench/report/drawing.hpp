// The network, with each link coloured by its load. However large the network, the drawing has at
// most a few thousand marks.
#pragma once

#include "testbench/report/chart.hpp"
#include "testbench/report/stored_network.hpp"
#include "testbench/report/style.hpp"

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

Html ramp_legend(std::string_view least, std::string_view most);
std::string load_colour(const StoredNetwork& network, const StoredLink& link);
std::string load_text(const StoredLink& link);
/// One direction of a link, as an arrow that ends at `tip`.
std::string link_arrow(const StoredNetwork& network, const StoredLink& link, Point base, Point tip,
                       double width);
std::string router_mark(const StoredNetwork& network, std::uint32_t router, Point at,
                        double radius);

}  // namespace cubenoc::report
