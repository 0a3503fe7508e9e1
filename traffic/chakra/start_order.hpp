// The order in which a program's nodes and calls start. A Schedule has only dependencies, so turns
// at a rank's processors and in a group are settled beforehand, from estimated times.
#pragma once

#include "traffic/chakra/program.hpp"
#include "traffic/schedule/dependencies.hpp"

namespace cubenoc::chakra {

/// Its vertices are the nodes, and behind them the calls. A call waits for all that its nodes
/// depend on, and they wait for the call. Throws InvalidInput if ranks wait for each other.
Lists wait_graph(const Program& program);

struct Task {
    /// An estimate.
    double cycles = 0;
    /// What serves it, one task at a time; kNoIndex for nothing.
    std::uint32_t unit = kNoIndex;
    /// Among the tasks that are ready for a unit, the lowest goes first.
    std::uint64_t priority = 0;
};

/// `tasks` has an entry for each vertex.
std::vector<WaitNode> start_order(const Lists& followers, std::span<const Task> tasks);

}  // namespace cubenoc::chakra
