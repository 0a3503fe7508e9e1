// A schedule on a topology: its ranks on cores, and its paths on links.
#pragma once

#include <cubenoc/schedule.hpp>

namespace cubenoc {

/// What is wrong with a mapping, as a sentence without its subject. Empty if nothing is.
std::string mapping_fault(const Topology& topology, const Mapping& mapping);

/// The ranks that a schedule may have. Plain transfers may name the memories, as the ranks behind
/// those of all cores.
std::uint32_t most_ranks(const Schedule& schedule, const Topology& topology);

/// Ranks, ports and paths exist on this topology.
void check_placement(const Schedule& schedule, const Topology& topology, const Mapping& mapping);

/// The ports of `from` that lead to `to`; Waypoint::lane counts them from the lowest.
PortMask links_between(const Topology& topology, RouterId from, RouterId to);
unsigned lane_port(PortMask links, unsigned lane);

}  // namespace cubenoc
