#include "testbench/design/graph_keys.hpp"

#include <cubenoc/registry.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "hw/topology/floorplan.hpp"
#include "testbench/config/state.hpp"
#include "testbench/design/anynet_file.hpp"
#include "testbench/design/files.hpp"
#include "testbench/design/memories.hpp"
#include "testbench/design/routing_keys.hpp"

namespace cubenoc {
namespace {

bool has_dies(const Config& config) {
    return std::ranges::max(config.integers<unsigned>("topology.dies")) > 1;
}

/// Of a key whose `auto` is `link.latency_cycles`.
unsigned latency_from(const Config& config, const char* key) {
    const auto cycles =
        config.integer<unsigned>(config.is(key, "auto") ? "link.latency_cycles" : key);
    config.resolve(key, std::to_string(cycles));
    return cycles;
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
        const unsigned cycles = latency_from(config, "link.wrap_latency_cycles");
        // A link between dies would replace the 0 by its own latency, even by a shorter one.
        return cycles == config.integer("link.latency_cycles") && !has_dies(config) ? 0 : cycles;
    };
    return {.k = radix,
            .n = dimensions,
            .strides = [&config] { return config.integers<unsigned>("topology.strides"); },
            .wrap_latency_cycles = wrap_latency,
            .folded = [&config] { return config.boolean("topology.folded"); },
            .global_latency_cycles =
                [&config] { return latency_from(config, "link.global_latency_cycles"); }};
}

Graph intact_graph(const Config& config) {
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
    const std::string text = config.read_input(file);
    if (!is_anynet(text)) {
        return read_graph(text, file.string(), warnings_to(config));
    }
    Anynet listing = read_anynet(text, file.string());
    if (!listing.slow_node.empty()) {
        approximate(config, "network_file",
                    fmt::format("{}: a node's own latency is not modelled; every core is one cycle "
                                "from its router. Expect lower latencies than BookSim's",
                                listing.slow_node));
    }
    return std::move(listing.graph);
}

void add_lengths(const Config& config, Graph& graph) {
    if (graph.cube) {
        return;
    }
    const bool by_length =
        config.is_set("link.latency_by_length") && config.boolean("link.latency_by_length");
    if (by_length ||
        (config.is_set("topology.columns") && !config.is("topology.columns", "auto"))) {
        graph.columns = columns_from(config, graph);
    }
    if (by_length) {
        set_latencies_by_length(graph, config.integer<unsigned>("link.latency_cycles"));
    }
}

void add_dies(const Config& config, Graph& graph) {
    if (!has_dies(config)) {
        return;
    }
    const unsigned latency = latency_from(config, "die_link.latency_cycles");
    cut_into_dies(graph, config.integers<unsigned>("topology.dies"), latency,
                  config.integer<unsigned>("die_link.cycles_per_flit"));
}

Faults faults_from(const Config& config) {
    Faults faults{.nodes = config.integers<RouterId>("topology.disabled_nodes"),
                  .routers = config.integers<RouterId>("topology.disabled_routers"),
                  .random_routers = config.integer<unsigned>("topology.random_disabled_routers"),
                  .random_links = config.integer<unsigned>("topology.random_disabled_links")};
    const std::vector<RouterId> ends = config.integers<RouterId>("topology.disabled_links");
    for (std::size_t at = 0; at < ends.size(); at += 2) {
        faults.links.emplace_back(ends[at], ends[at + 1]);
    }
    if (faults.random_routers + faults.random_links > 0) {
        faults.seed = config.integer("seed");
        faults.one_way = asks_for_one_way(config);
    }
    return faults;
}

}  // namespace

unsigned columns_from(const Config& config, const Graph& graph) {
    if (!config.is("topology.columns", "auto")) {
        return config.integer<unsigned>("topology.columns");
    }
    const unsigned columns = graph.cube ? graph.cube->radix.front() : graph.columns;
    if (columns == 0) {
        config.refuse(
            "topology.columns",
            fmt::format("the {} has no rows of its own, so give the number of routers in a row",
                        graph.description));
    }
    config.resolve("topology.columns", std::to_string(columns));
    return columns;
}

Graph graph_from(const Config& config) {
    Graph graph = intact_graph(config);
    add_lengths(config, graph);
    for (const Memory& memory : memories_from(config, graph)) {
        graph.memories.insert(graph.memories.end(), memory.routers.begin(), memory.routers.end());
    }
    add_dies(config, graph);
    disable(graph, faults_from(config));
    return graph;
}

}  // namespace cubenoc
