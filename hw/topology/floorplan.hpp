// Where the routers of a cube lie on the chip: one on each tile, and the tiles on equal dies.
#pragma once

#include <cubenoc/topology.hpp>

namespace cubenoc {

/// The router's tile along a dimension. That is its coordinate, unless the torus is folded.
unsigned tile_of(const Cube& cube, RouterId router, unsigned dimension);

/// The tiles from one end of a link to the other. A graph without a cube or columns counts 1.
unsigned length_tiles(const Topology& topology, PortId link_port);

/// Where an edge of a mesh or hypercube cuts its line of routers.
struct LineCut {
    unsigned dimension = 0;
    /// The number of routers on the lower side; 0 at the rim, where the edge has no link.
    unsigned below = 0;
};
LineCut cut_of(const Topology& topology, RouterId router, unsigned edge);

/// Each link without a latency of its own takes `tile_cycles` for each row and each column between
/// its ends. The graph must have columns.
void set_latencies_by_length(Graph& graph, unsigned tile_cycles);

/// Whether some link lies between dies.
bool has_die_links(const Graph& graph);

/// A cube on one die, without holes.
bool is_regular_cube(const Graph& graph);

}  // namespace cubenoc
