#include "testbench/experiment/experiment.hpp"

#include <cubenoc/network.hpp>
#include <cubenoc/registry.hpp>

#include <nlohmann/json.hpp>

#include "hw/systemc/structural_run.hpp"
#include "testbench/config/key.hpp"
#include "testbench/design/design.hpp"
#include "testbench/design/nanoseconds.hpp"
#include "testbench/experiment/finite_driver.hpp"
#include "testbench/experiment/synthetic_driver.hpp"
#include "testbench/experiment/synthetic_keys.hpp"
#include "testbench/experiment/tables.hpp"
#include "testbench/sweep/workers.hpp"
#include "traffic/formats/recorder.hpp"

namespace cubenoc {
namespace {

const Keys kRunKeys{
    {.name = "run.max_cycles",
     .fallback = "none",
     .low = 1,
     .high = 1e15,
     .unit = "cycles",
     .words = {"none"},
     .help = "A run that is not complete by this cycle ends with the status timeout."},
    {.name = "run.sink_stall",
     .type = KeyType::kReal,
     .fallback = "0",
     .high = 0.99,
     .help = "The chance that a core refuses a virtual network's flits in a cycle."},
    {.name = "run.structural",
     .type = KeyType::kBoolean,
     .fallback = "false",
     .help = "Simulate a network of SystemC modules joined by signals, in place of the fast "
             "kernel. The result is the same."},
};

/// All that the keys say. One of `synthetic` and `played` is set.
struct Experiment {
    Design design;
    std::optional<SyntheticWorkload> synthetic;
    std::optional<PlayedWorkload> played;
    Cycle max_cycles = kNever;
    double sink_stall = 0;
    std::uint64_t seed = 1;
    bool structural = false;
    RunExtensions extensions;
};

void read_run_keys(const Config& config, Experiment& experiment) {
    if (!config.is("run.max_cycles", "none")) {
        experiment.max_cycles = config.integer("run.max_cycles");
    }
    experiment.sink_stall = config.real("run.sink_stall");
    experiment.seed = config.integer("seed");
    experiment.structural = config.boolean("run.structural");
    if (experiment.structural) {
        try {
            require_structural_run(experiment.design);
        } catch (const InvalidInput& error) {
            config.refuse("run.structural", error.what());
        }
    }
    clock_period_ns(config);
}

Experiment read_experiment(const Config& config, const RunOptions& options) {
    Experiment experiment{.design = design_from(config)};
    read_run_keys(config, experiment);
    if (traffic_kind(config) == TrafficKind::synthetic) {
        experiment.synthetic = synthetic_workload(config, experiment.design);
        require_deadlock_free(config, experiment.design,
                              demand_of(experiment.synthetic->traffic.pattern));
    } else {
        experiment.played = {finite_workload(config, experiment.design, WorkloadUse::run),
                             throttle_from(config, *experiment.design.topology), experiment.seed};
        const Plan& plan = experiment.played->workload.plan;
        experiment.design = plan.design();
        require_deadlock_free(config, plan);
    }
    experiment.extensions = run_extensions(config, experiment.design, options);
    return experiment;
}

/// The files that are written while the run goes.
class Logs {
public:
    Logs(Fabric& fabric, const RunOptions& options, Window measured) : fabric_(fabric) {
        if (options.out && options.flits) {
            fabric.attach(flits_.emplace(*options.out, measured));
        }
        if (options.out && options.record) {
            trace_.emplace(*options.out / "trace.csv");
            fabric.attach(recorder_.emplace(
                fabric.design(), [this](std::string_view text) { trace_->write(text); }));
        }
    }
    ~Logs() {
        if (flits_) {
            fabric_.detach(*flits_);
        }
        if (recorder_) {
            fabric_.detach(*recorder_);
        }
    }
    Logs(const Logs&) = delete;
    Logs& operator=(const Logs&) = delete;

