#include "traffic/collectives/distances.hpp"

#include <algorithm>
#include <queue>

#include "hw/design/pipeline.hpp"
#include "hw/design/rates.hpp"
#include "hw/topology/endpoints.hpp"
#include "hw/topology/floorplan.hpp"

namespace cubenoc {
namespace {

bool wraps_round(const Graph& graph, RouterId router, unsigned edge) {
    if (!graph.cube || !graph.cube->wraps || graph.cube->hypercube) {
        return false;
    }
    const unsigned x = coordinate(*graph.cube, router, edge / 2);
    return x == (edge % 2 == 1 ? 0 : graph.cube->radix[edge / 2] - 1);
}

}  // namespace

LoneFlitTimes::LoneFlitTimes(const Design& design)
    : topology_(*design.topology),
      stages_(design.router.trees > 0 ? body_stages(design.router) : design.router.stages),
      regular_(is_regular_cube(topology_.graph())),
      searched_(topology_.routers()) {
    for (std::uint32_t router = 0; router < topology_.routers(); ++router) {
        const std::vector<Edge>& edges = topology_.edges(RouterId{router});
        for (unsigned edge = 0; edge < edges.size(); ++edge) {
            if (edges[edge].connected) {
                Cycle& least = wraps_round(topology_.graph(), RouterId{router}, edge)
                                   ? wrap_hop_cycles_
                                   : hop_cycles_;
                least = std::min<Cycle>(least, edges[edge].latency_cycles);
            }
        }
    }
    hop_cycles_ += stages_;
    wrap_hop_cycles_ += stages_;
}

Cycle LoneFlitTimes::between(CoreId from, CoreId to) {
    const RouterId first = topology_.router_of(from);
    const RouterId last = topology_.router_of(to);
    const Cycle one_router = lone_latency(stages_, 0, 0, 1);
    if (first == last) {
        return share_port(topology_, from, to) ? bypass_latency(1) : one_router;
    }
    return one_router + std::max(topology_.graph().cube ? across_cube(first, last) : 0,
                                 regular_ ? 0 : across_graph(first, last));
}

Cycle LoneFlitTimes::across_cube(RouterId from, RouterId to) const {
    const Cube& cube = *topology_.graph().cube;
    Cycle cycles = 0;
    std::uint32_t a = index(from);
    std::uint32_t b = index(to);
    for (const unsigned k : cube.radix) {
        const unsigned apart = std::max(a % k, b % k) - std::min(a % k, b % k);
        const Cycle straight = apart * hop_cycles_;
        const Cycle round = (k - apart - 1) * hop_cycles_ + wrap_hop_cycles_;
        cycles += cube.wraps ? std::min(straight, round) : straight;
        a /= k;
        b /= k;
    }
    return cycles;
}

Cycle LoneFlitTimes::across_graph(RouterId from, RouterId to) {
    constexpr std::uint64_t kMostSearchedRouters = 1U << 21U;
    if (!searched_[index(to)].empty()) {
        return searched_[index(to)][index(from)];
    }
    std::vector<std::uint32_t>& cycles = searched_[index(from)];
    if (cycles.empty() && searched_routers_ < kMostSearchedRouters) {
        cycles = search_from(from);
        searched_routers_ += cycles.size();
    }
    return cycles.empty() ? std::min(hop_cycles_, wrap_hop_cycles_) : cycles[index(to)];
}

std::vector<std::uint32_t> LoneFlitTimes::search_from(RouterId from) const {
    using Reached = std::pair<std::uint32_t, RouterId>;
    std::vector<std::uint32_t> cycles(topology_.routers(), ~std::uint32_t{0});
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> nearest;
    nearest.emplace(cycles[index(from)] = 0, from);
    while (!nearest.empty()) {
        const auto [so_far, router] = nearest.top();
        nearest.pop();
        for (const Edge& edge : topology_.edges(router)) {
            if (!edge.connected) {
                continue;
            }
            // One search serves both directions, so a link counts with its faster one.
            const unsigned latency = std::min(
                edge.latency_cycles, topology_.edges(edge.peer)[edge.peer_edge].latency_cycles);
            const std::uint32_t further =
                so_far + stages_ + crossing_cycles(latency, edge.cycles_per_flit);
            if (further < cycles[index(edge.peer)]) {
                nearest.emplace(cycles[index(edge.peer)] = further, edge.peer);
            }
        }
    }
    return cycles;
}

}  // namespace cubenoc
