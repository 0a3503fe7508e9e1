// Co-simulation and waveforms as a part of any run.
#include <cubenoc/registry.hpp>

#include <nlohmann/json.hpp>

#include "hw/base/require.hpp"
#include "testbench/config/json.hpp"
#include "testbench/cosim/cosim_keys.hpp"
#include "testbench/cosim/own_rtl.hpp"
#include "testbench/experiment/experiment.hpp"

namespace cubenoc {
namespace {

class CosimRun final : public RunExtension {
public:
    CosimRun(const Config& config, const Design& design, CosimOptions options,
             std::filesystem::path out)
        : lookup_hash_(lookup_hash(options.router.sources)),
          cosimulation_(design, std::move(options)),
          out_(std::move(out)) {
        note_findings(config, cosimulation_.options().router.top,
                      cosimulation_.modules().findings());
    }

    void before(Fabric& fabric) override {
        cosimulation_.attach(fabric);
        if (!cosimulation_.options().wave_routers.empty()) {
            cosimulation_.open_waves(fabric, out_);
        }
    }

    void after(Fabric& /*fabric*/, Json& result) override {
        const CosimOptions& options = cosimulation_.options();
        cosimulation_.close_waves();
        if (options.routers.empty()) {
            return;
        }
        const std::optional<std::string> final_failure = cosimulation_.finish();
        if (options.coverage) {
            cosimulation_.modules().write_coverage(out_);
        }
        result["cosim"] = {{"routers", options.routers.size()},
                           {"network", options.network},
                           {"lockstep", options.lockstep},
                           {"mismatch", nullptr}};
        if (!options.router.sources.files.empty()) {
            result["cosim"]["lookup_hash"] = lookup_hash_;
        }
        if (const std::optional<Mismatch>& mismatch = cosimulation_.mismatch()) {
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
        }
    }

private:
    std::string lookup_hash_;
    Cosimulation cosimulation_;
    std::filesystem::path out_;
};

std::unique_ptr<RunExtension> create_cosim_run(const Config& config, const Design& design,
                                               const RunOptions& run) {
    CosimOptions options = cosim_options_from(config, design, run.wave);
    if (options.routers.empty() && !run.wave) {
        return nullptr;
    }
    if (options.network && config.boolean("run.structural")) {
        config.refuse("run.structural",
                      "that takes RTL routers, but not the RTL links and interfaces of "
                      "cosim.rtl=network; use cosim.rtl=routers");
    }
    if (run.wave && !run.out) {
        refuse("--wave needs --out, the folder for the waveforms");
    }
    if (options.coverage && !run.out) {
        config.refuse("cosim.coverage", "that needs --out, the folder for the counts");
    }
    return std::make_unique<CosimRun>(config, design, std::move(options), run.out.value_or(""));
}

const Registration<RunExtensionFactory> kCosimRun{"cosim", {create_cosim_run}};

}  // namespace
}  // namespace cubenoc
