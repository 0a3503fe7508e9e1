// The controllers of the memories that a run's workloads use.
#pragma once

#include <map>

#include "testbench/workload/workloads.hpp"

namespace cubenoc {

class MemoryControllers {
public:
    explicit MemoryControllers(const Workloads& workloads);

    bool empty() const { return by_memory_.empty(); }
    std::span<MemoryController> of(const Memory& memory) { return by_memory_.at(memory.name); }

    /// Stalls the cores as `cores` does, which may be empty, and each controller while its queue is
    /// full. This object must outlive the result.
    SinkStall stalls(SinkStall cores) const;
    /// The longest that a controller stays full while nothing else moves.
    Cycle patience_cycles() const { return patience_cycles_; }

private:
    std::uint32_t cores_;
    std::map<std::string, std::vector<MemoryController>> by_memory_;
    /// By the controller's number; null in a memory that no workload uses.
    std::vector<const MemoryController*> by_number_;
    Cycle patience_cycles_ = 0;
};

}  // namespace cubenoc
