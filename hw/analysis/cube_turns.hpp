// The turns of uniform traffic in dimension order. All rings of a dimension are alike, so only one
// of each is followed, and the cost grows with the routers and not with their square.
#pragma once

#include "hw/analysis/turns.hpp"

namespace cubenoc {

/// Whether `for_each_cube_turn` serves `design.routing` on the design's topology.
bool has_cube_turns(const Design& design);

/// As `for_each_turn` for a Demand::uniform of `each`, but it calls `visit` once for each turn.
void for_each_cube_turn(const Design& design, double each,
                        const std::function<void(const Turn&)>& visit);

}  // namespace cubenoc
