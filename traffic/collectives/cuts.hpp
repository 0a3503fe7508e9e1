// The narrow places of a network: a core's ports, a node's links, a bisection, a die's links.
// Whatever its route, data that must leave or enter such a region takes its size over the region's
// capacity.
#pragma once

#include <cubenoc/schedule.hpp>

#include <functional>
#include <string>
#include <vector>

#include "traffic/collectives/bound.hpp"

namespace cubenoc {

/// Divides the cores into regions, and adds up the bytes that cross each one's border.
class Cut {
public:
    struct Region {
        /// Flits a cycle; 0 for a region that nothing can cross into.
        double out_capacity = 0;
        double in_capacity = 0;
        /// The part of each that both directions share, on half-duplex links.
        double shared_capacity = 0;
        double out_bytes = 0;
        double in_bytes = 0;
    };

    std::function<std::uint32_t(CoreId)> region_of;
    std::function<std::string(std::uint32_t region)> name;
    std::vector<Region> regions;
    /// For people: all borders together. Empty where their sum says nothing new.
    std::string name_of_all;
    /// The least that crosses all borders together.
    double crossing_bytes = 0;

    void add_flow(CoreId from, CoreId to, double bytes);
    /// On a tree, the data enters each region once, however many of the cores lie in it.
    void add_multicast(CoreId from, const Mapping& to, double bytes);
    /// Adds the least that any schedule of the collective sends across.
    void add_collective(const Collective& collective, const Mapping& mapping);
    Bound bound(unsigned flit_bytes) const;
};

/// Each router by itself.
Cut around_routers(const Topology& topology);

/// `mapping` guides the search on a network without a regular shape. The topology outlives the
/// result.
std::vector<Cut> cuts_of(const Topology& topology, const Mapping& mapping);

}  // namespace cubenoc
