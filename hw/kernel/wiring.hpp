// The wires between the parts of the network. Every register between two parts is a delay on one.
#pragma once

#include <array>
#include <vector>

#include "hw/kernel/timing_wheel.hpp"
#include "hw/node/terminals.hpp"

namespace cubenoc {

/// What leaves one port.
struct PortWires {
    Wire flit;
    Wire credit;
};

/// Routers, interfaces or half-duplex links with the numbers from `first` up to, but without,
/// `end`.
struct PartRange {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    std::uint32_t size() const { return end - first; }
    bool holds(std::uint32_t part) const { return part - first < size(); }
};

/// The parts of one partition. A half-duplex link is in that of its end A.
struct PartitionParts {
    PartRange routers;
    PartRange interfaces;
    PartRange links;
};

/// The second half of a wire that leaves a partition. It has all of the wire's delay.
struct Crossing {
    std::uint32_t partition = 0;
    Wire onward;
};

struct Wiring {
    /// Divides the routers evenly, in the order of their numbers, into `partition_count`
    /// partitions.
    Wiring(const Topology& topology, const Terminals& terminals, unsigned partition_count);

    /// Leads the wires into `router` to a device in its place.
    void divert(RouterId router);

    /// By channel, by interface, and by half-duplex link and side.
    std::vector<PortWires> routers;
    std::vector<PortWires> interfaces;
    std::vector<std::array<Wire, 2>> half_duplex;
    std::vector<PartitionParts> partitions;
    std::vector<Crossing> crossings;
    unsigned longest_delay_cycles = 0;

private:
    void add_links(const Topology& topology, RouterId router);
    void add_interfaces(const Topology& topology, const std::vector<InterfaceSite>& sites);
    /// Makes a crossing of a wire from partition `from`, if it ends in another.
    void cut(Wire& wire, std::uint32_t from);
};

}  // namespace cubenoc
