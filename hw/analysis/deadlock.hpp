// Whether packets can wait for each other in a circle. A channel depends on another when a packet
// can hold the first and ask for the second; without a cycle of dependencies there is no deadlock.
#pragma once

#include "hw/analysis/paths.hpp"

#include <span>
#include <string>
#include <vector>

namespace cubenoc {

/// Some VCs of the link that leaves by `port`, numbered within one virtual network.
struct ChannelVcs {
    PortId port;
    VcMask vcs = 0;
};

struct DeadlockVerdict {
    bool deadlock_free = false;
    /// For people: the proof in a sentence, or what is wrong.
    std::string reason;
    /// Each depends on the next, and the last on the first. Empty if there is no cycle, if the
    /// routing loses packets, or if the network is too large to decide.
    std::vector<ChannelVcs> cycle;
};

/// "5 (1,1) -> 6 (2,1) VC 0"
std::string name(const Topology& topology, const ChannelVcs& channel);

/// Of the routing functions. If one declares a deadlock proof, the dependency graph is built only
/// up to `graph_journeys` combinations of source, destination and intermediate router. Larger
/// networks follow from the proof, in linear time.
DeadlockVerdict check_deadlock(const Design& design, std::uint64_t graph_journeys = 1U << 13U);

/// A user's table needs only the routes that are in use. So if `whole`, the verdict on all routes,
/// is that packets get lost, this gives the verdict on the routes of the demand; otherwise `whole`.
/// Throws MissingRoute if the table lacks one of those.
DeadlockVerdict narrow_to_demand(DeadlockVerdict whole, const Design& design,
                                 const std::function<Demand()>& demand);

/// The same as `check_deadlock` from the whole dependency graph, for which it follows every packet
/// that can exist.
DeadlockVerdict check_dependency_graph(const Design& design);

struct SourceRoute {
    RouterId from{};
    std::span<Hop> hops;
    /// Routes of different groups are never under way together, as the steps between barriers.
    std::uint32_t group = 0;
};

/// Sets the classes of the hops so that no group has a cycle. Returns the
/// number of classes used. If it finds no way within `max_classes`, it uses that many, and
/// `check_deadlock` shows a cycle that remains.
unsigned assign_classes(const Topology& topology, std::span<const SourceRoute> routes,
                        unsigned max_classes = kMaxVcs);

/// Of source routes, with their classes as they stand and RouterParameters::route_classes.
DeadlockVerdict check_deadlock(const Design& design, std::span<const SourceRoute> routes);

}  // namespace cubenoc
