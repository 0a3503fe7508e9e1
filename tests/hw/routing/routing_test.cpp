#include "hw/analysis/deadlock.hpp"
#include "hw/analysis/paths.hpp"
#include "hw/routing/lookup.hpp"
#include "tests/hw/routing/networks.hpp"
#include "tests/support/refusal.hpp"

#include <rapidcheck/gtest.h>

#include <numeric>

namespace cubenoc::test {
namespace {

using Distance = std::function<unsigned(unsigned, unsigned)>;

void expect_hops(const Design& design, const Distance& distance, Draws draws = {}) {
    SCOPED_TRACE(design.topology->graph().description);
    for (std::uint32_t from = 0; from < design.topology->cores(); ++from) {
        for (std::uint32_t to = 0; to < design.topology->cores(); ++to) {
            ASSERT_EQ(path(design, CoreId{from}, CoreId{to}, draws).size(), distance(from, to))
                << from << " to " << to;
        }
    }
}

Distance cube_distance(const std::vector<unsigned>& radix, bool wraps) {
    return [=](unsigned a, unsigned b) {
        unsigned sum = 0;
        for (const unsigned k : radix) {
            const unsigned apart = std::max(a % k, b % k) - std::min(a % k, b % k);
            sum += wraps ? std::min(apart, k - apart) : apart;
            a /= k;
            b /= k;
        }
        return sum;
    };
}

Route route_at(const Design& design, unsigned router, unsigned port, Header header) {
    return design.routing->route({RouterId{router}, port}, header);
}

TEST(Routing, HopsOnCubesEqualTheDistance) {
    for (const std::string routing : {"dor", "duato", "table"}) {
        for (const auto& radix : {std::vector{4U, 5U}, {2, 1, 3, 2}, {7}, {6, 6}}) {
            expect_hops(design_of(mesh(radix), routing), cube_distance(radix, false));
            expect_hops(design_of(torus(radix), routing), cube_distance(radix, true));
            expect_hops(design_of(torus(radix), routing, 4, Ties::random),
                        cube_distance(radix, true), {.ties = 0b0101});
        }
        expect_hops(design_of(hypercube(5), routing),
                    [](unsigned a, unsigned b) { return std::popcount(a ^ b); });
    }
}

TEST(Routing, ValiantTakesBothLegsEvenThroughItsDestination) {
    const Distance distance = cube_distance({4, 5}, true);
    for (const unsigned via : {0U, 6U, 19U}) {
        expect_hops(design_of(torus({4, 5}), "valiant"),
                    [&](unsigned a, unsigned b) { return distance(a, via) + distance(via, b); },
                    {.intermediate = RouterId{via}});
    }
}

TEST(Routing, HopsOnOtherTopologiesEqualTheDistance) {
    expect_hops(design_of(fat_tree(6), "table", 1), [](unsigned a, unsigned b) {
        return a / 3 == b / 3 ? 0 : a / 9 == b / 9 ? 2 : 4;
    });
    expect_hops(design_of(bcube(3, 3), "table", 1), [](unsigned a, unsigned b) {
        return 2 * ((a % 3 != b % 3) + (a / 3 % 3 != b / 3 % 3) + (a / 9 != b / 9));
    });
    expect_hops(design_of(kring(8, {1, 3}), "table"),
                [](unsigned a, unsigned b) { return a == b ? 0 : 2 - (a + b) % 2; });
}

TEST(Routing, ClassesDivideTheVcsAndOverlapOnlyWhenTooFew) {
    EXPECT_EQ(class_vcs({.classes = 2}, 5, 0), 0b00011);
    EXPECT_EQ(class_vcs({.classes = 2}, 5, 1), 0b11100);
    EXPECT_EQ(class_vcs({.classes = 1}, 32, 0), 0xffffffff);
    EXPECT_EQ(class_vcs({.classes = 4}, 3, 3), 0b001);
    EXPECT_EQ(class_vcs({.classes = 2, .adaptive = true}, 5, 1), 0b00010);
    EXPECT_EQ(adaptive_vcs({.classes = 2, .adaptive = true}, 5), 0b11100);
    EXPECT_EQ(adaptive_vcs({.classes = 2, .adaptive = true}, 1), 0);
    EXPECT_EQ(adaptive_vcs({.classes = 2}, 5), 0);
}

TEST(Routing, TiesFollowParityOrTheHeader) {
    const Design parity = design_of(torus({8}), "dor");
    EXPECT_EQ(route_at(parity, 2, 2, {.destination = RouterId{6}, .ties = 1}).ports, 0b01);
    EXPECT_EQ(route_at(parity, 3, 2, {.destination = RouterId{7}}).ports, 0b10);
    const Design random = design_of(torus({8, 8}), "dor", 4, Ties::random);
    EXPECT_EQ(route_at(random, 0, 4, {.destination = RouterId{32}, .ties = 0b01}).ports, 0b0100);
    EXPECT_EQ(route_at(random, 0, 4, {.destination = RouterId{32}, .ties = 0b10}).ports, 0b1000);
}

TEST(Routing, APacketKeepsItsClassPastTheWrapLinkAndDropsItAtATurn) {
    const Design design = design_of(torus({8, 8}), "dor");
    const RouterId target{8 * 2 + 1};
    EXPECT_EQ(route_at(design, 7, 4, {.destination = target}).vc_class, 1);
    EXPECT_EQ(route_at(design, 0, 1, {.destination = target, .vc_class = 1}).vc_class, 1);
    EXPECT_EQ(route_at(design, 1, 1, {.destination = target, .vc_class = 1}).vc_class, 0);
}

TEST(Routing, DuatoOffersEveryMinimalDirection) {
    const Design design = design_of(torus({8, 8}), "duato");
    const Route route = route_at(design, 7, 4, {.destination = RouterId{8 * 4 + 1}});
    EXPECT_EQ(route.adaptive_ports, 0b1101);
    EXPECT_EQ(route.ports, 0b0001);
    EXPECT_EQ(route.vc_class, 0);
    EXPECT_EQ(route_at(design, 0, 1, {.destination = RouterId{1}}).vc_class, 1);
}

TEST(Routing, CubeFunctionsRefuseOtherGraphs) {
    EXPECT_THAT([] { design_of(fat_tree(4), "duato"); }, Refuses("router.routing=duato", "table"));
}

TEST(Table, AFatTreeCarriesEveryShiftWithoutSharingALink) {
    const Design design = design_of(fat_tree(6), "table");
    const std::uint32_t hosts = design.topology->cores();
    for (std::uint32_t shift = 1; shift < hosts; ++shift) {
        Demand demand;
        for (std::uint32_t host = 0; host < hosts; ++host) {
            demand.flows.push_back({CoreId{host}, CoreId{(host + shift) % hosts}});
        }
        ASSERT_EQ(bottleneck(design, channel_loads(design, demand)).load, 1) << shift;
    }
}

TEST(Table, SpreadsUniformTrafficToWithinAQuarterOfTheMean) {
    Graph tree = fat_tree(4);
    tree.kind = "unknown";
    for (const Graph& graph : {torus({8, 8}), kring(32, {1, 7}), hypercube(5), tree}) {
        const Design design = design_of(graph, "table");
        const ChannelLoads loads = channel_loads(design, {.uniform = 1});
        std::vector<double> links;
        for (std::uint32_t channel = 0; channel < loads.out.size(); ++channel) {
            if (design.topology->peer(design.topology->port_of(channel))) {
                links.push_back(loads.out[channel]);
            }
        }
        const double mean = std::accumulate(links.begin(), links.end(), 0.0) / links.size();
        EXPECT_LE(std::ranges::max(links), 1.25 * mean) << graph.description;
    }
}

TEST(Table, UsesBothOfTwoParallelEdges) {
    EXPECT_EQ(table_entry(design_of(torus({2}), "table"), {RouterId{0}, 2}, CoreId{1}, 0).ports, 3);
}

TEST(Table, ARingWithOneVcGoesTheLongWayRatherThanDeadlock) {
    const Design design = design_of(kring(8, {1}), "table", 1);
    EXPECT_TRUE(check_dependency_graph(design).deadlock_free);
    EXPECT_EQ(path(design, CoreId{3}, CoreId{5}).size(), 6);
}

RC_GTEST_PROP(Table, IsDeadlockFreeOnAnyGraphAndMinimalWithEnoughVcs, ()) {
    const unsigned vcs = 1U << draw(0, 3);
    const Design design =
        design_of(random_graph(draw(0, 1000), draw(2, 16), draw(0, 16)), "table", vcs);
    RC_ASSERT(design.routing->needs().classes <= vcs);
    RC_ASSERT(check_dependency_graph(design).deadlock_free);
    const Topology& topology = *design.topology;
    if (vcs == 8) {
        expect_hops(design, [&](unsigned a, unsigned b) {
            return topology.distances(
                topology.router_of(CoreId{a}))[index(topology.router_of(CoreId{b}))];
        });
    }
}

TEST(Table, IsRefusedBeforeItIsAllocated) {
    EXPECT_THAT([] { design_of(kring(5000, {1}), "table"); }, Refuses("5000 routers", "entries"));
}

}  // namespace
}  // namespace cubenoc::test
