// The wait-for graph of the VCs that are blocked. Those that wait only for each other form a knot
// in that graph, and are deadlocked.
#pragma once

#include <cubenoc/fabric.hpp>

#include "hw/analysis/deadlock.hpp"

namespace cubenoc {

enum class BlockedOutputs : std::uint8_t { kAll, kSome };

/// The largest subset of `waiting` in which all, or some, of the outputs that each member may take
/// are blocked by members. If all are, and no credit is on its way to them, they will never move.
std::vector<WaitingVc> deadlocked_vcs(const Design& design, std::vector<WaitingVc> waiting,
                                      BlockedOutputs required = BlockedOutputs::kAll);

/// Those of `waiting` that are also in `earlier`.
std::vector<WaitingVc> still_waiting(const Design& design, std::vector<WaitingVc> waiting,
                                     const std::vector<WaitingVc>& earlier);

/// One cycle among deadlocked VCs, of which there must be some: each channel's packet waits for the
/// next.
std::vector<ChannelVcs> cycle_in(const Design& design, const std::vector<WaitingVc>& deadlocked);

/// The channel that feeds an input VC, as the deadlock check names it.
std::string channel_name(const Design& design, const WaitingVc& waiting);

}  // namespace cubenoc
