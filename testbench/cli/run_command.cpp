// `cubenoc run`: one simulation.
#include "testbench/cli/command.hpp"
#include "testbench/cli/failure.hpp"
#include "testbench/cli/summary.hpp"
#include "testbench/experiment/experiment.hpp"
#include "testbench/report/report.hpp"

namespace cubenoc {
namespace {

Report run_workload(Invocation& invocation) {
    const Config& config = invocation.config;
    RunOptions options;
    if (!invocation.out.empty()) {
        options.out = invocation.draft;
    }
    options.flits = invocation.flag("--flits");
    options.flows = invocation.flag("--flows");
    options.hops = invocation.flag("--hops");
    options.record = invocation.flag("--record");
    options.timeline = invocation.flag("--timeline");
    options.wave = invocation.flag("--wave");
    options.configured = [&config](const Design& /*design*/) {
        print_config_warnings(config, Registry<Command>::get("run"));
    };
    options.interrupted = interrupted;
    options.progress = [](double share, Cycle now) {
        constexpr double kParts = 1000;
        // An exception must not cross the SystemC kernel; the run polls `interrupted` itself.
        try {
            show_progress("cycle " + display_value(now), static_cast<std::uint64_t>(share * kParts),
                          kParts);
        } catch (const Interrupted&) {
        }
    };
    Report report{run_experiment(config, options)};
    report.text = run_summary(report.json);
    return report;
}

const Registration<Command> kRunCommand{
    "run",
    {.help = "Simulate the workloads",
     .flags = {{"--flits", "Write flits.csv, with a row for each flit", "", true, {"flits.csv"}},
               {"--flows",
                "Write flows.csv, with latency and throughput for each pair",
                "",
                true,
                {"flows.csv"}},
               {"--hops",
                "Write hops.csv, with each packet's cycle, ports and VC at each router",
                "",
                true,
                {"hops.csv"}},
               {"--record",
                "Write trace.csv, and replay.toml, which replays it",
                "",
                true,
                {"trace.csv", "stalls.csv", "replay.toml"}},
               {"--timeline", "Write timeline.json, for Perfetto", "", true, {"timeline.json"}},
               {"--wave",
                "Write waveforms",
                "",
                true,
                {"pins.vcd", "router_*.vcd", "network.vcd", "*_bridge_*.vcd"}}},
     .files = {"steps.csv", "transfers.csv", "links.csv", "ports.csv", "routers.csv", "latency.csv",
               "link_load.csv", "critical_path.csv", "power.csv", "coverage_*.dat", "rtl.log",
               "report.html"},
     .junit = true,
     .run = run_workload,
     .after_storing = write_report}};

}  // namespace
}  // namespace cubenoc
