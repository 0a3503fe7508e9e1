// A sweep as a Slurm job array: each task runs the same command with its own --shard.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "testbench/cli/command.hpp"

namespace cubenoc {

struct SlurmJob {
    std::string id;
    /// Empty for the local one.
    std::string cluster;
};

/// Submits these `shards`, numbered from 1 to `count`.
SlurmJob submit_to_slurm(const Invocation& invocation, const std::set<std::size_t>& shards,
                         std::size_t count);

/// Returns once no task of `job` is queued or running. `stored` counts the finished points.
void wait_for_slurm(const SlurmJob& job, const std::function<std::size_t()>& stored,
                    std::size_t points);

}  // namespace cubenoc
