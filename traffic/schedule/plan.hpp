// What a Plan holds, for the player, the tuner and the deadlock check.
#pragma once

#include <cubenoc/player.hpp>

#include "hw/analysis/deadlock.hpp"
#include "hw/analysis/paths.hpp"
#include "traffic/schedule/data_flow.hpp"
#include "traffic/schedule/plan_checks.hpp"
#include "traffic/schedule/step_model.hpp"

#include <mutex>

namespace cubenoc {

struct Plan::Parts {
    Schedule schedule;
    Design design;
    Mapping mapping;
    DataFlow flow;
    Resources resources;
    Lists steps;
    std::vector<std::uint64_t> bytes;
    std::vector<TransferId> order;

    /// With source routes, transfer t has hops first_hop[t] up to first_hop[t + 1]; else empty.
    std::vector<std::uint32_t> first_hop;
    std::vector<Hop> hops;
    /// Views of `hops`, grouped as the schedule's `sync` keeps them apart.
    std::vector<SourceRoute> routes;

    /// By transfer, its tree in `design`. Empty if no transfer has one.
    std::vector<TreeId> trees;
    TreeId tree(TransferId transfer) const { return trees.empty() ? kNoTree : trees[transfer]; }

    /// For each node, those that it waits for. Few callers ask, so it is built on first use.
    mutable Lists leaders;
    mutable std::once_flag leaders_built;
};

/// The moves of the transfer's first destination, and so each chunk of its message once.
std::span<const ChunkMove> sent_moves(const Plan::Parts& plan, TransferId transfer);

/// Adds the schedule's trees to the design, and then one for each multicast that finds a free slot.
void lay_trees(Plan::Parts& plan);

/// Fills in the hops and routes, and makes room for them in the design.
void lay_source_routes(Plan::Parts& plan);

/// The schedule's own draws for a transfer, or else those that `seed` gives. On an ordered virtual
/// network they are those of its two cores.
Draws routing_draws(const Plan& plan, TransferId transfer, std::uint64_t seed);

}  // namespace cubenoc
