// Co-simulation and waveforms as a part of any run.
#include <cubenoc/registry.hpp>

#include <nlohmann/json.hpp>

#include "hw/base/require.hpp"
#include "rtl/checks/reset_test.hpp"
#include "testbench/axi/bridged_run.hpp"
#include "testbench/config/json.hpp"
#include "testbench/cosim/cosim_keys.hpp"
#include "testbench/cosim/own_rtl.hpp"
#include "testbench/cosim/rtl_log.hpp"
#include "testbench/experiment/experiment.hpp"

namespace cubenoc {
namespace {

/// The log stays for as long as an instance can print.
CosimOptions with_log(CosimOptions options, const std::shared_ptr<RtlLog>& log) {
    options.print = [log](const auto&... text) { log->print(text...); };
    return options;
}

/// They count the cycles of cubenoc's links and interfaces.
void drop_time_bounds(Json& fields) {
    fields["critical_path"] = nullptr;
    if (Json& collective = fields["collective"]; !collective.is_null()) {
        for (const char* const name :
             {"bound_cycles", "bound_ratio", "bound_by", "bound_for", "formula_cycles"}) {
            collective[name] = nullptr;
        }
    }
}

/// What valid/ready ports that are joined directly do not show, or make untrue.
void drop_unknown_fields(Json& result, const PinChoice& pins) {
    // The design's notes are about the links and credits of stock routers.
    result["notes"] = Json::array();
    drop_time_bounds(result);
    for (Json& workload : result["workloads"]) {
        drop_time_bounds(workload);
    }
    if (pins.whole_network) {
        result["flits"]["hops"] = result["links"]["mean_utilisation"] =
            result["buffers"]["mean_flits"] = result["buffers"]["peak_flits"] = nullptr;
    }
}

/// The watchdog knows that a network is stuck, and the watch knows why.
void explain_hang(Json& result, const NetworkWatch& watch) {
    const Status status = status_of(result);
    const bool stopped = (status == Status::kDeadlock || status == Status::kLostFlit) &&
                         find_field(result, "deadlock.cycle.0") == nullptr;
    const std::optional<Hang> hang = watch.hang() || !stopped ? watch.hang() : watch.standstill();
    if (!hang) {
        return;
    }
    set_failure(result, stopped ? status : Status::kDeadlock, hang->message);
    if (result["deadlock"].is_null()) {
        result["deadlock"] = {{"cycle", nullptr}, {"waiting", Json::array()}, {"waiting_vcs", 0}};
    }
    result["deadlock"]["cycle"] = hang->circle;
    result["deadlock"]["root"] = hang->root.empty() ? Json() : Json(hang->root);
}

class CosimRun final : public RunExtension {
public:
    CosimRun(const Config& config, const Design& design, CosimOptions options,
             const RunOptions& run)
        : lookup_hash_(lookup_hash(options.router.sources)),
          log_(std::make_shared<RtlLog>(run.out, !run.verifying)),
          cosimulation_(design, with_log(std::move(options), log_)),
          out_(run.out.value_or("")),
          tests_reset_(run.tests_reset),
          to_self_(tests_reset_ && config.boolean("traffic.to_self")) {
        note_findings(config, cosimulation_.options().router.top,
                      cosimulation_.modules().findings());
    }

    void before(Fabric& fabric) override {
        const auto start_waves = [&] {
            if (!cosimulation_.options().wave_routers.empty()) {
                cosimulation_.open_waves(out_);
            }
        };
        cosimulation_.attach(fabric);
        start_waves();
        if (tests_reset_) {
            test_reset(fabric, *cosimulation_.watch(), cosimulation_.options().seed, to_self_,
                       start_waves);
        }
    }

    Cycle patience_cycles() const override {
        const CosimOptions& options = cosimulation_.options();
        return (options.has_own_router() ? kSilentCycles : 0) +
               (options.bridges ? options.bridges->quiet_cycles : 0);
    }

