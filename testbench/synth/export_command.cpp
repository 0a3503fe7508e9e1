// `cubenoc export`: the configured network as SystemVerilog.
#include <fmt/format.h>

#include "hw/topology/faults.hpp"
#include "rtl/export/export.hpp"
#include "rtl/export/parameters.hpp"
#include "testbench/cli/command.hpp"
#include "testbench/cosim/cosim_keys.hpp"
#include "testbench/design/design.hpp"
#include "testbench/design/network_fields.hpp"
#include "testbench/synth/replay.hpp"
#include "testbench/synth/rtl_keys.hpp"
#include "testbench/workload/workloads.hpp"

namespace cubenoc {
namespace {

/// Where each field lies, for whoever drives the offers.
Json header_json(const HeaderLayout& layout) {
    Json json = Json::object();
    for_each_row([&](const auto& row) {
        json[row.name] = {{"lsb", layout.field(row).lsb}, {"bits", layout.field(row).bits}};
    });
    return json;
}

std::string simulation_commands(std::string_view list, std::string_view top, bool own) {
    return fmt::format(
        "  verilator --binary --assert{0} -j 0 -f {1} --top-module {2}\n  obj_dir/V{2}\n",
        own ? " -Wno-fatal" : "", list, top);
}

std::string contents_words(const Design& design, const CosimOptions& own, const Json& result) {
    std::string text;
    if (design.router.trees > 0) {
        text = design.trees
                   ? fmt::format("The routers are strapped to the workloads' {}.\n",
                                 tree_words(result["trees"]))
                   : "No workload uses a tree, so the routers' slots are strapped to none.\n";
    }
    if (own.router.pins.whole_network) {
        text += fmt::format("Your {} is all of it.\n", own.router.top);
    } else if (!own.routers.empty()) {
        text += fmt::format("Your {} stands for {} of its {} routers.\n", own.router.top,
                            own.routers.size(), working_routers(design.topology->graph()).size());
    }
    return text;
}

Report run_export(Invocation& invocation) {
    const Config& config = invocation.config;
    Design design = rtl_design_from(config);
    if (design.router.trees > 0) {
        design.trees = workloads_from(config, WorkloadUse::plan).design.trees;
    }
    require_deadlock_free(config, design);
    const HeaderLayout layout = header_layout_from(config, design);
    const CosimOptions own = own_routers_from(config, design);
    const PinChoice& pins = own.router.pins;
    const bool timed = own.routers.empty() || lockstep_from(config, pins);
    NetworkSources sources = network_sources(config, design, layout, own, OwnUse::in_network);
    Stimulus stimulus(design, layout, pins, config.integer("seed"));
    const std::optional<std::string> workload = record_workloads(config, design, stimulus);
    const ExportedNetwork exported = export_network(
        design, layout, std::move(sources), {config.integer("seed"), timed, pins.reset_cycles},
        workload ? &stimulus : nullptr, invocation.draft, invocation.out);
    const NetworkTestbench& testbench = exported.testbench;

    Report report{envelope("export")};
    report.json["contract_version"] = contract_version(design);
    report.json["top"] = "cubenoc_network";
    report.json["router"] = own.router.top;
    report.json["file_list"] = kNetworkFileList;
    report.json["files"] = exported.files;
    report.json["header"] = pins.format ? Json() : header_json(layout);
    report.json["trees"] = tree_fields(design);
    report.json["testbench"] = {{"top", "cubenoc_network_tb"},
                                {"file_list", kTestbenchFileList},
                                {"messages", testbench.messages},
                                {"flits", testbench.flits},
                                {"cycles", pins.direct() ? Json() : Json(testbench.last_cycle)},
                                {"timed", timed}};
    report.json["replay"] = nullptr;
    report.text = fmt::format(
        "Wrote the {} to {}: the top is cubenoc_network, and {} lists its files.\n"
        "{}Its testbench checks {} {}. In that folder, run:\n{}",
        design.topology->graph().description, invocation.out.string(), kNetworkFileList,
        contents_words(design, own, report.json), testbench.messages,
        pins.direct() ? "random packets"
        : timed       ? "messages against the model"
                      : "messages against the model, but not their cycles",
        simulation_commands(kTestbenchFileList, "cubenoc_network_tb", !own.routers.empty()));
    if (workload) {
        report.json["replay"] = {{"top", kReplayTop},
                                 {"file_list", kReplayFileList},
                                 {"workload", *workload},
                                 {"packets", stimulus.packets()},
                                 {"model_cycles", stimulus.last_cycle()}};
        report.text += fmt::format(
            "To replay the {} packets of the workload ({}), run:\n{}", stimulus.packets(),
            *workload, simulation_commands(kReplayFileList, kReplayTop, !own.routers.empty()));
    }
    return report;
}

const Registration<Command> kExportCommand{
    "export",
    {.help = "Write the configured network as SystemVerilog, with testbenches and the workload's "
             "stimulus",
     .out = OutFolder::kRequired,
     .files = {"cubenoc_*.sv", "network.f", "testbench.f", "replay.f"},
     .run = run_export,
     .ignored = {
         {"traffic.", "workload.", "run.data", "run.max_cycles", "run.sink_stall", "run.structural",
          "run.warmup_cycles", "run.measure_cycles", "clock."},
         "`export` writes the hardware and replays a finite workload, with a clock of its own"}}};

}  // namespace
}  // namespace cubenoc
