#include "testbench/synth/replay.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hw/base/require.hpp"
#include "testbench/cli/progress.hpp"
#include "testbench/config/state.hpp"
#include "testbench/experiment/experiment.hpp"
#include "testbench/workload/workloads.hpp"

namespace cubenoc {
namespace {

/// Two keys of [traffic] also shape the hardware.
bool names_a_workload(const Config& config) {
    return std::ranges::any_of(config.state().keys(), [&](const Key* key) {
        return (key->name.starts_with("traffic.") || key->name.starts_with("workload.")) &&
               key->name != "traffic.packet_flits" && key->name != "traffic.vnet" &&
               config.state().setting(key->name) != nullptr;
    });
}

/// The payloads are test patterns, and `auto` picks no source routes that the export would lack.
Config replayed_config(const Config& config, const Design& design) {
    Config replayed = config;
    forget_settings(replayed, [](const std::string& key) {
        return key.starts_with("run.") && key != "run.force";
    });
    replayed.set("run.data=false");
    const std::set<std::string> tables = replayed.state().tables();
    const auto workload = tables.lower_bound("workload.");
    const std::string key = (workload == tables.end() ? "traffic" : *workload) + ".source_routes";
    if (design.router.route_hops == 0 && design.router.trees == 0 && !config.is_set(key)) {
        replayed.set(key, "false");
    }
    return replayed;
}

/// The keys that the run has read have had an effect on the export.
void note_effects(const Config& config, const Config& replayed) {
    Config::State& state = config.state();
    for (const std::string& key : replayed.state().used) {
        if (!key.starts_with("run.") && !key.starts_with("clock.") &&
            (state.setting(key) != nullptr || replayed.state().setting(key) == nullptr)) {
            state.used.insert(key);
        }
    }
    state.resolved.merge(replayed.state().resolved);
    state.input_hashes.merge(replayed.state().input_hashes);
    state.warnings = replayed.state().warnings;
}

}  // namespace

std::optional<std::string> record_workloads(const Config& config, const Design& design,
                                            Stimulus& stimulus) {
    if (!names_a_workload(config)) {
        return std::nullopt;
    }
    const Config replayed = replayed_config(config, design);
    try {
        const Workloads workloads = workloads_from(Config(replayed), WorkloadUse::plan);
        if (!workloads.any_finite()) {
            return std::nullopt;
        }
        const Json result =
            run_experiment(replayed, {.model_only = true,
                                      .plain = true,
                                      .interrupted = interrupted,
                                      .prepare = [&](Fabric& fabric) { stimulus.record(fabric); }});
        if (exit_status(status_of(result)) != 0) {
            refuse("on the model, {}", result["error"]["message"].get<std::string>());
        }
        stimulus.finish();
        note_effects(config, replayed);
        return workloads.list.size() == 1 ? workloads.list.front().description()
                                          : fmt::format("{} workloads", workloads.list.size());
    } catch (const InvalidInput& error) {
        config.warn(fmt::format("the export has no replay of the workload: {}", error.what()));
        return std::nullopt;
    }
}

}  // namespace cubenoc