    /// `workload_end` is the cycle in which a finite workload was complete.
    void commit(std::optional<Cycle> workload_end) {
        if (recorder_ && workload_end) {
            recorder_->end_at(*workload_end);
        }
        if (flits_) {
            flits_->commit();
        }
        if (trace_) {
            trace_->commit();
        }
    }

private:
    Fabric& fabric_;
    std::optional<FlitTable> flits_;
    std::optional<AtomicFile> trace_;
    std::optional<Recorder> recorder_;
};

/// A sink stalls for this long with a chance of less than e^-40.
Cycle sink_patience(double stall_chance) { return static_cast<Cycle>(40 / (1 - stall_chance)); }

std::unique_ptr<Driver> make_driver(const Experiment& experiment, const Bench& bench) {
    if (experiment.synthetic) {
        return std::make_unique<SyntheticDriver>(bench, *experiment.synthetic);
    }
    return std::make_unique<FiniteDriver>(bench, experiment.played.value());
}

Json run_monitored(const Experiment& experiment, const RunOptions& options, Fabric& fabric,
                   const std::function<void()>& simulate) {
    for (const auto& extension : experiment.extensions) {
        extension->before(fabric);
    }
    if (experiment.sink_stall > 0) {
        fabric.stall_sinks(random_sink_stalls(experiment.sink_stall, experiment.seed));
    }
    Monitor monitor(fabric, sink_patience(experiment.sink_stall));
    Logs logs(fabric, options, experiment.synthetic ? experiment.synthetic->measured : Window{});
    const auto driver = make_driver(experiment, {fabric, monitor, options, experiment.max_cycles});
    if (options.prepare) {
        options.prepare(fabric);
    }
    try {
        simulate();
    } catch (const RunFailure& failure) {
        monitor.fail({status_of({{"status", failure.status()}}), failure.what()});
    } catch (const ProtocolError& error) {
        monitor.fail({Status::kProtocolError, error.what()});
    }
    Json result = driver->finish();
    for (const auto& extension : experiment.extensions) {
        extension->after(fabric, result);
    }
    if (options.out && status_of(result) != Status::kInterrupted) {
        const bool complete = experiment.played && status_of(result) == Status::kOk;
        logs.commit(complete ? std::optional(result["cycles"].get<Cycle>()) : std::nullopt);
        driver->write_files(*options.out);
        write_monitor_tables(*options.out, *experiment.design.topology, monitor);
    }
    return result;
}

Json run_fast(const Experiment& experiment, const RunOptions& options) {
    if (options.plain) {
        Fabric fabric(experiment.design);
        return run_monitored(experiment, options, fabric, [&] { fabric.run(); });
    }
    // Results are in cycles, so any period will do.
    Network network("network", experiment.design, sc_core::sc_time(1, sc_core::SC_NS));
    return run_monitored(experiment, options, network.fabric(), [&] { network.run(); });
}

Json run_structural(const Experiment& experiment, const RunOptions& options) {
    const auto run_here = [&] {
        Json result;
        with_structural_network(experiment.design, [&](Fabric& fabric, const auto& run) {
            result = run_monitored(experiment, options, fabric, run);
        });
        return result;
    };
    return options.plain ? run_in_child_process(run_here) : run_here();
}

}  // namespace

RunExtensions run_extensions(const Config& config, const Design& design,
                             const RunOptions& options) {
    RunExtensions extensions;
    for (const std::string& name : Registry<RunExtensionFactory>::names()) {
        if (auto made = Registry<RunExtensionFactory>::get(name).create(config, design, options)) {
            extensions.push_back(std::move(made));
        }
    }
    return extensions;
}

Json run_experiment(const Config& config, const RunOptions& options) {
    const Experiment experiment = read_experiment(config, options);
    if (options.configured) {
        options.configured(experiment.design);
    }
    Json result = (experiment.structural ? run_structural : run_fast)(experiment, options);
    add_nanoseconds(result, config);
    result["config"] = config_json(config);
    result["inputs"] = inputs_json(config);
    return result;
}

void check_run_keys(const Config& config, const Design& design) {
    Experiment experiment{.design = design};
    read_run_keys(config, experiment);
    if (traffic_kind(config) == TrafficKind::synthetic) {
        synthetic_workload(config, design);
    } else {
        throttle_from(config, *design.topology);
    }
}

}  // namespace cubenoc
