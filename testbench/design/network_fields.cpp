#include "testbench/design/network_fields.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hw/design/tree_table.hpp"
#include "hw/topology/faults.hpp"
#include "io/words.hpp"

namespace cubenoc {

Json network_fields(const Topology& topology) {
    const Graph& graph = topology.graph();
    const Faults faults = faults_of(graph);
    return {{"description", graph.description},
            {"kind", graph.kind},
            {"routers", topology.routers()},
            {"cores", topology.cores()},
            {"radix", graph.cube ? Json(graph.cube->radix) : Json()},
            {"wraps", graph.cube ? Json(graph.cube->wraps) : Json()},
            {"folded", graph.cube ? Json(graph.cube->folded) : Json()},
            {"dies", graph.cube && !graph.cube->dies.empty() ? Json(graph.cube->dies) : Json()},
            {"disabled_routers", faults.routers},
            {"disabled_links", faults.links},
            {"disabled_nodes", faults.nodes}};
}

Json tree_fields(const Design& design) {
    const TreeTable& table = trees_of(design);
    Json trees;
    for (TreeId id = 0; id < table.size(); ++id) {
        const Tree& tree = table[id];
        Json links = Json::array();
        for (const PortId link : tree.links) {
            links.push_back(
                {index(link.router), index(design.topology->peer(link).value().router)});
        }
        trees.push_back({{"slot", table.slot_of(id)},
                         {"root", tree.root.value()},
                         {"port", tree.port},
                         {"members", tree.members},
                         {"links", std::move(links)}});
    }
    return trees;
}

std::string tree_words(const Json& trees) {
    unsigned slots = 0;
    for (const Json& tree : trees) {
        slots = std::max(slots, tree.at("slot").get<unsigned>() + 1);
    }
    return fmt::format("{} in {}", counted(trees.size(), "tree"), counted(slots, "slot"));
}

std::string disabled_words(const Json& network) {
    constexpr std::size_t kShown = 12;
    std::vector<std::string> kinds;
    for (const std::string kind : {"router", "link", "node"}) {
        const Json parts = network.value("disabled_" + kind + "s", Json::array());
        std::vector<std::string> names;
        for (std::size_t at = 0; at < std::min(parts.size(), kShown); ++at) {
            const Json& part = parts[at];
            names.push_back(part.is_array() ? part[0].dump() + "-" + part[1].dump() : part.dump());
        }
        if (parts.size() > kShown) {
            names.push_back(fmt::format("and {} more", parts.size() - kShown));
        }
        if (!names.empty()) {
            kinds.push_back(
                fmt::format("{}{} {}", kind, parts.size() == 1 ? "" : "s", fmt::join(names, ", ")));
        }
    }
    return fmt::to_string(fmt::join(kinds, "; "));
}

}  // namespace cubenoc
