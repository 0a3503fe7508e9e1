// `cubenoc export`: the configured network as SystemVerilog.
#include <fmt/format.h>

#include "hw/topology/faults.hpp"
#include "rtl/export/export.hpp"
#include "rtl/export/parameters.hpp"
#include "testbench/cli/command.hpp"
#include "testbench/cosim/cosim_keys.hpp"
#include "testbench/design/design.hpp"
#include "testbench/design/network_fields.hpp"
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

Report run_export(Invocation& invocation) {
    const Config& config = invocation.config;
    Design design = rtl_design_from(config);
    if (design.router.trees > 0) {
        design.trees = workloads_from(config, WorkloadUse::plan).design.trees;
    }
    require_deadlock_free(config, design);
    const HeaderLayout layout = header_layout_from(config, design);
    const CosimOptions own = own_routers_from(config, *design.topology);
    const bool timed = own.routers.empty() || lockstep_from(config);
    const ExportedNetwork exported =
        export_network(design, layout, network_sources(config, design, layout, own),
                       {config.integer("seed"), timed}, invocation.draft, invocation.out);
    const NetworkTestbench& testbench = exported.testbench;

    Report report{envelope("export")};
    report.json["contract_version"] = contract_version(design);
    report.json["top"] = "cubenoc_network";
    report.json["router"] = own.router.top;
    report.json["file_list"] = kNetworkFileList;
    report.json["files"] = exported.files;
    report.json["header"] = header_json(layout);
    report.json["trees"] = tree_fields(design);
    report.json["testbench"] = {{"top", "cubenoc_network_tb"},    {"file_list", kTestbenchFileList},
                                {"messages", testbench.messages}, {"flits", testbench.flits},
                                {"cycles", testbench.last_cycle}, {"timed", timed}};
    report.text = fmt::format(
        "Wrote the {} to {}: the top is cubenoc_network, and {} lists its files.\n"
        "{}{}Its testbench checks {} messages against the model{}. In that folder, run:\n"
        "  verilator --binary --assert{} -j 0 -f {} --top-module cubenoc_network_tb\n"
        "  obj_dir/Vcubenoc_network_tb\n",
        design.topology->graph().description, invocation.out.string(), kNetworkFileList,
        design.router.trees == 0 ? ""
        : design.trees           ? fmt::format("The routers are strapped to the workloads' {}.\n",
                                               tree_words(report.json["trees"]))
                       : "No workload uses a tree, so the routers' slots are strapped to none.\n",
        own.routers.empty()
            ? ""
            : fmt::format("Your {} stands for {} of its {} routers.\n", own.router.top,
                          own.routers.size(), working_routers(design.topology->graph()).size()),
        testbench.messages, timed ? "" : ", but not their cycles",
        own.routers.empty() ? "" : " -Wno-fatal", kTestbenchFileList);
    return report;
}

const Registration<Command> kExportCommand{
    "export",
    {.help = "Write the configured network as SystemVerilog, with a file list and a testbench",
     .out = OutFolder::kRequired,
     .files = {"cubenoc_*.sv", "network.f", "testbench.f"},
     .run = run_export,
     .ignored = {
         {"traffic.", "workload.", "run.data", "run.max_cycles", "run.sink_stall", "run.structural",
          "run.warmup_cycles", "run.measure_cycles", "clock."},
         "`export` writes the hardware, and its testbench has traffic and a clock of its own"}}};

}  // namespace
}  // namespace cubenoc
