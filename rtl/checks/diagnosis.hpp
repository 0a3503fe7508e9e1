// Finds the cause of a hang from what the pins have shown. A waiting flit is *excused* if an output
// that it may want has no room behind it, or is held by another packet. A flit without an excuse is
// at the root of the hang. Where all have one, the excuses close a circle.
#pragma once

#include <cubenoc/fabric.hpp>

#include "rtl/checks/flit_tracker.hpp"

namespace cubenoc {

struct Hang {
    std::string message;
    /// The instance at the root; empty for a circle.
    std::string root;
    /// The packet in each of these channels waits for the next, and the last for the first.
    std::vector<std::string> circle;
};

struct Suspects {
    /// Only flits count that have waited so long.
    Cycle waiting_cycles = 0;
    /// If other flits still move, a flit that only keeps losing to them is no root.
    bool all_stopped = true;
};

/// Nothing if the trackers' instances show no cause.
std::optional<Hang> diagnose(const Fabric& fabric, const std::deque<FlitTracker>& trackers,
                             const Journeys& journeys, Suspects suspects);

}  // namespace cubenoc
