// A sweep's command line, in a form that gives the same points from any folder.
#pragma once

#include "testbench/cli/command.hpp"
#include "testbench/sweep/grid.hpp"

namespace cubenoc {

/// The flags that decide the points and how they are judged, as they were typed. Those that only
/// say where the points run are left out.
std::vector<std::string> deciding_flags(const Invocation& invocation);

/// The result's `arguments`: the `settings` and the `flags`, with every path absolute, and the
/// configuration `files` among them. Null if a configuration came through a pipe.
Json sweep_arguments(const Invocation& invocation, const SweepGrid& grid);

/// What `cubenoc run` needs behind those settings to run this point.
std::vector<std::string> point_arguments(const SweepGrid& grid, std::size_t group,
                                         const Json& seed);

}  // namespace cubenoc
