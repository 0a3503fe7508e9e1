// The dragonfly: fully linked groups of routers, with one global link between every two groups. A
// router's local edges come first. The global links of a group lead to the other groups in their
// order, and its routers take equal runs of them.
#include <cubenoc/registry.hpp>

#include <algorithm>

#include "hw/topology/families.hpp"
#include "hw/topology/shapes.hpp"

namespace cubenoc {
namespace {

/// One number k stands for the balanced dragonfly, k x 2k x k.
Graph dragonfly_of(const Shape& shape) {
    const std::vector<unsigned> k = shape.k();
    if (k.size() != 1 && k.size() != 3) {
        refuse(
            "topology.k is {}; a dragonfly needs one number, or three: the hosts of a router, the "
            "routers of a group and the global links of a router",
            fmt::join(k, "x"));
    }
    return dragonfly(k.front(), k.size() == 3 ? k[1] : 2 * k.front(), k.back(),
                     shape.global_latency_cycles());
}

const DefaultRegistration<TopologyBuilder> kDragonfly{"dragonfly", {dragonfly_of}};

}  // namespace

Graph dragonfly(unsigned hosts, unsigned group_routers, unsigned global_links,
                unsigned global_latency_cycles) {
    require_range("topology.k", std::min({hosts, group_routers, global_links}), 1, kMaxRouters);
    const std::uint64_t groups = std::uint64_t{group_routers} * global_links + 1;
    Graph graph{.kind = "dragonfly", .family = GraphFamily::dragonfly};
    graph.description = fmt::format("dragonfly of {} groups of {}", groups, group_routers);
    require_fits(graph.description, groups * group_routers,
                 std::uint64_t{hosts} + group_routers - 1 + global_links);
    graph.host_radix = {hosts, group_routers, static_cast<unsigned>(groups)};
    graph.routers.assign(groups * group_routers, {.hosts = hosts});
    const auto gateway = [&](unsigned from, unsigned to) {
        return RouterId{from * group_routers + among_others(from, to) / global_links};
    };
    for (unsigned group = 0; group < groups; ++group) {
        connect_all(graph, group * group_routers, group_routers, 1);
    }
    for (unsigned a = 0; a < groups; ++a) {
        for (unsigned b = a + 1; b < groups; ++b) {
            connect(graph, gateway(a, b), gateway(b, a), global_latency_cycles);
        }
    }
    return graph;
}

}  // namespace cubenoc
