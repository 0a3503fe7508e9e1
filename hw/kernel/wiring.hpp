// The wires between the parts of the network. Every register between two parts is a delay on one.
#pragma once

#include <array>
#include <vector>

#include "hw/kernel/timing_wheel.hpp"
#include "hw/node/sites.hpp"

namespace cubenoc {

/// What leaves one port.
struct PortWires {
    Wire flit;
    Wire credit;
};

struct Wiring {
    Wiring(const Topology& topology, const std::vector<InterfaceSite>& sites);

    /// Leads the wires into `router` to a device in its place.
    void divert(RouterId router);

    /// By channel, by interface, and by half-duplex link and side.
    std::vector<PortWires> routers;
    std::vector<PortWires> interfaces;
    std::vector<std::array<Wire, 2>> half_duplex;
    unsigned longest_delay_cycles = 0;
};

}  // namespace cubenoc
