// Where the routers and links of each kind of network stand.
#pragma once

#include <functional>

#include "testbench/report/panel.hpp"

namespace cubenoc::report {

/// Beyond so many routers, a drawing leaves the routers out.
inline constexpr std::size_t kMaxDrawnRouters = 1024;

/// A grid for the two lowest dimensions, repeated for each place in the others.
Layout cube_layout(const StoredNetwork& network);

/// The routers of a graph, before its links are routed.
struct Arrangement {
    /// By router, in pixels from any origin.
    std::vector<Point> places;
    /// The least distance between two routers.
    double spacing = 0;
    /// How far the middle of a link would best lie from the straight line, to the right as seen
    /// from the lower-numbered router. Unset for straight links.
    std::function<double(std::uint32_t low, std::uint32_t high)> bend;
    /// A router's radius, as a share of the spacing.
    double router_size = 0.3;
    /// How far from the lower-numbered router the two arrows of a link meet.
    double meeting = 0.5;
};

/// Each group of routers stands together, with its own links outside the circle.
Arrangement on_a_circle(std::size_t routers, std::size_t group_routers = 0);
/// Router 0 in the middle of the others.
Arrangement as_a_star(std::size_t routers);
/// None unless the routers' numbers fill a grid in which every link keeps to a row or a column.
std::optional<Arrangement> on_a_grid(const StoredNetwork& network);
/// Switches in rows above the routers with cores. None if a link would run within a row.
std::optional<Arrangement> in_rows(const StoredNetwork& network);
/// Distances in the picture follow those in the graph, in which slow links are longer.
Arrangement by_stress(const StoredNetwork& network);

/// Routes each link round the routers that are not its own.
Layout graph_layout(const StoredNetwork& network, const Arrangement& arrangement);

}  // namespace cubenoc::report
