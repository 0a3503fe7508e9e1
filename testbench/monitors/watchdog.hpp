// Tells a network that is stuck, as a whole or in part, from one that is only slow.
#pragma once

#include <cubenoc/fabric.hpp>

#include <optional>

#include "testbench/monitors/failure.hpp"

namespace cubenoc {

class Watchdog {
public:
    /// Sinks are taken to accept a flit within `sink_patience` cycles; kNever if they need not.
    Watchdog(const Fabric& fabric, Cycle sink_patience);

    /// The next cycle in which `inspect` must be called while messages are in flight.
    Cycle due() const { return due_; }
    std::optional<Failure> inspect(Cycle now);

    /// Makes the next cycle's inspection search for a deadlock in part of the network.
    void search_soon() { due_ = next_search_ = 0; }
    /// Until that search has been confirmed or refuted.
    bool searching() const { return next_search_ == 0 || !suspects_.empty(); }

private:
    bool frozen(Cycle now);
    bool deadlock_persists(Cycle now);
    Failure deadlock(const std::vector<WaitingVc>& deadlocked, Cycle now) const;
    Failure standstill(Cycle now) const;

    const Fabric& fabric_;
    /// Longer than any flit or credit travels without crossing a switch.
    Cycle transit_cycles_;
    Cycle patience_cycles_;
    Cycle due_;
    Cycle next_search_;
    /// The sum of the fabric's counts, and since when it has been the same.
    std::uint64_t progress_ = 0;
    Cycle unchanged_since_ = kNever;
    /// VCs that have waited only for each other in every cycle since `suspected_since_`.
    std::vector<WaitingVc> suspects_;
    Cycle suspected_since_ = 0;
};

}  // namespace cubenoc
