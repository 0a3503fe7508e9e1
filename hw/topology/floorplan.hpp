// Where the routers of a cube lie on the chip: one on each tile, and the tiles on equal dies.
#pragma once

#include <cubenoc/topology.hpp>

namespace cubenoc {

/// The router's tile along a dimension. That is its coordinate, unless the torus is folded.
unsigned tile_of(const Cube& cube, RouterId router, unsigned dimension);

/// The tiles from one end of a link to the other. A graph that is no cube counts 1.
unsigned length_tiles(const Topology& topology, PortId link_port);

/// Whether some link lies between dies.
bool has_die_links(const Graph& graph);

/// A cube on one die, without holes.
bool is_regular_cube(const Graph& graph);

}  // namespace cubenoc
