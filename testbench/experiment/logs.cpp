#include "testbench/experiment/logs.hpp"

#include "testbench/config/state.hpp"

namespace cubenoc {

namespace {

constexpr std::string_view kStallsFile = "stalls.csv";

/// 0 if the trace needs no columns for streams and the sizes of packets.
std::size_t recorded_streams(const Workloads& workloads) {
    const Plan* const plan = workloads.list.front().plan();
    const bool own_sizes =
        plan != nullptr && std::ranges::any_of(plan->schedule().transfers, &Transfer::packet_flits);
    return workloads.simple && workloads.of_stream.size() == 1 && !own_sizes
               ? 0
               : workloads.of_stream.size();
}

}  // namespace

Logs::Logs(const Bench& bench, bool bridged) : bench_(bench) {
    const RunOptions& options = bench.options;
    if (!options.out) {
        return;
    }
    attach(loads_.emplace(bench.fabric, bench.settings.measured));
    if (options.hops) {
        hops_.emplace(*options.out, bench);
    }
    // The bridges number their packets themselves, so no message tells a packet's workload.
    if (hops_ && !bridged) {
        attach(*hops_);
    }
    if (options.flits) {
        attach(flits_.emplace(*options.out, bench.workloads, bench.monitor.latency()));
    }
    if (options.flows) {
        attach(flows_.emplace(bench.monitor.latency()));
    }
    if (options.record) {
        AtomicFile& trace = trace_.emplace(*options.out / "trace.csv");
        attach(recorder_.emplace(
            bench.fabric.design(), [&trace](std::string_view text) { trace.write(text); },
            recorded_streams(bench.workloads)));
    }
}

Logs::~Logs() {
    for (Observer* const log : attached_) {
        bench_.fabric.detach(*log);
    }
}

void Logs::attach(Observer& log) { bench_.fabric.attach(*attached_.emplace_back(&log)); }

void Logs::commit(const std::vector<Driver*>& drivers, Cycle cycles, bool complete) {
    loads().write(bench_.options.out.value(), cycles);
    if (recorder_ && complete) {
        recorder_->end_at(cycles);
    }
    if (hops_) {
        hops_->commit();
    }
    if (flits_) {
        flits_->commit();
    }
    if (flows_) {
        flows_->write(bench_.options.out.value(), drivers);
    }
    if (trace_) {
        trace_->commit();
        write_stalls();
    }
}

void Logs::write_stalls() const {
    StallTimes all = bench_.memories.refusals();
    all.add(bench_.settings.stalls);
    if (!all.empty()) {
        AtomicFile file(bench_.options.out.value() / kStallsFile);
        all.write([&file](std::string_view text) { file.write(text); });
        file.commit();
    }
}

void write_trace_replay(const std::filesystem::path& folder, const Config& config,
                        const Design& design) {
    // A copy has a state of its own.
    const auto hardware = Config(config);
    std::erase_if(hardware.state().used, [](const std::string& key) {
        return key.starts_with("workload.") || key.starts_with("traffic.") ||
               (key.starts_with("memory.") && !key.ends_with(".routers")) ||
               key == "run.warmup_cycles" || key == "run.measure_cycles" ||
               key == "run.max_cycles" || key == "run.stalls";
    });
    // Paths in the file start at its folder, which may be moved.
    const std::string stalls = std::filesystem::exists(folder / kStallsFile)
                                   ? fmt::format("[run]\nstalls = \"{}\"\n", kStallsFile)
                                   : "[run]\n";
    std::string text = hardware.to_toml();
    text.replace(text.find("[run]\n"), std::string_view("[run]\n").size(), stalls);
    write_file(folder / "replay.toml",
               fmt::format("{}\n[traffic]\nfile = \"trace.csv\"\npacket_flits = {}\n", text,
                           design.packet_flits));
}

}  // namespace cubenoc
