// What can be asked about a Plan before it runs, without a look at its parts.
#pragma once

#include <cubenoc/player.hpp>

#include "hw/analysis/deadlock.hpp"
#include "hw/analysis/paths.hpp"

namespace cubenoc {

/// For all ranks' inputs and results together.
inline constexpr std::uint64_t kMaxDataBytes = std::uint64_t{8} << 30U;

/// Throws InvalidInput past kMaxDataBytes, as a Player would.
void require_data_fits(const Plan& plan);

/// Of the plan's source routes or, if it has none, of its routing function.
DeadlockVerdict check_deadlock(const Plan& plan);

inline double message_flits(const Plan& plan, TransferId id) {
    return static_cast<double>(
        flits_for(plan.bytes(id), plan.design().topology->link().flit_bytes));
}

/// In flits: a flow to each destination of each message that takes no tree.
Demand demand_of(const Plan& plan);

}  // namespace cubenoc
