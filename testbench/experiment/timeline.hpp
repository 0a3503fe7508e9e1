// timeline.json: a run in the Trace Event format, which Perfetto opens. Its microseconds are
// cycles.
#pragma once

#include "testbench/experiment/tables.hpp"

namespace cubenoc {

struct Timeline {
    struct Span {
        std::string name;
        /// kNever for what has not happened.
        Cycle start = kNever;
        Cycle done = kNever;
    };

    /// Empty in a run whose result has no `workloads`.
    std::vector<Span> workloads;
    std::span<const Playing> playings;
    /// Of a run without a finite workload.
    std::optional<Window> measured;
    Cycle cycles = 0;
};

/// It has the workloads, the phases of a measurement, the steps, and each rank's transfers.
void write_timeline(const std::filesystem::path& folder, const Timeline& timeline);

}  // namespace cubenoc
