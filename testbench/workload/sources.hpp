// The origins of finite workloads. Each leaves the bound to `finite_workload`.
#pragma once

#include "testbench/workload/workload.hpp"

namespace cubenoc {

/// A generated collective, or a training step.
/// It is built for the routing function of the setting's virtual network, but its transfers are not
/// moved there.
FiniteWorkload collective_workload(const Config& config, const Design& design, WorkloadUse use,
                                   const TrafficSetting& setting);

/// With which the collective could run in the routers. None if its algorithm would not use them.
std::vector<Tree> fewest_trees(const Config& config, const Design& design);

FiniteWorkload file_workload(const Config& config, const Design& design, WorkloadUse use,
                             const TrafficSetting& setting);

/// Unless the user has set their number, the network gets the virtual networks that a file uses.
Design with_vnets_for(const Config& config, Design design, const Schedule& schedule);

/// The first collective of the largest group, if all are of one kind and no groups overlap; else
/// null.
const Collective* common_collective(const Schedule& schedule);
/// Collectives that begin with the same rank count as one group's, back to back.
std::uint32_t group_count(const Schedule& schedule);

/// "on 16 ranks", "in 3 groups of 2 to 4 ranks". The schedule has a common collective.
std::string group_words(const Schedule& schedule);
/// "allreduce of 64 KiB on 16 ranks", "barrier in 4 groups of 4 ranks".
std::string collective_words(const Schedule& schedule);

}  // namespace cubenoc
