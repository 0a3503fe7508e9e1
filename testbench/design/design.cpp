#include "testbench/design/design.hpp"

#include <cubenoc/registry.hpp>

#include "hw/base/require.hpp"
#include "hw/design/limits.hpp"
#include "hw/design/pipeline.hpp"
#include "hw/router/arbiter_policy.hpp"
#include "testbench/axi/axi_keys.hpp"
#include "testbench/config/key.hpp"
#include "testbench/config/tables.hpp"
#include "testbench/design/graph_keys.hpp"
#include "testbench/design/routing_keys.hpp"
#include "testbench/experiment/mix_keys.hpp"
#include "testbench/workload/needs.hpp"

namespace cubenoc {
namespace {

/// The hardware words a bad parameter as "KEY is VALUE; WHY". This adds where the key was set.
[[noreturn]] void refuse_with_place(const Config& config, const InvalidInput& error) {
    const std::string_view message = error.what();
    const std::size_t why = message.find("; ");
    const std::string key(message.substr(0, message.find(" is ")));
    const bool single = key.starts_with("topology.") || key == "router.route_cycles" ||
                        key == "router.credit_cycles" || key == "link.flit_bytes" ||
                        key == "node.bytes_per_cycle";
    if (single && find_key(key) != nullptr && why != std::string_view::npos) {
        config.refuse(key, message.substr(why + 2));
    }
    throw error;
}

LinkParameters link_from(const Config& config) {
    LinkParameters link{.latency_cycles = config.integer<unsigned>("link.latency_cycles"),
                        .lanes = config.integer<unsigned>("link.lanes"),
                        .flit_bytes = config.integer<unsigned>("link.flit_bytes")};
    if (config.is("link.duplex", "half")) {
        link.duplex = Duplex::half;
        link.turnaround_cycles = config.integer<unsigned>("link.turnaround_cycles");
        link.burst_flits = config.integer<unsigned>("link.burst_flits");
    }
    return link;
}

NodeParameters node_from(const Config& config) {
    return {.cores = config.integer<unsigned>("node.cores"),
            .ports = config.integer<unsigned>("node.ports"),
            .shared = config.boolean("node.shared"),
            .bytes_per_cycle = config.real("node.bytes_per_cycle")};
}

AllocatorKind allocator_from(const Config& config, std::string_view key) {
    if (config.is(key, "separable")) {
        return AllocatorKind::separable;
    }
    return config.is(key, "islip") ? AllocatorKind::islip : AllocatorKind::wavefront;
}

RouterParameters router_from(const Config& config) {
    RouterParameters router{
        .vcs = config.integer<unsigned>("router.vcs"),
        .vnets = vnets_from(config),
        .buffer_flits = config.integer<unsigned>("router.buffer_flits"),
        .stages = config.integer<unsigned>("router.stages"),
        .arbiter = Registry<ArbiterPolicy>::get(config.text("router.arbiter")).kind,
        .trees = config.integer<unsigned>("router.trees"),
        .credit_cycles = config.integer<unsigned>("router.credit_cycles"),
        .vc_reuse =
            config.is("router.vc_reuse", "tail_sent") ? VcReuse::tail_sent : VcReuse::tail_credit,
        .vc_allocator = allocator_from(config, "router.vc_allocator"),
        .switch_allocator = allocator_from(config, "router.switch_allocator")};
    if (config.is_set("router.route_cycles")) {
        router.route_cycles = config.integer<unsigned>("router.route_cycles");
    }
    if (route_cycles(router) < router.stages && has_multicycle_unit(router)) {
        router.pipelined = config.boolean("router.pipelined");
    }
    if (router.trees > 0) {
        router.reduce_cycles = config.integer<unsigned>("router.reduce_cycles");
    }
    for (const std::string& number : table_names(config, "vnet")) {
        if (const unsigned vnet = std::stoi(number); vnet < router.vnets) {
            router.vnet.at(vnet) = {
                .priority = config.integer<unsigned>("vnet." + number + ".priority"),
                .ordered = config.boolean("vnet." + number + ".ordered")};
        }
    }
    for (unsigned vnet = 0; vnet < interface_vnets(config); ++vnet) {
        const std::string key = fmt::format("vnet.{}.ordered", vnet);
        if (config.is_set(key) && !config.boolean(key)) {
            config.refuse(key,
                          "the AXI ports of node.interface need this virtual network in order");
        }
        router.vnet.at(vnet).ordered = true;
        if (std::ranges::count(table_names(config, "vnet"), std::to_string(vnet)) > 0) {
            config.resolve(key, "true");
        }
    }
    return router;
}

/// The interfaces are built for the workload with the longest packets.
unsigned longest_packet_flits(const Config& config) {
    unsigned flits = 0;
    for (const std::string& table : workload_tables(config)) {
        flits = std::max(flits, packet_flits_from(config, table));
        within_workload(config, table,
                        [&] { flits = std::max(flits, longest_flits(peek_mix(config))); });
    }
    return flits;
}

}  // namespace

Design design_from(const Config& config) {
    try {
        Design design{.router = router_from(config), .packet_flits = longest_packet_flits(config)};
        validate(design.router);
        design.topology = std::make_shared<const Topology>(graph_from(config), node_from(config),
                                                           link_from(config));
        add_routing(config, design);
        validate(design);
        return design;
    } catch (const InvalidInput& error) {
        refuse_with_place(config, error);
    }
}

double clock_period_ns(const Config& config) { return config.real("clock.period_ns"); }

}  // namespace cubenoc
