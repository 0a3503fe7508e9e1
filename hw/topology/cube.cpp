// The k-ary n-cubes: torus, mesh and hypercube.
#include <cubenoc/registry.hpp>

#include "hw/topology/shapes.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// Links every router to the next one in the + direction of `dimension`.
void link_dimension(Graph& graph, unsigned dimension, std::uint32_t stride,
                    unsigned wrap_latency_cycles) {
    const Cube& cube = *graph.cube;
    const unsigned k = cube.radix[dimension];
    const unsigned plus = cube_edge(cube, dimension, false);
    const unsigned minus = cube_edge(cube, dimension, true);
    for (std::uint32_t router = 0; router < graph.routers.size(); ++router) {
        const bool last = router / stride % k == k - 1;
        if (last && (!cube.wraps || k == 1)) {
            continue;
        }
        const std::uint32_t next = last ? router - (k - 1) * stride : router + stride;
        const unsigned latency = last ? wrap_latency_cycles : 0;
        graph.routers[router].edges[plus] = {RouterId{next}, minus, latency, true};
        graph.routers[next].edges[minus] = {RouterId{router}, plus, latency, true};
    }
}

Graph build_cube(const std::string& kind, const Cube& cube, unsigned wrap_latency_cycles) {
    require_range("topology.n", cube.radix.size(), 1, kMaxDimensions);
    require_range("topology.k", std::ranges::min(cube.radix), 1, kMaxRouters);
    const std::string size = fmt::format("{}", fmt::join(cube.radix, "x"));
    const std::uint64_t routers = capped_product(cube.radix);
    if (routers > kMaxRouters) {
        refuse("topology.k and topology.n give a {} {}, but at most {} routers are possible", size,
               kind, kMaxRouters);
    }
    const auto dimensions = static_cast<unsigned>(cube.radix.size());
    Graph graph{.kind = kind, .cube = cube, .host_radix = cube.radix};
    graph.description = cube.hypercube    ? fmt::format("hypercube of {} routers", routers)
                        : dimensions == 1 ? fmt::format("1-D {} of {} router{}", kind, routers,
                                                        routers == 1 ? "" : "s")
                                          : fmt::format("{} {}", size, kind);
    graph.routers.assign(routers, {.edges = std::vector<Edge>(cube_edge(cube, dimensions, false))});
    std::uint32_t stride = 1;
    for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
        link_dimension(graph, dimension, stride, wrap_latency_cycles);
        stride *= cube.radix[dimension];
    }
    return graph;
}

Graph torus_of(const Shape& shape) {
    return shape.folded() ? folded_torus(cube_radix(shape))
                          : torus(cube_radix(shape), shape.wrap_latency_cycles());
}

const Registration<TopologyBuilder> kTorus{"torus", {torus_of}};
const Registration<TopologyBuilder> kMesh{
    "mesh", {[](const Shape& shape) { return mesh(cube_radix(shape)); }}};
const Registration<TopologyBuilder> kHypercube{
    "hypercube", {[](const Shape& shape) { return hypercube(shape.n()); }}};

}  // namespace

unsigned coordinate(const Cube& cube, RouterId router, unsigned dimension) {
    std::uint32_t rest = index(router);
    for (unsigned lower = 0; lower < dimension; ++lower) {
        rest /= cube.radix[lower];
    }
    return rest % cube.radix[dimension];
}

unsigned cube_edge(const Cube& cube, unsigned dimension, bool minus) {
    return cube.hypercube ? dimension : 2 * dimension + (minus ? 1 : 0);
}

Graph torus(const std::vector<unsigned>& radix, unsigned wrap_latency_cycles) {
    return build_cube("torus", {.radix = radix, .wraps = true}, wrap_latency_cycles);
}

Graph folded_torus(const std::vector<unsigned>& radix) {
    Graph graph = build_cube("torus", {.radix = radix, .wraps = true, .folded = true}, 0);
    graph.description.insert(0, "folded ");
    return graph;
}

Graph mesh(const std::vector<unsigned>& radix) { return build_cube("mesh", {.radix = radix}, 0); }

Graph hypercube(unsigned dimensions) {
    require_range("topology.n", dimensions, 1, kMaxDimensions);
    return build_cube("hypercube",
                      {.radix = std::vector<unsigned>(dimensions, 2), .hypercube = true}, 0);
}

}  // namespace cubenoc
