#include "testbench/design/design.hpp"

#include <cubenoc/registry.hpp>

#include "hw/base/require.hpp"
#include "hw/design/limits.hpp"
#include "hw/router/arbiter_policy.hpp"
#include "testbench/config/tables.hpp"
#include "testbench/design/files.hpp"
#include "testbench/design/memories.hpp"
#include "testbench/workload/needs.hpp"

namespace cubenoc {
namespace {

/// The hardware words a bad parameter as "KEY is VALUE; WHY". This adds where the key was set.
[[noreturn]] void refuse_with_place(const Config& config, const InvalidInput& error) {
    const std::string_view message = error.what();
    const std::size_t why = message.find("; ");
    for (const std::string key : {"topology.k", "topology.n", "link.flit_bytes"}) {
        if (message.starts_with(key + " is ") && why != std::string_view::npos) {
            config.refuse(key, message.substr(why + 2));
        }
    }
    throw error;
}

Shape shape_from(const Config& config) {
    const auto radix = [&config] {
        std::vector<unsigned> k = config.integers<unsigned>("topology.k");
        if (config.is_list("topology.k")) {
            if (k.size() > kMaxDimensions) {
                config.refuse("topology.k",
                              fmt::format("at most {} dimensions are possible", kMaxDimensions));
            }
            if (config.is_set("topology.n") && config.integer("topology.n") != k.size()) {
                config.refuse("topology.n",
                              fmt::format("topology.k lists {} dimensions", k.size()));
            }
            config.resolve("topology.n", std::to_string(k.size()));
        }
        return k;
    };
    const auto dimensions = [&config, radix] {
        const bool listed =
            config.text("topology.kind") != "hypercube" && config.is_list("topology.k");
        return listed ? static_cast<unsigned>(radix().size())
                      : config.integer<unsigned>("topology.n");
    };
    const auto wrap_latency = [&config] {
        const bool same = config.is("link.wrap_latency_cycles", "auto");
        const auto cycles =
            config.integer<unsigned>(same ? "link.latency_cycles" : "link.wrap_latency_cycles");
        config.resolve("link.wrap_latency_cycles", std::to_string(cycles));
        return cycles;
    };
    return {.k = radix,
            .n = dimensions,
            .strides = [&config] { return config.integers<unsigned>("topology.strides"); },
            .wrap_latency_cycles = wrap_latency};
}

Graph graph_from(const Config& config) {
    const bool implied = config.is_set("topology.file") && !config.is_set("topology.kind");
    const std::string kind = implied ? "file" : config.text("topology.kind");
    if (kind != "file") {
        Graph graph = Registry<TopologyBuilder>::get(kind).build(shape_from(config));
        graph.kind = graph.kind.empty() ? kind : graph.kind;
        return graph;
    }
    config.resolve("topology.kind", kind);
    const std::filesystem::path file = config.path("topology.file");
    if (file.empty()) {
        config.refuse("topology.file", "topology.kind=file needs it");
    }
    return read_graph(config.read_input(file), file.string(), warnings_to(config));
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
            .shared = config.boolean("node.shared")};
}

RouterParameters router_from(const Config& config) {
    RouterParameters router{
        .vcs = config.integer<unsigned>("router.vcs"),
        .vnets = vnets_from(config),
        .buffer_flits = config.integer<unsigned>("router.buffer_flits"),
        .stages = config.integer<unsigned>("router.stages"),
        .arbiter = Registry<ArbiterPolicy>::get(config.text("router.arbiter")).kind};
    for (const std::string& number : table_names(config, "vnet")) {
        if (const unsigned vnet = std::stoi(number); vnet < router.vnets) {
            router.vnet.at(vnet) = {
                .priority = config.integer<unsigned>("vnet." + number + ".priority"),
                .ordered = config.boolean("vnet." + number + ".ordered")};
        }
    }
    return router;
}

Graph with_memories(const Config& config, Graph graph) {
    for (const Memory& memory : memories_from(config, graph)) {
        graph.memories.insert(graph.memories.end(), memory.routers.begin(), memory.routers.end());
    }
    return graph;
}

/// The interfaces are built for the workload with the longest packets.
unsigned longest_packet_flits(const Config& config) {
    unsigned flits = 0;
    for (const std::string& table : workload_tables(config)) {
        flits = std::max(flits, packet_flits_from(config, table));
    }
    return flits;
}

std::unique_ptr<Routing> routing_from(const Config& config, const Design& design) {
    const Topology& topology = *design.topology;
    std::string routing = config.text("router.routing");
    if (routing == "auto") {
        routing = topology.graph().cube && !config.is_set("router.table") ? "dor" : "table";
        config.resolve("router.routing", routing);
    }
    if (routing == "table" && config.is_set("router.table")) {
        const std::filesystem::path file = config.path("router.table");
        return read_table(config.read_input(file), file.string(), topology, warnings_to(config));
    }
    const auto ties = [&config] {
        if (config.is("router.ties", "both")) {
            return Ties::both;
        }
        return config.is("router.ties", "random") ? Ties::random : Ties::parity;
    };
    return Registry<RoutingBuilder>::get(routing).build(topology,
                                                        {.vcs = design.router.vcs, .ties = ties});
}

}  // namespace

Design design_from(const Config& config) {
    try {
        Design design{.router = router_from(config), .packet_flits = longest_packet_flits(config)};
        validate(design.router);
        design.topology = std::make_shared<const Topology>(
            with_memories(config, graph_from(config)), node_from(config), link_from(config));
        design.routing = routing_from(config, design);
        validate(design);
        return design;
    } catch (const InvalidInput& error) {
        refuse_with_place(config, error);
    }
}

double clock_period_ns(const Config& config) { return config.real("clock.period_ns"); }

}  // namespace cubenoc
