#include "hw/routing/tables.hpp"

#include <cubenoc/registry.hpp>

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/topology/faults.hpp"

namespace cubenoc {
namespace {

std::unique_ptr<Routing> build_table(const Topology& topology, const RoutingOptions& options) {
    if (topology.graph().cube && has_holes(topology.graph())) {
        return detour_table(topology, options);
    }
    if (!routes_by_numbers(topology)) {
        return up_down_table(topology, options.vcs);
    }
    if (topology.graph().kind == "fattree") {
        return fat_tree_table(topology);
    }
    if (topology.graph().kind == "bcube") {
        return bcube_table(topology);
    }
    switch (topology.graph().family) {
        case GraphFamily::flatfly:
            return flatfly_table(topology);
        case GraphFamily::dragonfly:
            return options.vcs > 1 ? dragonfly_table(topology) : up_down_table(topology, 1);
        case GraphFamily::ntree:
            return ntree_table(topology);
        case GraphFamily::express_mesh:
            return express_mesh_table(topology);
        default:
            return up_down_table(topology, options.vcs);
    }
}

const Registration<RoutingBuilder> kTable{"table", {build_table}};

}  // namespace

bool routes_by_numbers(const Topology& topology) {
    return !has_faults(topology) &&
           std::ranges::all_of(topology.graph().memories,
                               [&](RouterId router) { return topology.cores(router) > 0; });
}

void require_family(std::string_view routing, const Topology& topology, GraphFamily family,
                    std::string_view kind) {
    if (topology.graph().family != family || !routes_by_numbers(topology)) {
        refuse(
            "router.routing={} needs topology.kind={}, with nothing disabled and no memory on a "
            "switch; on this {} use auto",
            routing, kind, topology.graph().description);
    }
}

void require_table_fits(const Topology& topology) {
    if (std::uint64_t{topology.routers()} * topology.endpoints() > kMaxTableEntries) {
        refuse(
            "router.routing=table needs an entry for each of {} routers and {} {}, but at "
            "most {} entries are possible",
            topology.routers(), topology.endpoints(),
            topology.memories() == 0 ? "cores" : "endpoints", kMaxTableEntries);
    }
}

PortMask ports_towards(const Topology& topology, RouterId router, RouterId neighbour) {
    const std::vector<Edge>& edges = topology.edges(router);
    PortMask ports = 0;
    for (unsigned edge = 0; edge < edges.size(); ++edge) {
        if (edges[edge].connected && edges[edge].peer == neighbour) {
            ports |= topology.edge_ports(edge);
        }
    }
    return ports;
}

}  // namespace cubenoc
