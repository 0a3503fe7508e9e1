// The controllers of the memories that a run's workloads use.
#pragma once

#include <map>

#include "testbench/experiment/stall_times.hpp"
#include "testbench/workload/workloads.hpp"

namespace cubenoc {

class MemoryControllers {
public:
    /// With `recorded`, it keeps the cycles in which a controller refused a flit.
    MemoryControllers(const Workloads& workloads, bool recorded);

    bool empty() const { return by_memory_.empty(); }
    std::span<MemoryController> of(const Memory& memory) { return by_memory_.at(memory.name); }

    /// Stalls the cores as `cores` does, which may be empty, and each controller while its queue is
    /// full. This object must outlive the result.
    SinkStall stalls(SinkStall cores);
    const StallTimes& refusals() const { return refusals_; }
    /// The longest that a controller stays full while nothing else moves.
    Cycle patience_cycles() const { return patience_cycles_; }

private:
    std::uint32_t cores_;
    std::map<std::string, std::vector<MemoryController>> by_memory_;
    /// By the controller's number; null in a memory that no workload uses.
    std::vector<const MemoryController*> by_number_;
    Cycle patience_cycles_ = 0;
    bool recorded_;
    StallTimes refusals_;
};

}  // namespace cubenoc
