// The time that a buffer must cover for its VC to carry a flit in every cycle.
#pragma once

#include <cubenoc/parameters.hpp>

namespace cubenoc {

/// Cycles from spending a credit to spending it again, over a link or, with 0, at a core's port.
constexpr unsigned credit_loop(const RouterParameters& router, unsigned link_cycles) {
    const bool short_pipeline = router.stages == 1;
    return link_cycles == 0 ? (short_pipeline ? 5 : 6) : (short_pipeline ? 2 : 4) + 2 * link_cycles;
}

}  // namespace cubenoc
