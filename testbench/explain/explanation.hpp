// Why the finite workloads of a run ended when they did. The run's critical path is that of the
// workload that ended last, behind those of the workloads that it waited for.
#pragma once

#include "testbench/experiment/finite_driver.hpp"
#include "testbench/explain/critical_path.hpp"

namespace cubenoc {

class Explanation {
public:
    /// The drivers have all ended. They and the bench must outlive it.
    Explanation(const Bench& bench, std::span<const std::unique_ptr<FiniteDriver>> drivers);

    /// `critical_path`, of the run and of each finite workload.
    void add_fields(Json& result);
    /// critical_path.csv.
    void write_table(const std::filesystem::path& folder);

private:
    const Bench& bench_;
    std::span<const std::unique_ptr<FiniteDriver>> drivers_;
    /// Those on the run's path, in the order of time. The first may have started late.
    std::vector<const FiniteDriver*> path_;
    CriticalPaths paths_;
};

}  // namespace cubenoc
