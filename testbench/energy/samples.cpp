#include "testbench/energy/samples.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hw/base/require.hpp"
#include "hw/node/sites.hpp"
#include "hw/topology/faults.hpp"
#include "rtl/synth/synthesis.hpp"
#include "testbench/config/state.hpp"
#include "testbench/experiment/experiment.hpp"

namespace cubenoc {
namespace {

constexpr Cycle kSampleWarmupCycles = 200;
constexpr Cycle kSampleCycles = 1000;

std::vector<RouterId> equal_routers(const RtlDesign& rtl) {
    std::vector<RouterId> routers = working_routers(rtl.design.topology->graph());
    const auto module = [&](RouterId router) {
        return router_module(rtl.design, rtl.layout, router);
    };
    if (routers.size() > kMaxCopies || rtl.bridges ||
        std::ranges::any_of(routers,
                            [&](RouterId one) { return module(one) != module(routers.front()); })) {
        refuse(
            "the gate-level count takes a network of up to {} equal routers, with the native pins",
            kMaxCopies);
    }
    require_synthesisable(rtl.design, rtl.layout, routers.front());
    return routers;
}

}  // namespace

SampleNetwork::SampleNetwork(const Config& config, const LibertyFile& liberty)
    : config_(config),
      liberty_(liberty),
      rtl_(config),
      routers_(equal_routers(rtl_)),
      router_(router_module(rtl_.design, rtl_.layout, routers_.front()), library_sources(),
              liberty),
      record_(kSampleWarmupCycles + kSampleCycles) {}

GateLevel SampleNetwork::interface() const {
    return {
        interface_module(node_sites(rtl_.design, routers_.front()).front().parameters, rtl_.layout),
        library_sources(), liberty_};
}

GateLevel SampleNetwork::link() const {
    return {link_module(rtl_.design, rtl_.layout, rtl_.design.topology->link()), library_sources(),
            liberty_};
}

Json SampleNetwork::record(double load) {
    Config run = config_;
    run.set("traffic.load", fmt::to_string(load));
    run.set("run.warmup_cycles", fmt::to_string(kSampleWarmupCycles));
    run.set("run.measure_cycles", fmt::to_string(kSampleCycles));
    Json result = run_experiment(
        run, {.plain = true, .prepare = [this](Fabric& fabric) { record_.watch(fabric); }});
    if (exit_status(status_of(result)) != 0) {
        refuse("at load {}, {}", load, result["error"]["message"].get<std::string>());
    }
    config_.state().used.merge(run.state().used);
    return result;
}

RecordedCopies SampleNetwork::copies() const {
    return {rtl_.design, rtl_.layout, record_, routers_, kSampleWarmupCycles};
}

}  // namespace cubenoc
