// All workloads of a run, as the keys describe them, and the hardware that they share.
#pragma once

#include <variant>

#include "hw/analysis/deadlock.hpp"
#include "testbench/design/memories.hpp"
#include "testbench/workload/workload.hpp"
#include "traffic/memory/requests.hpp"
#include "traffic/synthetic/sources.hpp"

namespace cubenoc {

/// What an open-ended workload asks of the network, whether or not it can be carried.
struct OfferedLoad {
    /// In flits a cycle, as a mean over the cores that send.
    double load = 0;
    /// At a load of 1.
    Demand demand;
};

struct PlayedWorkload {
    FiniteWorkload finite;
    std::optional<ThrottleParameters> throttle;
};

/// By a pattern, or as steady flows.
struct SyntheticWorkload {
    SyntheticTraffic traffic;
    OfferedLoad offered;
    std::string description;
};

struct MemoryWorkload {
    Memory memory;
    ControllerParameters controller;
    MemoryTraffic traffic;
    /// Unset for a finite workload, whose sources each have one batch of requests.
    std::optional<OfferedLoad> offered;
    std::string description;
};

struct Workload {
    /// "traffic" for [traffic].
    std::string name;
    std::variant<PlayedWorkload, SyntheticWorkload, MemoryWorkload> traffic;
    /// Places in the list of workloads.
    std::vector<std::size_t> after;
    Cycle not_before_cycle = 0;
    std::uint32_t repeat = 1;
    /// Its messages have this stream or, in a trace with streams of its own, one from this on.
    std::uint16_t stream = 0;

    /// Null for a finite workload.
    const OfferedLoad* offered() const;
    /// Null for one that plays no schedule.
    const Plan* plan() const;
    const std::string& description() const;
    /// Bit n is set if it sends on virtual network n.
    unsigned vnets(const Design& design) const;
};

struct Workloads {
    /// With room for the packets, virtual networks and source routes of all.
    Design design;
    /// In the order of their tables.
    std::vector<Workload> list;
    /// Places in the list, each behind those that it waits for.
    std::vector<std::size_t> order;
    /// The place of each stream's workload.
    std::vector<std::uint8_t> of_stream;
    /// There is only [traffic], with a pattern or a schedule that runs once from cycle 0. The
    /// result then has no `workloads`.
    bool simple = true;

    bool any_finite() const;
    /// Whether the second waits for the first, directly or through others.
    bool precedes(std::size_t first, std::size_t second) const;
};

/// Reads the keys of the hardware and of all workloads. It does not check for deadlock.
Workloads workloads_from(const Config& config, WorkloadUse use);

/// A verdict, and the design whose VCs it is about.
struct JointVerdict {
    Design design;
    DeadlockVerdict verdict;
};
/// The first objection to running the workloads together or, if there is none, a proof.
JointVerdict check_deadlock(const Workloads& workloads, std::uint64_t graph_journeys = 1U << 13U);

}  // namespace cubenoc
