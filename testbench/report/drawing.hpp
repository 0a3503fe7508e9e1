// The network, with each link coloured by its load on a fixed scale from 0 to 100%. However large
// the network, the drawing has at most a few thousand marks. A page may have several.
#pragma once

#include "testbench/report/chart.hpp"
#include "testbench/report/stored_network.hpp"

namespace cubenoc::report {

struct Drawing {
    Html html;
    /// How to read it, and what was left out.
    std::string note;
    /// With its key beside it, it fills the width of the page.
    bool wide = false;
    /// Even with its key below it, it is too large for half of the page.
    bool large = false;
};

/// Empty for a network without links, unless its one router joins several cores.
Drawing draw_network(const StoredNetwork& network);
/// A card with the load of the busiest links and ports over time; nothing for an older folder.
Html load_card(const StoredNetwork& network);

/// The key to the colours of ramp_colour.
Html ramp_legend(std::string_view least, std::string_view most);
Html load_legend();

}  // namespace cubenoc::report