    void after(Fabric& /*fabric*/, Json& result) override {
        const CosimOptions& options = cosimulation_.options();
        cosimulation_.close_waves();
        if (options.routers.empty() && !options.bridges) {
            return;
        }
        const std::optional<std::string> final_failure = cosimulation_.finish();
        log_->close();
        if (options.coverage) {
            cosimulation_.modules().write_coverage(out_);
        }
        add_fields(result);
        if (const std::optional<Mismatch> mismatch = cosimulation_.mismatch()) {
            set_failure(result, Status::kMismatch, mismatch_text(*mismatch));
            result["cosim"]["mismatch"] = {{"cycle", mismatch->cycle},
                                           {"instance", mismatch->instance},
                                           {"signal", mismatch->signal},
                                           {"expected", mismatch->expected},
                                           {"actual", mismatch->actual}};
        } else if (const auto message = cosimulation_.failed_assertion()) {
            set_failure(result, Status::kAssertion, *message);
        } else if (final_failure && exit_status(status_of(result)) == 0) {
            set_failure(result, Status::kAssertion, *final_failure);
        } else if (cosimulation_.watch() != nullptr) {
            explain_hang(result, *cosimulation_.watch());
        }
    }

private:
    void add_fields(Json& result) const {
        const CosimOptions& options = cosimulation_.options();
        if (const BridgeCounts* const counts = cosimulation_.bridge_counts()) {
            add_bridge_fields(result, options.bridges.value().axi, *counts);
        }
        if (options.routers.empty()) {
            return;
        }
        result["cosim"] = {{"routers", options.routers.size()},
                           {"network", options.network},
                           {"lockstep", options.lockstep},
                           {"mismatch", nullptr}};
        if (options.has_own_router()) {
            result["cosim"]["lookup_hash"] = lookup_hash_;
            result["cosim"]["cover_properties"] = cosimulation_.modules().cover_counts();
            for (const std::string& note : cosimulation_.watch()->notes()) {
                result["notes"].push_back(note);
            }
        }
        if (options.verifying) {
            result["cosim"]["reached"] = cosimulation_.watch()->reached_points();
            const auto [packets, place] = cosimulation_.watch()->longest_wait();
            result["cosim"]["longest_wait"] = {{"packets", packets}, {"at", place}};
        }
        if (options.router.pins.direct()) {
            drop_unknown_fields(result, options.router.pins);
        }
    }

    std::string lookup_hash_;
    std::shared_ptr<RtlLog> log_;
    Cosimulation cosimulation_;
    std::filesystem::path out_;
    bool tests_reset_;
    bool to_self_;
};

std::unique_ptr<RunExtension> create_cosim_run(const Config& config, const Design& design,
                                               const RunOptions& run,
                                               const BridgeOptions* bridges) {
    CosimOptions options = cosim_options_from(config, design, {run.wave, run.verifying});
    if (bridges != nullptr) {
        require_bridgeable(config, options.router.pins);
        options.bridges = *bridges;
        options.seed = bridges->seed;
    } else if (options.routers.empty() && !run.wave) {
        return nullptr;
    }
    if (options.network && config.boolean("run.structural")) {
        config.refuse("run.structural",
                      "that takes RTL routers, but not the RTL links and interfaces of "
                      "cosim.rtl=network; use cosim.rtl=routers");
    }
    if (options.router.pins.direct() && config.boolean("run.structural")) {
        config.refuse("run.structural",
                      "that joins routers by credits, so a valid/ready router needs "
                      "cosim.adapters=true, and a whole network cannot run");
    }
    if (run.hops && options.router.pins.whole_network) {
        config.refuse("cosim.scope",
                      "--hops needs the pins of each router, and a whole network shows only the "
                      "cores' ports");
    }
    if (run.wave && !run.out) {
        refuse("--wave needs --out, the folder for the waveforms");
    }
    if (options.coverage && !run.out) {
        config.refuse("cosim.coverage", "that needs --out, the folder for the counts");
    }
    return std::make_unique<CosimRun>(config, design, std::move(options), run);
}

const Registration<RunExtensionFactory> kCosimRun{"cosim", {create_cosim_run}};

}  // namespace
}  // namespace cubenoc
