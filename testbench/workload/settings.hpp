// The keys that collectives and files have in common: size, mapping, sync and costs.
#pragma once

#include <cubenoc/config.hpp>

#include "testbench/workload/workload.hpp"
#include "traffic/collectives/job.hpp"

namespace cubenoc {

/// `traffic.bytes`, which must be whole elements.
std::uint64_t bytes_from(const Config& config);

/// `traffic.mapping`, if it lists cores; else empty.
Mapping listed_mapping(const Config& config, const Topology& topology);
/// The same key if it names an order; nothing for `auto` or a list.
std::optional<Placement> placement_from(const Config& config);
void resolve_placement(const Config& config, Placement placement);

/// `traffic.ranks`, resolved. Its `auto` is the length of `listed` or, if that is empty, `usual`.
std::uint32_t ranks_from(const Config& config, const Topology& topology, const Mapping& listed,
                         std::uint32_t usual);

/// `traffic.sync`; nothing for `auto`.
std::optional<Sync> sync_from(const Config& config);
void resolve_sync(const Config& config, Sync sync);

/// The costs that the user has set, and else those of `recorded`.
Costs costs_from(const Config& config, bool reduces, Costs recorded = {});

bool reduces(CollectiveKind kind);

/// "64 KiB", "1000 B".
std::string size_words(std::uint64_t bytes);

/// Sets what the job may do with trees. The configuration outlives it.
void allow_trees(const Config& config, const Design& design, const TrafficSetting& setting,
                 CollectiveJob& job);

}  // namespace cubenoc
