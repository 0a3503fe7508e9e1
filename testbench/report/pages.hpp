// What the page shows for each kind of result, above the settings and fields that all pages list.
#pragma once

#include "testbench/report/stored_network.hpp"

namespace cubenoc::report {

/// From the fields `bound_for`, which older results lack, and `bound_by`, behind `prefix`.
inline std::string bound_words(const Json& result, const std::string& prefix) {
    const std::string holds_for = text_at(result, prefix + "bound_for");
    return (holds_for.empty() ? "" : "for " + holds_for + "; set by ") +
           text_at(result, prefix + "bound_by");
}

inline bool has_workloads(const Json& result) { return holds_object(result, "workloads"); }

/// The parts of the critical path of a run or a workload, in the order of kPartNames.
StackedBar critical_path_bar(std::string label, const Json& fields);
/// The critical path; nothing for a run without one.
Html cause_cards(const std::filesystem::path& folder, const Json& result);
/// Congestion trees, the stalls of routers, and the busiest links.
Html stall_cards(const Json& result, const StoredNetwork& network);
Html step_cards(const std::filesystem::path& folder, const Json& result);

/// For a result that has `workloads`.
Html workload_tiles(const Json& result);
Html workload_card(const Json& result);

/// Nothing for a run without a technology file.
Html power_tiles(const Json& result);
Html power_cards(const std::filesystem::path& folder, const Json& result,
                 const StoredNetwork& network);

/// Nothing for a run that passed its checks.
Html failure_card(const std::filesystem::path& folder, const Json& result);

/// The network, the workload and the fixed settings of a sweep or a tuning.
Html simulated_card(const Json& result, std::string_view title);

Html run_body(const std::filesystem::path& folder, const Json& result);
Html sweep_body(const Json& result);
Html tune_body(const std::filesystem::path& folder, const Json& result);

}  // namespace cubenoc::report
