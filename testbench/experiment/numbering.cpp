#include "testbench/experiment/numbering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "testbench/design/anynet_file.hpp"
#include "testbench/design/graph_keys.hpp"

namespace cubenoc {
namespace {

constexpr std::string_view kNumberingKey = "traffic.numbering";

/// `cores` has the core for each of the pattern's numbers.
Destinations renumbered(const Destinations& pattern, const std::vector<CoreId>& cores) {
    if (pattern.cores() != cores.size()) {
        return pattern;
    }
    std::vector<CoreId> numbers(cores.size());
    for (std::uint32_t number = 0; number < cores.size(); ++number) {
        numbers[index(cores[number])] = CoreId{number};
    }
    return {pattern.cores(), pattern.uniform_share(), [&](CoreId source) {
                std::vector<Destinations::Target> targets;
                for (const Destinations::Target& target : pattern.targets(numbers[index(source)])) {
                    targets.push_back({cores[index(target.core)], target.share});
                }
                return targets;
            }};
}

Destinations by_tiles(const Config& config, const Topology& topology,
                      const std::function<Destinations(const Topology&)>& build) {
    const unsigned each = topology.cores(RouterId{0});
    const auto side = static_cast<unsigned>(std::sqrt(each));
    const unsigned columns = std::min(columns_from(config, topology.graph()), topology.routers());
    const bool alike =
        std::ranges::all_of(topology.graph().routers, [&](const GraphRouter& router) {
            return router.hosts == topology.graph().routers.front().hosts;
        });
    if (side * side != each || !alike || topology.routers() % columns != 0) {
        config.refuse(
            kNumberingKey,
            "that needs full rows of routers, which all have the same square number of cores");
    }
    std::vector<CoreId> cores;
    for (std::uint32_t tile = 0; tile < topology.cores(); ++tile) {
        const std::uint32_t x = tile % (columns * side);
        const std::uint32_t y = tile / (columns * side);
        cores.push_back(
            CoreId{(y / side * columns + x / side) * each + y % side * side + x % side});
    }
    return renumbered(build(Topology(mesh({columns * side, topology.routers() / columns * side}))),
                      cores);
}

std::vector<CoreId> listed_cores(const Config& config, const Topology& topology) {
    const std::filesystem::path file =
        topology.graph().kind == "file" ? config.path("topology.file") : "";
    const std::string text = file.empty() ? "" : config.read_input(file);
    if (!is_anynet(text)) {
        config.refuse(kNumberingKey, "that needs an anynet listing as topology.file");
    }
    std::vector<CoreId> cores;
    for (const std::uint32_t host : read_anynet(text, file.string()).hosts) {
        for (unsigned core = 0; core < topology.node().cores; ++core) {
            cores.push_back(CoreId{host * topology.node().cores + core});
        }
    }
    return cores;
}

}  // namespace

Destinations numbered_pattern(const Config& config, const Topology& topology,
                              const std::function<Destinations(const Topology&)>& build) {
    if (!config.is_set(kNumberingKey) || config.is(kNumberingKey, "cores")) {
        return build(topology);
    }
    if (topology.cores() != topology.intact_cores()) {
        config.refuse(kNumberingKey, "that needs a network in which no core is disabled");
    }
    return config.is(kNumberingKey, "tiles")
               ? by_tiles(config, topology, build)
               : renumbered(build(topology), listed_cores(config, topology));
}

}  // namespace cubenoc
