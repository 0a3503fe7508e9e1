// The keys of synthetic traffic and bursts, read into what the generators take.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/pattern.hpp>

#include "testbench/workload/workloads.hpp"
#include "traffic/synthetic/burst.hpp"

namespace cubenoc {

struct Burst {
    /// It has one rank a core.
    Schedule schedule;
    unsigned longest_flits = 0;
    std::string description;
};

/// `traffic.packets` packets a core by `traffic.pattern`.
Burst burst_from(const Config& config, const Design& design, const TrafficSetting& setting);

/// Nothing unless `traffic.throttle` is set.
std::optional<ThrottleParameters> throttle_from(const Config& config, const Topology& topology);

/// The kind of source, at a load in flits a cycle that `key` has given.
InjectionParameters injection_from(const Config& config, std::string_view key, double load,
                                   double packet_flits);

/// The core of each rank, by `traffic.mapping` and `traffic.ranks`, for traffic without groups.
Mapping sending_cores(const Config& config, const Topology& topology);

/// The pattern, the load, the kind of source and the throttle.
SyntheticWorkload synthetic_workload(const Config& config, const Design& design,
                                     const TrafficSetting& setting);

}  // namespace cubenoc
