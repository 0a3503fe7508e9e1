// Disabled parts, and the routes round them.
#include <cubenoc/registry.hpp>

#include "hw/analysis/deadlock.hpp"
#include "hw/topology/faults.hpp"
#include "hw/topology/floorplan.hpp"
#include "tests/hw/routing/networks.hpp"
#include "tests/support/refusal.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

namespace cubenoc::test {
namespace {

Graph harvested(Graph graph, const Faults& faults) {
    disable(graph, faults);
    return graph;
}

Graph two_holes(Graph graph) {
    return harvested(std::move(graph), {.routers = {RouterId{19}, RouterId{44}}});
}

/// Calls `visit(source, destination, path)` for each pair of cores.
template <class Visit>
void for_each_path(const Design& design, const Visit& visit) {
    const std::uint32_t cores = design.topology->cores();
    for (std::uint32_t pair = 0; pair < cores * cores; ++pair) {
        const CoreId source{pair / cores};
        const CoreId destination{pair % cores};
        visit(design.topology->router_of(source), design.topology->router_of(destination),
              path(design, source, destination));
    }
}

TEST(DisabledParts, KeepTheRoutersNumbersAndCloseTheCoresGaps) {
    const Topology topology(harvested(mesh({3, 3}), {.nodes = {RouterId{1}},
                                                     .routers = {RouterId{4}},
                                                     .links = {{RouterId{8}, RouterId{7}}}}),
                            {.cores = 2});
    EXPECT_EQ(topology.graph().description, "3x3 mesh with 1 router, 1 link and 1 node disabled");
    EXPECT_EQ(topology.routers(), 9);
    EXPECT_EQ(topology.cores(), 14);
    EXPECT_EQ(topology.name(topology.router_of(CoreId{7})), "5 (2,1)");
    EXPECT_EQ(topology.intact_number(CoreId{7}), 11);
    EXPECT_EQ(topology.core_with_intact_number(11), CoreId{7});
    for (const std::uint32_t gone : {2, 3, 8, 9, 18}) {
        EXPECT_EQ(topology.core_with_intact_number(gone), std::nullopt);
    }
    // The way from 7 to 8 now leads round the rim, and through the node whose cores are off.
    EXPECT_EQ(topology.distances(RouterId{7})[8], 7);
}

TEST(DisabledParts, ThatSplitTheNetworkAreRefusedWithItsPieces) {
    const auto cut = [](const Faults& faults) {
        return [=] { Topology(harvested(mesh({4, 4}), faults)); };
    };
    EXPECT_THAT(cut({.routers = {RouterId{1}, RouterId{4}}}),
                Refuses("2 parts: router 0 (0,0); routers 2 to 3, 5 to 15."));
    EXPECT_THAT(cut({.links = {{RouterId{0}, RouterId{5}}}}),
                Refuses("no link between routers 0 and 5"));
    EXPECT_THAT(cut({.nodes = {RouterId{16}}}), Refuses("disabled_nodes", "0 to 15"));
    // A spanning tree keeps 15 of the 24 links.
    EXPECT_NO_THROW(cut({.random_links = 9})());
    EXPECT_THAT(cut({.random_links = 10}), Refuses("can lose only 9"));
    EXPECT_NO_THROW(cut({.random_routers = 15})());
    EXPECT_THAT(cut({.random_routers = 16}), Refuses("can lose only 15"));
}

TEST(DisabledParts, AreDrawnFromTheSeedAndSpareTheMemories) {
    std::set<RouterId> ever;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Graph graph = mesh({4, 4});
        graph.memories = {RouterId{5}};
        const Faults asked{
            .routers = {RouterId{0}}, .random_routers = 2, .random_links = 2, .seed = seed};
        const Faults found = faults_of(Topology(harvested(graph, asked)).graph());
        EXPECT_EQ(found.routers.size(), 3);
        EXPECT_EQ(found.links.size(), 2);
        EXPECT_EQ(found.routers, faults_of(harvested(graph, asked)).routers);
        ever.insert(found.routers.begin(), found.routers.end());
    }
    EXPECT_EQ(ever.size(), 15);
    EXPECT_FALSE(ever.contains(RouterId{5}));
}

TEST(Detours, AreShortestPathsRoundTwoHoles) {
    for (const Graph& graph : {mesh({8, 8}), mesh({4, 4, 4}), hypercube(6)}) {
        const Design design = design_of(two_holes(graph), "table");
        EXPECT_EQ(design.routing->needs().classes, 2);
        for_each_path(design, [&](RouterId from, RouterId to, const std::vector<PortId>& links) {
            ASSERT_EQ(links.size(), design.topology->distances(from)[index(to)]);
        });
    }
}

// Without its corner, a mesh needs a detour only for the routes that would turn there.
TEST(Detours, MostlyKeepTheDimensionOrder) {
    for (const std::vector<unsigned>& order : {std::vector{0U, 1U}, {1U, 0U}}) {
        Design design = design_of(harvested(mesh({8, 8}), {.routers = {RouterId{0}}}), "dor");
        design.routing = Registry<RoutingBuilder>::get("dor").build(
            *design.topology, {.dimension_order = [&] { return order; }});
        unsigned in_order = 0;
        for_each_path(design, [&](RouterId, RouterId, const std::vector<PortId>& links) {
            in_order += std::ranges::is_sorted(
                links, {}, [&](PortId link) { return link.port / 2 != order.front(); });
        });
        EXPECT_GT(in_order, 0.9 * 63 * 63);
    }
}

TEST(Detours, KeepToTheDirectionOfAOneWayTorus) {
    const Topology topology(two_holes(torus({8, 8})));
    const auto build = [&](unsigned vcs) {
        return Registry<RoutingBuilder>::get("table").build(
            topology, {.vcs = vcs, .direction = [] { return Direction::minus; }});
    };
    const Design design{std::make_shared<Topology>(topology), build(4)};
    EXPECT_TRUE(check_dependency_graph(design).deadlock_free);
    for_each_path(design, [](RouterId, RouterId, const std::vector<PortId>& links) {
        ASSERT_TRUE(std::ranges::all_of(links, [](PortId link) { return link.port % 2 == 1; }));
    });
    EXPECT_THAT([&] { build(1); }, Refuses("router.direction", "router.vcs=1"));
}

TEST(Detours, AreNotThoseOfAdaptiveOrRandomRouting) {
    for (const char* const routing : {"duato", "valiant"}) {
        EXPECT_THAT(
            [&] {
                design_of(two_holes(mesh({8, 8})), routing);
            },
            Refuses(routing, "cannot go round the holes"));
        EXPECT_NO_THROW(design_of(harvested(mesh({8, 8}), {.nodes = {RouterId{19}}}), routing));
    }
}

// The graph, and not the table's own proof, gives the verdict. It also finds a lost packet.
RC_GTEST_PROP(Detours, HaveNoDependencyCycleWithAnyNumberOfVcs, ()) {
    const std::vector<unsigned> radix{draw(2, 7), draw(2, 5), draw(1, 2)};
    const std::array graphs{mesh(radix), torus(radix), hypercube(draw(3, 5)), fat_tree(4),
                            bcube(3, 2)};
    Graph graph = graphs.at(draw(0, 4));
    try {
        disable(graph,
                {.random_routers = draw(0, 6), .random_links = draw(0, 6), .seed = draw(0, 1000)});
    } catch (const InvalidInput&) {
        RC_DISCARD("too many faults");
    }
    const unsigned vcs = draw(1, 5);
    const Design design =
        make_design(Topology(graph, {}, {.lanes = draw(1, 2)}), "table", {.vcs = vcs});
    RC_ASSERT(design.routing->needs().classes <= vcs);
    RC_ASSERT(check_dependency_graph(design).deadlock_free);
}

TEST(OneWayRouting, NeedsItsDateline) {
    for (const char* const routing : {"dor", "duato", "valiant"}) {
        for (const Direction direction : {Direction::plus, Direction::minus}) {
            Design design = design_of(torus({5, 2, 3}), routing);
            design.routing = Registry<RoutingBuilder>::get(routing).build(
                *design.topology, {.direction = [=] { return direction; },
                                   .dimension_order =
                                       [] {
                                           return std::vector{2U, 0U, 1U};
                                       }});
            EXPECT_TRUE(check_dependency_graph(design).deadlock_free) << routing;
            design.router.vcs = 1;
            EXPECT_FALSE(check_deadlock(design, 0).cycle.empty()) << routing;
        }
    }
}

TEST(Floorplans, OfAFoldedTorusHaveShortWiresAndTwoOfThemAcrossEachCut) {
    const auto lengths_and_cuts = [](Graph graph) {
        cut_into_dies(graph, {4}, 5, 2);
        const Topology ring(graph);
        std::pair<std::vector<unsigned>, std::vector<unsigned>> found;
        for (std::uint32_t router = 0; router < ring.routers(); ++router) {
            found.first.push_back(length_tiles(ring, {RouterId{router}, 0}));
            found.second.push_back(ring.link({RouterId{router}, 0}).cycles_per_flit);
        }
        return found;
    };
    using testing::ElementsAre;
    EXPECT_THAT(lengths_and_cuts(torus({8})), testing::Pair(ElementsAre(1, 1, 1, 1, 1, 1, 1, 7),
                                                            ElementsAre(0, 2, 0, 2, 0, 2, 0, 2)));
    EXPECT_THAT(
        lengths_and_cuts(folded_torus({8})),
        testing::Pair(ElementsAre(2, 2, 2, 1, 2, 2, 2, 1), ElementsAre(2, 2, 2, 0, 2, 2, 2, 0)));
}

}  // namespace
}  // namespace cubenoc::test
