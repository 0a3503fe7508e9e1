// The flattened butterfly: routers with the coordinates of a mesh, each linked to all that differ
// from it in one coordinate. A router's edges come dimension by dimension.
#include <cubenoc/registry.hpp>

#include <algorithm>
#include <numeric>

#include "hw/topology/shapes.hpp"

namespace cubenoc {
namespace {

const DefaultRegistration<TopologyBuilder> kFlatfly{
    "flatfly", {[](const Shape& shape) { return flatfly(cube_radix(shape)); }}};

}  // namespace

Graph flatfly(const std::vector<unsigned>& radix) {
    require_range("topology.n", radix.size(), 1, kMaxDimensions);
    require_range("topology.k", std::ranges::min(radix), 1, kMaxRouters);
    Graph graph{.kind = "flatfly",
                .host_radix = radix,
                .family = GraphFamily::flatfly,
                .columns = radix.front()};
    graph.description = radix.size() == 1
                            ? fmt::format("1-D flattened butterfly of radix {}", radix.front())
                            : fmt::format("{} flattened butterfly", fmt::join(radix, "x"));
    const std::uint64_t links =
        std::accumulate(radix.begin(), radix.end(), std::uint64_t{0}) - radix.size();
    require_fits(graph.description, capped_product(radix), links + 1);
    graph.routers.resize(capped_product(radix));
    std::uint32_t stride = 1;
    for (const unsigned k : radix) {
        for (std::uint32_t router = 0; router < graph.routers.size(); ++router) {
            if (router / stride % k == 0) {
                connect_all(graph, router, k, stride);
            }
        }
        stride *= k;
    }
    return graph;
}

}  // namespace cubenoc
