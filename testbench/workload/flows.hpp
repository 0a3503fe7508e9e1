// Steady flows between pairs of cores, as an application's graph gives them in a CSV file.
#pragma once

#include "testbench/workload/workloads.hpp"
#include "traffic/formats/text.hpp"

namespace cubenoc {

inline constexpr std::size_t kMaxFlows = 1U << 20U;

/// One row of the file. Its ends are ranks.
struct Flow {
    Rank src{};
    Rank dst{};
    /// In flits a cycle.
    double load = 0;
    unsigned packet_flits = 0;
};

/// `packet_flits` serves the rows that give none. `file` is for messages.
std::vector<Flow> read_flows(std::string_view text, const std::string& file, std::uint32_t ranks,
                             unsigned packet_flits, const WarningSink& warn = drop_warning);

/// From `traffic.flows`, with the mapping, the kind of source and the throttle.
SyntheticWorkload flows_workload(const Config& config, const Design& design,
                                 const TrafficSetting& setting);

}  // namespace cubenoc
