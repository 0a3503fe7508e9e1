// The link and the port that each step of a schedule keeps busy for longest.
#pragma once

#include <cubenoc/player.hpp>

namespace cubenoc {

struct BusiestOfStep {
    /// Empty if the step uses none.
    std::string name;
    /// What the step's own flits take there.
    double cycles = 0;
};

struct StepLoad {
    BusiestOfStep link;
    BusiestOfStep port;
};

/// By step, with the ports that the player has chosen.
std::vector<StepLoad> step_loads(const Design& design, const Plan& plan, const Player& player);

}  // namespace cubenoc
