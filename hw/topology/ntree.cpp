// The k-ary n-tree: n levels of k^(n-1) routers each, the leaves first, with k hosts on a leaf. A
// router of level l + 1 is linked to those of level l whose places differ from its own at most in
// digit l. Its edges lead down first, then up. A tree of one level is a crossbar.
#include <cubenoc/registry.hpp>

#include "hw/topology/shapes.hpp"

namespace cubenoc {
namespace {

const DefaultRegistration<TopologyBuilder> kNtree{
    "ntree", {[](const Shape& shape) { return ntree(single_radix(shape, "ntree"), shape.n()); }}};
const DefaultRegistration<TopologyBuilder> kCrossbar{
    "crossbar", {[](const Shape& shape) { return crossbar(single_radix(shape, "crossbar")); }}};

}  // namespace

Graph ntree(unsigned k, unsigned levels) {
    require_range("topology.k", k, 1, kMaxPorts);
    require_range("topology.n", levels, 1, kMaxDimensions);
    Graph graph{.kind = "ntree",
                .description = fmt::format("{}-ary {}-tree", k, levels),
                .host_radix = std::vector<unsigned>(levels, k),
                .family = GraphFamily::ntree};
    const std::uint64_t routers = levels * capped_product(std::vector<unsigned>(levels - 1, k));
    require_fits(graph.description, routers, levels == 1 ? k : 2 * k);
    const auto width = static_cast<std::uint32_t>(routers / levels);
    graph.routers.assign(width, {.hosts = k});
    graph.routers.resize(routers, {.hosts = 0});
    std::uint32_t stride = 1;
    for (unsigned level = 1; level < levels; ++level, stride *= k) {
        for (std::uint32_t place = 0; place < width; ++place) {
            const std::uint32_t first_child =
                (level - 1) * width + place - place / stride % k * stride;
            for (unsigned digit = 0; digit < k; ++digit) {
                connect(graph, RouterId{level * width + place},
                        RouterId{first_child + digit * stride});
            }
        }
    }
    return graph;
}

Graph crossbar(unsigned hosts) {
    Graph graph = ntree(hosts, 1);
    graph.kind = "crossbar";
    graph.description = fmt::format("{0}x{0} crossbar", hosts);
    return graph;
}

}  // namespace cubenoc
