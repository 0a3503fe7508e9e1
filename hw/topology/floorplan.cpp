#include "hw/topology/floorplan.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/topology/faults.hpp"

namespace cubenoc {
namespace {

unsigned dimension_of_edge(const Cube& cube, unsigned edge) {
    return cube.hypercube ? edge : edge / 2;
}

/// For a graph that has columns.
unsigned tiles_apart(const Graph& graph, RouterId a, RouterId b) {
    const auto apart = [](std::uint32_t x, std::uint32_t y) {
        return std::max(x, y) - std::min(x, y);
    };
    return apart(index(a) % graph.columns, index(b) % graph.columns) +
           apart(index(a) / graph.columns, index(b) / graph.columns);
}

void require_equal_dies(const Graph& graph, const std::vector<unsigned>& dies) {
    const auto refuse_dies = [&](const std::string& why) {
        refuse("topology.dies is {}; {}", fmt::join(dies, "x"), why);
    };
    if (!graph.cube) {
        refuse_dies(
            "only a torus, mesh or hypercube can be cut into dies. A graph file marks the links "
            "between dies in its column cycles_per_flit");
    }
    const std::vector<unsigned>& radix = graph.cube->radix;
    if (dies.size() > radix.size()) {
        refuse_dies(fmt::format("that is more dimensions than the {} has", graph.description));
    }
    for (std::size_t dimension = 0; dimension < dies.size(); ++dimension) {
        if (dies[dimension] == 0 || radix[dimension] % dies[dimension] != 0) {
            refuse_dies(fmt::format("the {} routers along dimension {} do not make {} equal dies",
                                    radix[dimension], dimension, dies[dimension]));
        }
    }
}

}  // namespace

unsigned tile_of(const Cube& cube, RouterId router, unsigned dimension) {
    const unsigned x = coordinate(cube, router, dimension);
    return cube.folded ? std::min(2 * x, 2 * (cube.radix[dimension] - x) - 1) : x;
}

unsigned length_tiles(const Topology& topology, PortId link_port) {
    const std::optional<Cube>& cube = topology.graph().cube;
    const unsigned edge = link_port.port / topology.link().lanes;
    if (const std::optional<PortId> peer = topology.peer(link_port);
        peer && topology.graph().columns > 0) {
        return tiles_apart(topology.graph(), link_port.router, peer->router);
    }
    if (!cube || dimension_of_edge(*cube, edge) >= cube->radix.size()) {
        return 1;
    }
    const unsigned dimension = dimension_of_edge(*cube, edge);
    const unsigned near = tile_of(*cube, link_port.router, dimension);
    const unsigned far = tile_of(*cube, topology.edges(link_port.router)[edge].peer, dimension);
    return std::max(near, far) - std::min(near, far);
}

LineCut cut_of(const Topology& topology, RouterId router, unsigned edge) {
    const Cube& cube = *topology.graph().cube;
    const unsigned dimension = dimension_of_edge(cube, edge);
    const Edge& link = topology.edges(router)[edge];
    return {dimension,
            link.connected ? coordinate(cube, std::max(router, link.peer), dimension) : 0};
}

void set_latencies_by_length(Graph& graph, unsigned tile_cycles) {
    for (std::uint32_t router = 0; router < graph.routers.size(); ++router) {
        for (Edge& edge : graph.routers[router].edges) {
            if (edge.connected && edge.latency_cycles == 0) {
                edge.latency_cycles = tile_cycles * tiles_apart(graph, RouterId{router}, edge.peer);
            }
        }
    }
}

bool has_die_links(const Graph& graph) {
    return std::ranges::any_of(graph.routers, [](const GraphRouter& router) {
        return std::ranges::any_of(router.edges, [](const Edge& edge) {
            return edge.connected && edge.cycles_per_flit > 0;
        });
    });
}

bool is_regular_cube(const Graph& graph) {
    return graph.cube && !has_holes(graph) && !has_die_links(graph);
}

void cut_into_dies(Graph& graph, std::vector<unsigned> dies, unsigned latency_cycles,
                   unsigned cycles_per_flit) {
    require_range("die_link.latency_cycles", latency_cycles, 1, kMaxLatencyCycles);
    require_range("die_link.cycles_per_flit", cycles_per_flit, 1, kMaxCyclesPerFlit);
    require_equal_dies(graph, dies);
    Cube& cube = *graph.cube;
    dies.resize(cube.radix.size(), 1);
    cube.dies = dies;
    const auto same_die = [&](RouterId a, RouterId b) {
        for (unsigned dimension = 0; dimension < dies.size(); ++dimension) {
            const unsigned side = cube.radix[dimension] / dies[dimension];
            if (tile_of(cube, a, dimension) / side != tile_of(cube, b, dimension) / side) {
                return false;
            }
        }
        return true;
    };
    for (std::uint32_t router = 0; router < graph.routers.size(); ++router) {
        for (Edge& edge : graph.routers[router].edges) {
            if (edge.connected && !same_die(RouterId{router}, edge.peer)) {
                edge.latency_cycles = std::max(edge.latency_cycles, latency_cycles);
                edge.cycles_per_flit = cycles_per_flit;
            }
        }
    }
    graph.description += fmt::format(" on {} dies", fmt::join(dies, "x"));
}

}  // namespace cubenoc
