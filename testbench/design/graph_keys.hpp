// From the keys topology.*, die_link.* and memory.NAME.routers to the graph of a chip.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/topology.hpp>

namespace cubenoc {

/// With its dies and its memories, and without its disabled parts.
Graph graph_from(const Config& config);

/// The number of routers in a row of the chip, by `topology.columns`.
unsigned columns_from(const Config& config, const Graph& graph);

}  // namespace cubenoc
