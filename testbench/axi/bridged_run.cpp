#include "testbench/axi/bridged_run.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "hw/design/transit.hpp"
#include "hw/topology/endpoints.hpp"
#include "rtl/checks/network_watch.hpp"
#include "testbench/axi/axi_keys.hpp"
#include "testbench/design/design.hpp"
#include "testbench/experiment/memory_controllers.hpp"

namespace cubenoc {
namespace {

void require_carried(const Config& config, const Workload& workload, const Design& design,
                     bool stream) {
    const auto refuse_workload = [&](std::string_view why) {
        config.refuse("node.interface", fmt::format("the workload {} {}", workload.name, why));
    };
    const bool memory = std::holds_alternative<MemoryWorkload>(workload.traffic);
    if (memory && stream) {
        refuse_workload("reads and writes a memory, which needs axi4");
    }
    if ((workload.vnets(design) & ~(memory ? 3U : 1U)) != 0) {
        refuse_workload(
            "sends on another virtual network than 0, and a core's AXI port reaches no other. "
            "Only a memory workload can have replies");
    }
    const Plan* const plan = workload.plan();
    if (plan == nullptr) {
        return;
    }
    const auto from_memory = [&](const Transfer& transfer) {
        return is_message(transfer) &&
               is_memory(*design.topology, plan->mapping()[index(transfer.src)]);
    };
    if (!stream && std::ranges::any_of(plan->schedule().transfers, from_memory)) {
        refuse_workload("has a message from a memory, which has no manager's port");
    }
    if (plan->design().router.route_hops > 0) {
        refuse_workload(
            "has source routes, which AXI cannot carry. Set its key source_routes=false, "
            "or choose another algorithm");
    }
    if (!plan->schedule().trees.empty()) {
        refuse_workload("uses the routers' trees, which AXI cannot reach. Leave out router.trees");
    }
}

/// Synthetic traffic may address every core.
Mapping targets_of(const Workload& workload, const Topology& topology) {
    if (workload.plan() != nullptr) {
        return workload.plan()->mapping();
    }
    const auto* const accesses = std::get_if<MemoryWorkload>(&workload.traffic);
    Mapping targets(accesses == nullptr ? topology.cores() : accesses->memory.routers.size());
    std::uint32_t number = accesses == nullptr ? 0 : topology.cores() + accesses->memory.first;
    std::ranges::generate(targets, [&] { return CoreId{number++}; });
    return targets;
}

void require_mapped(const Config& config, const Workload& workload, const Topology& topology,
                    const AxiParameters& axi) {
    for (const CoreId target : targets_of(workload, topology)) {
        const std::string use = fmt::format("the workload {} can address {}", workload.name,
                                            endpoint_name(topology, target));
        if (std::ranges::count(axi.map, target, &AxiRegion::target) == 0) {
            config.refuse("tlm.map", fmt::format("{}, so the map needs a region with core={}", use,
                                                 index(target)));
        }
        if (axi.lite_subordinates.contains(target)) {
            config.refuse("axi.lite_subordinates",
                          use + ", and a run has no model of an AXI4-Lite part");
        }
    }
}

}  // namespace

std::optional<BridgeOptions> bridge_options_from(const Config& config, const Workloads& workloads,
                                                 const RunSettings& settings) {
    const Design& design = workloads.design;
    std::optional<AxiParameters> axi = axi_from(config, design);
    if (!axi) {
        return std::nullopt;
    }
    if (settings.structural) {
        config.refuse("run.structural",
                      "that has no AXI bridges; leave out this key or node.interface");
    }
    BridgeOptions options{.axi = std::move(*axi),
                          .request_bytes = std::vector<std::uint64_t>(workloads.of_stream.size()),
                          .stall_chance = settings.sink_stall,
                          .seed = settings.seed};
    Cycle latency_cycles = 0;
    for (const Workload& workload : workloads.list) {
        require_carried(config, workload, design, options.axi.stream);
        if (!options.axi.stream) {
            require_mapped(config, workload, *design.topology, options.axi);
        }
        if (const auto* const accesses = std::get_if<MemoryWorkload>(&workload.traffic)) {
            options.request_bytes[workload.stream] = accesses->traffic.bytes;
            latency_cycles = std::max(latency_cycles, accesses->controller.latency_cycles);
        }
    }
    // Responses take ways that the workloads' own messages do not.
    require_deadlock_free(config, design);
    options.quiet_cycles =
        latency_cycles + options.axi.burst_beats * sink_patience(settings.sink_stall);
    options.hang_cycles = 2 * (options.quiet_cycles + longest_transit(design) + kSilentCycles +
                               MemoryControllers(workloads, false).patience_cycles() +
                               settings.stalls.longest_cycles());
    return options;
}

void require_bridgeable(const Config& config, const PinChoice& pins) {
    if (pins.direct() || pins.format) {
        config.refuse("node.interface",
                      "the bridges need cubenoc's network interfaces and header. Your router must "
                      "take that header, and a valid/ready router needs cosim.adapters=true");
    }
}

void add_bridge_fields(Json& result, const AxiParameters& axi, const BridgeCounts& counts) {
    result["axi"] = {{"interface", axi.interface()}, {"data_bits", axi.data_bits},
                     {"reads", counts.reads},        {"writes", counts.writes},
                     {"frames", counts.frames},      {"beats", counts.beats}};
    const auto drop_formula = [](Json& fields) {
        if (find_field(fields, "collective.formula_cycles") != nullptr) {
            fields["collective"]["formula_cycles"] = nullptr;
        }
    };
    drop_formula(result);
    std::ranges::for_each(result["workloads"], drop_formula);
}

}  // namespace cubenoc
