// Balfour and Dally's mesh with express links. The edges that a square mesh leaves free at its rim
// link each router there to the one that lies half the side further along that rim.
#include <cubenoc/registry.hpp>

#include "hw/topology/shapes.hpp"

namespace cubenoc {
namespace {

const DefaultRegistration<TopologyBuilder> kExpressMesh{
    "express_mesh",
    {[](const Shape& shape) { return express_mesh(single_radix(shape, "express_mesh")); }}};

}  // namespace

Graph express_mesh(unsigned k) {
    if (k % 2 != 0) {
        refuse("topology.k is {}; an express mesh needs an even radix", k);
    }
    Graph graph = mesh({k, k});
    for (std::uint32_t router = 0; router < graph.routers.size(); ++router) {
        for (unsigned number = 0; number < graph.routers[router].edges.size(); ++number) {
            const std::uint32_t stride = number < 2 ? k : 1;
            const std::uint32_t half = k / 2 * stride;
            if (Edge& edge = graph.routers[router].edges[number]; !edge.connected) {
                edge = {RouterId{router / stride % k < k / 2 ? router + half : router - half},
                        number, 0, true};
            }
        }
    }
    graph.kind = "express_mesh";
    graph.description = fmt::format("{0}x{0} express mesh", k);
    graph.cube.reset();
    graph.family = GraphFamily::express_mesh;
    graph.columns = k;
    return graph;
}

}  // namespace cubenoc
