// One run from configuration to result: builds the network and the workloads, simulates under the
// monitors, and writes the run's tables.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/fabric.hpp>

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "testbench/experiment/stall_times.hpp"
#include "testbench/monitors/latency.hpp"

namespace cubenoc {

struct RunOptions {
    /// An existing folder for steps.csv, transfers.csv, links.csv and the other tables. The caller
    /// adds result.json and config.toml, and then calls `write_report`.
    std::optional<std::filesystem::path> out;
    /// Into `out`: flits.csv; flows.csv; hops.csv; trace.csv, which replays the run; timeline.json,
    /// for Perfetto.
    bool flits = false;
    bool flows = false;
    bool hops = false;
    bool record = false;
    bool timeline = false;
    /// For the co-simulation extension: write waveforms; be a run of `cubenoc verify`; test the
    /// reset before the workloads start.
    bool wave = false;
    bool verifying = false;
    bool tests_reset = false;
    /// Leaves out all extensions, the AXI bridges and the energy.
    bool model_only = false;
    /// Leaves this process's SystemC kernel alone, so that the process can make many runs. A
    /// structural network then runs in a forked process.
    bool plain = false;
    /// For a run that shares the processors with others: it takes no more, whatever `run.threads`
    /// is.
    unsigned most_threads = kMaxThreads;
    /// Called once all keys are read and valid, before anything is simulated or written: the place
    /// to warn of unused keys and to claim `out`.
    std::function<void(const Design&)> configured;
    /// Called now and then with the share of the work that is done.
    std::function<void(double share, Cycle now)> progress;
    /// Polled as often. True ends the run with the status "interrupted".
    std::function<bool()> interrupted;
    /// Called before the first cycle. Tests plant faults here, through Datapath::tamper.
    std::function<void(Fabric&)> prepare;
};

/// The whole result object. A failed check is its `status` and `error.message`; bad input throws
/// InvalidInput. Values of `auto` are resolved in `config`.
nlohmann::ordered_json run_experiment(const Config& config, const RunOptions& options = {});

/// The keys run.* and `seed`.
struct RunSettings {
    Cycle max_cycles = kNever;
    double sink_stall = 0;
    std::uint64_t seed = 1;
    unsigned threads = 1;
    bool structural = false;
    bool data = true;
    /// Of open-ended workloads. It has no end where finite workloads set that.
    Window measured;
    StallTimes stalls;
};

/// A sink stalls for this long with a chance of less than e^-40.
inline Cycle sink_patience(double stall_chance) {
    return static_cast<Cycle>(40 / (1 - stall_chance));
}

struct BridgeOptions;
struct Workloads;
RunSettings run_settings(const Config& config, const Workloads& workloads);

/// Thrown from inside a cycle, it ends the run with this status: "mismatch", "assertion" ...
/// ProtocolError does the same for "protocol_error".
class RunFailure : public std::runtime_error {
public:
    RunFailure(std::string status, const std::string& message)
        : std::runtime_error(message), status_(std::move(status)) {}
    const std::string& status() const { return status_; }

private:
    std::string status_;
};

/// Takes part in one run. The fabric is not stepped after it is gone, but may be destroyed later.
class RunExtension {
public:
    virtual ~RunExtension() = default;
    /// Before any observer is attached; it may replace routers or the whole datapath. A
    /// ProtocolError fails the run.
    virtual void before(Fabric& fabric) = 0;
    /// For so much longer than the model, what it has put into the fabric may move no flit.
    virtual Cycle patience_cycles() const { return 0; }
    /// Also after a failure. It may add fields, and set `status` and `error.message`.
    virtual void after(Fabric& fabric, nlohmann::ordered_json& result) = 0;
};

/// Register one with `Registration<RunExtensionFactory>`.
struct RunExtensionFactory {
    /// Reads all its keys here, and returns null if they ask for nothing. The design is final. The
    /// last argument is null unless the workloads pass through AXI bridges.
    std::function<std::unique_ptr<RunExtension>(const Config&, const Design&, const RunOptions&,
                                                const BridgeOptions*)>
        create;
};

using RunExtensions = std::vector<std::unique_ptr<RunExtension>>;
/// Those that `config` asks for.
RunExtensions run_extensions(const Config& config, const Design& design, const RunOptions& options,
                             const BridgeOptions* bridges = nullptr);

}  // namespace cubenoc
