// From the keys topology.*, node.*, link.*, die_link.*, router.*, vnet.*, memory.* and clock.* to
// the hardware that they describe.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/player.hpp>

#include "hw/analysis/deadlock.hpp"

namespace cubenoc {

/// Reads the workloads' `packet_flits` and `vnet` too. It does not check for deadlock.
Design design_from(const Config& config);

double clock_period_ns(const Config& config);

/// Throws InvalidInput, with the reason and the cycle, for a routing function that has too few VCs
/// or can deadlock; with run.force it warns instead.
void require_deadlock_free(const Config& config, const Design& design);

/// The same where the traffic is known, so that a user's table needs only the routes that it uses.
void require_deadlock_free(const Config& config, const Design& design, const Demand& demand);

/// The same for a plan's source routes under its sync mode or, if it has none, its routing
/// function.
void require_deadlock_free(const Config& config, const Plan& plan);

/// The same for a verdict that is at hand.
void require_deadlock_free(const Config& config, const Design& design,
                           const DeadlockVerdict& verdict);

/// What those say; empty if there is nothing to object to.
std::string objection(const Design& design, const DeadlockVerdict& verdict);

}  // namespace cubenoc
