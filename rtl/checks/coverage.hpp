// Functional coverage: which of the events that a design allows have shown at the routers' pins.
#pragma once

#include <set>

#include "rtl/own/instance_ports.hpp"

namespace cubenoc {

struct PortCoverage {
    /// The input ports from which a packet has left by this port.
    std::set<unsigned> turns;
    /// The VCs on which flits have left, those whose input buffer was full, and those whose output
    /// had no credit. With valid/ready, the last two are the VCs that were not ready.
    VcMask used = 0;
    VcMask full = 0;
    VcMask blocked = 0;
    /// A flit waited for this output while a flit of another input port took it.
    bool contended = false;
};

/// The points of each kind, by their names: {"turns", {"router 5 (1,1), port 0 to port 2"}}.
using CoveragePoints = std::map<std::string, std::set<std::string>>;

/// `coverage` has an entry for each of the instance's ports.
void add_points(CoveragePoints& points, const InstancePorts& instance,
                std::span<const PortCoverage> coverage);

/// All that packets between cores can reach in those instances under the design's routing.
CoveragePoints possible_points(const Design& design, std::span<const InstancePorts> instances,
                               bool to_self);

}  // namespace cubenoc
