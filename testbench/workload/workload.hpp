// From the keys traffic.* to a finite workload: a collective, a training step, a file or a burst.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/player.hpp>

#include <optional>
#include <string>
#include <vector>

#include "testbench/config/json.hpp"
#include "traffic/collectives/training.hpp"

namespace cubenoc {

/// A training step is a `collective` with `traffic.layers` set.
enum class TrafficKind : std::uint8_t { collective, synthetic, burst, file, flows, memory };

/// Resolves `traffic.kind`. Refuses keys that point to different kinds.
TrafficKind traffic_kind(const Config& config);

struct FiniteWorkload {
    /// The checked schedule with its mapping, sync and costs. Build the Fabric from plan.design().
    Plan plan;
    /// For people: "allreduce of 64 KiB on 16 ranks by ring".
    std::string description;
    /// No run is faster.
    Cycle bound_cycles = 0;
    /// For people: "the ports of core 3".
    std::string bound_by;
    /// For people: "any schedule", "these transfers on these routes".
    std::string bound_for;
    /// Sentences for the user, such as what `auto` picked.
    std::vector<std::string> notes;

    /// As in Generated.
    std::string bound_steps_by;
    std::optional<bool> optimal;
    std::optional<double> formula_cycles;
    /// What a real chip took, if the workload is a trace that says so.
    std::optional<Cycle> measured_cycles;
    /// Its format gives each virtual network a meaning, so it may well leave some of them idle.
    bool fixed_vnets = false;
    /// The multicasts that the routers copy, and those that the interfaces do.
    std::uint64_t tree_multicasts = 0;
    std::uint64_t copied_multicasts = 0;
    std::optional<TrainingStep> training;
    double clock_period_ns = 1;
};

/// A workload that is to run must also have room for its data.
enum class WorkloadUse : std::uint8_t { plan, run };

/// What a workload is given by its place among the others.
struct TrafficSetting {
    /// For the times and destinations that it draws.
    std::uint64_t seed = 1;
    /// Unset, synthetic traffic and bursts use all virtual networks in turn.
    std::optional<std::uint8_t> vnet;
    std::uint16_t stream = 0;
    /// No other workload shares the network.
    bool alone = true;
    RoomForTrees has_room = fit_the_slots;
};

/// That of a workload that is alone.
TrafficSetting lone_setting(const Config& config);

/// For a collective, a burst or a file. It reads all keys of the workload and resolves their
/// `auto`. It does not check for deadlock.
FiniteWorkload finite_workload(const Config& config, const Design& design, WorkloadUse use,
                               const TrafficSetting& setting);
inline FiniteWorkload finite_workload(const Config& config, const Design& design,
                                      WorkloadUse use = WorkloadUse::plan) {
    return finite_workload(config, design, use, lone_setting(config));
}

/// Adds to `result["collective"]` what is known before a run: description, name, algorithm, ranks,
/// bytes, transfers, steps, bound_steps, bound_steps_by, optimal, bound_cycles, bound_by,
/// bound_for, formula_cycles, measured_cycles, multicasts and notes. What does not apply is null.
void add_workload_fields(Json& result, const FiniteWorkload& workload);

/// Adds what follows from a run: `collective.algorithm_bandwidth` and `collective.bus_bandwidth`,
/// each with bytes_per_cycle and gb_per_s, and `training`, with step_cycles, compute_cycles,
/// gst_cycles, exposed_cycles and buckets. All are null unless the player has finished.
void add_timing_fields(Json& result, const FiniteWorkload& workload, const Player& player);

/// Whole lines for a person about the fields that only these two functions add: notes, bandwidth,
/// the formula's time, the training step.
std::string workload_summary(const Json& result);

}  // namespace cubenoc
