// The tables [memory.NAME]: where each memory's controllers sit, and how they answer.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/topology.hpp>

#include "traffic/memory/controller.hpp"

namespace cubenoc {

struct Memory {
    std::string name;
    /// One for each controller.
    std::vector<RouterId> routers;
    /// The place of its first controller in Graph::memories.
    std::uint32_t first = 0;
};

/// In the order of their names, which is that of their controllers' numbers.
std::vector<Memory> memories_from(const Config& config, const Graph& graph);

ControllerParameters controller_from(const Config& config, const Memory& memory);

}  // namespace cubenoc
