// The flattened butterfly, the dragonfly, the n-tree and the express mesh, and their routes.
#include <gmock/gmock.h>

#include "hw/analysis/deadlock.hpp"
#include "hw/analysis/paths.hpp"
#include "tests/hw/routing/networks.hpp"
#include "tests/support/refusal.hpp"

namespace cubenoc::test {
namespace {

/// Routers, cores, links, and the most links between two cores.
std::array<std::size_t, 4> sizes_of(Graph graph) {
    const Topology topology(std::move(graph));
    std::size_t ends = 0;
    std::uint32_t diameter = 0;
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        ends += topology.link_ports(RouterId{router});
    }
    for (std::uint32_t core = 0; core < topology.cores(); ++core) {
        diameter = std::max(
            diameter, topology.distances(RouterId{0})[index(topology.router_of(CoreId{core}))]);
    }
    return {topology.routers(), topology.cores(), ends / 2, diameter};
}

TEST(Families, HaveTheSizesOfTheirDefinitions) {
    using testing::ElementsAre;
    EXPECT_THAT(sizes_of(flatfly({4, 4, 4})), ElementsAre(64, 64, 64 * 9 / 2, 3));
    EXPECT_THAT(sizes_of(dragonfly(2, 4, 2)), ElementsAre(36, 72, 9 * 6 + 9 * 8 / 2, 3));
    EXPECT_THAT(sizes_of(ntree(4, 3)), ElementsAre(3 * 16, 64, 2 * 64, 4));
    EXPECT_THAT(sizes_of(crossbar(64)), ElementsAre(1, 64, 0, 0));
    EXPECT_THAT(sizes_of(express_mesh(4)), ElementsAre(16, 16, 16 * 4 / 2, 4));
}

TEST(Families, HaveTheProofsThatTheirDependencyGraphsConfirm) {
    for (const Graph& graph : {flatfly({3, 4}), dragonfly(2, 4, 2), ntree(3, 3), express_mesh(6)}) {
        EXPECT_TRUE(check_dependency_graph(design_of(graph, "table", 2)).deadlock_free)
            << graph.description;
    }
    EXPECT_TRUE(check_dependency_graph(design_of(ntree(2, 3), "nca", 1)).deadlock_free);
    EXPECT_TRUE(check_deadlock(design_of(dragonfly(2, 4, 2), "table", 1)).deadlock_free);
    EXPECT_FALSE(check_deadlock(design_of(dragonfly(2, 4, 2), "two_vcs", 1)).cycle.empty());
}

TEST(Families, AreRoutedAsAnyGraphWhereAProgramHasBuiltTheGraphOrPartsAreGone) {
    Graph own = kring(9, {1, 3});
    own.kind = "flatfly";
    Graph broken = flatfly({4});
    disable(broken, {.links = {{RouterId{0}, RouterId{3}}}});
    for (const Graph& graph : {own, broken}) {
        EXPECT_TRUE(check_dependency_graph(design_of(graph, "table")).deadlock_free);
    }
    EXPECT_EQ(path(design_of(broken, "table"), CoreId{0}, CoreId{3}).size(), 2);
}

TEST(Families, AreRefusedPastTheLimitsBeforeTheyAreBuilt) {
    EXPECT_THAT([] { flatfly({40, 40}); }, Refuses("79 ports"));
    EXPECT_THAT([] { flatfly(std::vector<unsigned>(16, 4)); },
                Refuses("routers that are possible"));
    EXPECT_THAT([] { dragonfly(kMaxRouters, kMaxRouters, kMaxRouters); },
                Refuses("routers that are possible"));
    EXPECT_THAT([] { ntree(32, 16); }, Refuses("routers that are possible"));
    EXPECT_THAT([] { crossbar(65); }, Refuses("topology.k"));
    EXPECT_THAT([] { express_mesh(5); }, Refuses("even"));
}

TEST(ShortestPaths, AvoidASlowLinkOnlyInItsSlowDirection) {
    Graph graph = flatfly({3});
    graph.routers[0].edges[0].latency_cycles = 3;
    const Design design = design_of(graph, "shortest");
    EXPECT_EQ(path(design, CoreId{0}, CoreId{1}).size(), 2);
    EXPECT_EQ(path(design, CoreId{1}, CoreId{0}).size(), 1);
    EXPECT_FALSE(check_deadlock(design_of(torus({5}), "shortest")).deadlock_free);
}

}  // namespace
}  // namespace cubenoc::test
