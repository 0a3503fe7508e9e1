#include "testbench/sweep/point.hpp"

#include <nlohmann/json.hpp>

#include <map>
#include <optional>

#include "hw/topology/faults.hpp"
#include "testbench/cli/progress.hpp"
#include "testbench/experiment/experiment.hpp"
#include "testbench/synth/rtl_keys.hpp"
#include "testbench/synth/synth.hpp"

namespace cubenoc {
namespace {

/// The first router with each number of ports stands for all that have as many, and that are the
/// user's own if it is.
std::uint64_t network_area(Config config, const Design& design) {
    const Topology& topology = *design.topology;
    const std::vector<RouterId> own = own_routers_from(config, design).routers;
    std::map<std::pair<unsigned, bool>, std::uint64_t> areas;
    std::uint64_t total = 0;
    for (const RouterId router : working_routers(topology.graph())) {
        const auto [area, fresh] =
            areas.try_emplace({topology.ports(router), std::ranges::binary_search(own, router)});
        if (fresh) {
            config.set("synth.router", std::to_string(index(router)));
            area->second = synthesis_fields(config)["area"]["gate_equivalents"];
        }
        total += area->second;
    }
    return total;
}

void add_area(Json& result, Config config, const Design& design) {
    if (design.router.route_hops > config.integer("rtl.route_hops")) {
        config.set("rtl.route_hops", std::to_string(design.router.route_hops));
        config.set("rtl.route_classes", std::to_string(design.router.route_classes));
    }
    const Json router = synthesis_fields(config);
    result["area"].update(router["area"]);
    result["area"]["network_gate_equivalents"] = network_area(config, design);
    result["timing"] = router["timing"];
    result["config"].update(config_json(config), true);
    result["inputs"].update(inputs_json(config));
}

}  // namespace

Json run_point(const Config& config, const PointTask& task) {
    std::optional<Design> design;
    RunOptions options;
    options.plain = true;
    options.most_threads = task.most_threads;
    options.interrupted = interrupted;
    // A workload's source routes change the routers, so the area is that of what was simulated.
    options.configured = [&design](const Design& simulated) { design = simulated; };
    const auto simulate = [&options](const Config& settled) {
        Json result = run_experiment(settled, options);
        result["warnings"] = settled.warnings();
        result["unused_keys"] = settled.unused_keys();
        return result;
    };
    Json result = task.saturation ? find_saturation(config, simulate) : simulate(config);
    if (task.area && design && exit_status(status_of(result)) == 0) {
        add_area(result, config, *design);
    }
    return result;
}

}  // namespace cubenoc
