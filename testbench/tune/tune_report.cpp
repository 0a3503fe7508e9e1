#include "testbench/tune/tune_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "testbench/cli/summary.hpp"
#include "testbench/design/network_fields.hpp"
#include "testbench/report/rerun.hpp"

namespace cubenoc {
namespace {

double cycle_ratio(Cycle dividend, Cycle divisor) {
    return divisor == 0 ? 1 : static_cast<double>(dividend) / static_cast<double>(divisor);
}

/// Where each stage of the search left the best time: "burst 553, slots 417, packet 414".
std::string convergence_words(const Tuning& tuning) {
    std::vector<std::string> stages;
    const std::vector<Improvement>& history = tuning.history;
    for (std::size_t at = 0; at < history.size(); ++at) {
        if (at + 1 == history.size() || history[at + 1].stage != history[at].stage) {
            stages.push_back(fmt::format("{} {} (at {})", history[at].stage, history[at].cycles,
                                         history[at].evaluations));
        }
    }
    return fmt::to_string(fmt::join(stages, ", "));
}

}  // namespace

Json tune_result(const FiniteWorkload& workload, const std::string& method, const Tuning& tuning) {
    const auto if_run = [&](const auto& value) {
        return tuning.history.empty() ? Json() : Json(value);
    };
    Json result = envelope("tune");
    result["description"] = workload.description;
    result["network"] = network_fields(*workload.plan.design().topology);
    result["method"] = method;
    result["burst_cycles"] = if_run(tuning.burst_cycles);
    result["slots_cycles"] = tuning.slots_cycles ? Json(*tuning.slots_cycles) : Json();
    result["tuned_cycles"] = if_run(tuning.tuned_cycles);
    result["bound_cycles"] = workload.bound_cycles;
    result["bound_by"] = workload.bound_by;
    result["bound_for"] = workload.bound_for;
    result["bound_ratio"] = if_run(cycle_ratio(tuning.tuned_cycles, workload.bound_cycles));
    result["speedup"] = if_run(cycle_ratio(tuning.burst_cycles, tuning.tuned_cycles));
    result["found_by"] = tuning.history.empty() ? Json() : Json(tuning.history.back().stage);
    result["evaluations"] = tuning.evaluations;
    result["verified"] = nullptr;
    result["digest"] = nullptr;
    Json& history = result["history"] = Json::array();
    for (const Improvement& point : tuning.history) {
        history.push_back(
            {{"evaluations", point.evaluations}, {"cycles", point.cycles}, {"stage", point.stage}});
    }
    // The last point shows for how long nothing better turned up.
    if (!history.empty() && tuning.history.back().evaluations < tuning.evaluations) {
        Json last = history.back();
        last["evaluations"] = tuning.evaluations;
        history.push_back(last);
    }
    return result;
}

std::string tune_summary(const FiniteWorkload& workload, const Tuning& tuning,
                         const std::string& settings, const std::filesystem::path& out) {
    std::string text =
        tuning.tuned_cycles < tuning.burst_cycles
            ? fmt::format("Tuned to {} cycles, {:.2f} times as fast as without delays: {}.\n",
                          tuning.tuned_cycles,
                          cycle_ratio(tuning.burst_cycles, tuning.tuned_cycles),
                          workload.description)
            : fmt::format("No delays were found that beat {} cycles: {}.\n", tuning.burst_cycles,
                          workload.description);
    const auto line = [&](std::string_view label, const std::string& content) {
        text += summary_line(label, content);
    };
    line("Burst", fmt::format("{} cycles", tuning.burst_cycles));
    line("Tuned", fmt::format("{} cycles, {:.2f} times the bound", tuning.tuned_cycles,
                              cycle_ratio(tuning.tuned_cycles, workload.bound_cycles)));
    line("Bound", fmt::format("{} cycles for {}, set by {}", workload.bound_cycles,
                              workload.bound_for, workload.bound_by));
    line("Network", workload.plan.design().topology->graph().description);
    line("Settings", settings);
    line("Simulations", std::to_string(tuning.evaluations));
    line("Convergence", convergence_words(tuning));
    line("Replay", out.empty() ? "add --out DIR to keep the schedule"
                               : report::shell_command({"run", out / "replay.toml"}));
    return text;
}

std::string interruption_note(const Tuning& tuning, const std::filesystem::path& out) {
    const std::string best =
        tuning.history.empty() ? "no run had ended, so the schedule has no new delays"
                               : fmt::format("the best schedule so far takes {} cycles, against {}",
                                             tuning.tuned_cycles, tuning.burst_cycles);
    return fmt::format(
        "the search was stopped early: {}; {}. Repeat the command for a whole search", best,
        out.empty() ? "without --out it is not kept"
                    : "it is in " + (out / "schedule.json").string());
}

}  // namespace cubenoc
