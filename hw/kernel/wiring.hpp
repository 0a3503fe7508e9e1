// The wires between the parts of the network. Every register between two parts is a delay on one.
// So are a router's output registers, and those before its credit counters.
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

/// Parts of one kind, with the numbers from `first` up to, but without, `end`.
struct PartRange {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    std::uint32_t size() const { return end - first; }
    bool holds(std::uint32_t part) const { return part - first < size(); }
};

/// The parts of one partition. A half-duplex link is in that of its end A, and a link's queue in
/// that of the router beside it.
struct PartitionParts {
    PartRange routers;
    PartRange interfaces;
    PartRange links;
    PartRange queues;
};

/// A router's port whose link has queues has two of them beside it: a near end for the flits that
/// leave the router, and then a far end for those that come.
struct QueueWires {
    PortId port;
    /// The flit that passes goes on, and its credit goes back.
    PortWires wires;
};

/// The second half of a wire that leaves a partition. It has all of the wire's delay.
struct Crossing {
    std::uint32_t partition = 0;
    Wire onward;
};

struct Wiring {
    /// Divides the routers evenly, in the order of their numbers, into `partition_count`
    /// partitions.
    Wiring(const Design& design, const Terminals& terminals, unsigned partition_count);

    /// Leads the wires into `router` to a device in its place.
    void divert(RouterId router);

    /// By channel, by interface, by half-duplex link and side, and by link queue.
    std::vector<PortWires> routers;
    std::vector<PortWires> interfaces;
    std::vector<std::array<Wire, 2>> half_duplex;
    std::vector<QueueWires> queues;
    std::vector<PartitionParts> partitions;
    std::vector<Crossing> crossings;
    unsigned longest_delay_cycles = 0;

private:
    PortWires to_router(PortId port, unsigned flit_cycles, unsigned credit_cycles) const;
    void add_links(const Topology& topology, RouterId router);
    void add_queues(const Design& design, RouterId router);
    /// Puts the queues, which all exist by now, between their routers and the wires.
    void join_queues(const Topology& topology);
    void add_interfaces(const Topology& topology, const std::vector<InterfaceSite>& sites);
    /// Makes a crossing of a wire from partition `from`, if it ends in another.
    void cut(Wire& wire, std::uint32_t from);

    /// From a credit on a router's pins until the router can spend it.
    unsigned credit_cycles_;
};

}  // namespace cubenoc
