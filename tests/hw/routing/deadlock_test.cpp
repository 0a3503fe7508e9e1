#include "hw/analysis/deadlock.hpp"

#include "hw/analysis/paths.hpp"
#include "tests/hw/routing/networks.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

void expect_closed(const Topology& topology, const std::vector<ChannelVcs>& cycle) {
    for (std::size_t at = 0; at < cycle.size(); ++at) {
        EXPECT_EQ(topology.peer(cycle[at].port).value().router,
                  cycle[(at + 1) % cycle.size()].port.router);
    }
}

/// The structural argument, the dependency graph, and that graph built packet by packet.
void expect_checks_agree(const Design& design) {
    const DeadlockVerdict argued = check_deadlock(design, 0);
    EXPECT_EQ(argued.deadlock_free, check_dependency_graph(design).deadlock_free);
    EXPECT_EQ(argued.deadlock_free, argued.cycle.empty());
    if (design.topology->routers() <= 10) {
        EXPECT_EQ(argued.deadlock_free, check_dependency_graph(disguised(design)).deadlock_free);
    }
    if (design.router.vcs >= design.routing->needs().classes) {
        EXPECT_TRUE(argued.deadlock_free);
    }
    expect_closed(*design.topology, argued.cycle);
}

TEST(Deadlock, TheArgumentForCubesAgreesWithTheDependencyGraph) {
    std::vector<Graph> graphs{mesh({4, 3}),  hypercube(3),  torus({4, 4}),
                              torus({3, 6}), torus({5, 2}), torus({2, 3, 4})};
    for (unsigned k = 1; k <= 10; ++k) {
        graphs.push_back(torus({k}));
    }
    for (const Graph& graph : graphs) {
        for (const std::string routing : {"dor", "duato", "valiant"}) {
            for (unsigned vcs = 1; vcs <= 4; ++vcs) {
                SCOPED_TRACE(graph.description + " " + routing + " " + std::to_string(vcs));
                expect_checks_agree(design_of(graph, routing, vcs, Ties::parity));
                expect_checks_agree(design_of(graph, routing, vcs, Ties::random));
                expect_checks_agree(design_of(graph, routing, vcs, Ties::both));
            }
        }
    }
}

TEST(Deadlock, TheArgumentForTablesAgreesWithTheDependencyGraph) {
    for (const Graph& graph : {fat_tree(6), bcube(3, 3), kring(10, {1, 4})}) {
        expect_checks_agree(design_of(graph, "table", 1));
        expect_checks_agree(design_of(graph, "table", 4));
    }
}

TEST(Deadlock, TheCycleOfAOneVcTorusIsOneRingAtAnySize) {
    for (const unsigned k : {5U, 32U}) {
        const Design design = design_of(torus({k, k, k}), "dor", 1);
        const DeadlockVerdict verdict = check_deadlock(design);
        EXPECT_FALSE(verdict.deadlock_free);
        EXPECT_EQ(verdict.cycle.size(), k);
        expect_closed(*design.topology, verdict.cycle);
    }
}

TEST(Deadlock, FindsACycleThatOnlyMixedSourcesClose) {
    // Odd sources go y first: each order alone is safe.
    const auto y_first = [](PortId input, const Header& header, Route& route) {
        const unsigned y = index(input.router) / 3;
        const unsigned target = index(header.destination) / 3;
        if (index(header.source) % 2 == 1 && y != target) {
            route.ports = y < target ? 0b0100 : 0b1000;
        }
    };
    const Design design = disguised(design_of(mesh({3, 3}), "dor"), y_first);
    const DeadlockVerdict verdict = check_deadlock(design);
    EXPECT_FALSE(verdict.deadlock_free);
    EXPECT_GE(verdict.cycle.size(), 4);
    expect_closed(*design.topology, verdict.cycle);
}

TEST(Deadlock, FindsACycleThatOnlyIndirectDependenciesClose) {
    // The escape paths are safe dimension order. But a packet that holds 1 -> 2 may step back on an
    // adaptive VC, once, and then needs the channel that its own tail is still in.
    const auto step_back = [](PortId input, const Header& header, Route& route) {
        const bool back = index(input.router) == 2 && index(header.destination) == 3 &&
                          input.port == 1 && header.phase == 0;
        route.phase = back ? 1 : header.phase;
        route.adaptive_ports = back ? 0b10 : 0;
    };
    const Design design = disguised(design_of(mesh({4}), "duato"), step_back);
    const DeadlockVerdict verdict = check_deadlock(design);
    EXPECT_FALSE(verdict.deadlock_free);
    EXPECT_THAT(verdict.reason, HasSubstr("extended"));
    ASSERT_EQ(verdict.cycle.size(), 1);
    EXPECT_EQ(name(*design.topology, verdict.cycle[0]), "1 -> 2 VC 0");

    Design without_adaptive_vcs = design;
    without_adaptive_vcs.router.vcs = 1;
    EXPECT_THAT(check_deadlock(without_adaptive_vcs).reason, HasSubstr("no cycle"));
}

TEST(Deadlock, ReportsAFunctionThatLosesPackets) {
    const auto reason = [](PortMask ports, std::uint8_t vc_class) {
        const auto fault = [=](PortId input, const Header& header, Route& route) {
            if (index(input.router) == 2 && index(header.destination) == 3) {
                route = {.ports = ports, .vc_class = vc_class};
            }
        };
        const DeadlockVerdict verdict =
            check_deadlock(disguised(design_of(mesh({4}), "dor"), fault));
        EXPECT_FALSE(verdict.deadlock_free);
        return verdict.reason;
    };
    EXPECT_THAT(reason(0, 0), HasSubstr("of router 3, the routing of router 2 has no port"));
    EXPECT_THAT(reason(PortMask{1} << 40U, 0), HasSubstr("port 40, which has no link"));
    EXPECT_THAT(reason(0b100, 0), HasSubstr("port 2, which has no link"));
    EXPECT_THAT(reason(0b01, 1), HasSubstr("class 1"));
    EXPECT_THAT(reason(0b10, 0), HasSubstr("circle"));
}

TEST(Deadlock, LeavesAHugeUnknownFunctionUndecided) {
    const DeadlockVerdict verdict = check_deadlock(disguised(design_of(mesh({80, 80}), "dor")));
    EXPECT_FALSE(verdict.deadlock_free);
    EXPECT_THAT(verdict.reason, HasSubstr("too large"));
}

class Routes {
public:
    void add(unsigned from, std::vector<Hop> hops, std::uint32_t group = 0) {
        hops_.push_back(std::move(hops));
        routes_.push_back({RouterId{from}, hops_.back(), group});
    }
    const std::vector<SourceRoute>& all() const { return routes_; }

private:
    std::vector<std::vector<Hop>> hops_;
    std::vector<SourceRoute> routes_;
};

TEST(SourceRoutes, RoundARingNeedTwoClassesUnlessBarriersKeepThemApart) {
    Design design = design_of(torus({6}), "dor");
    Routes together;
    Routes apart;
    for (unsigned from = 0; from < 6; ++from) {
        together.add(from, {{0}, {0}});
        apart.add(from, {{0}, {0}}, from % 2);
    }
    EXPECT_EQ(check_deadlock(design, together.all()).cycle.size(), 6);
    EXPECT_EQ(assign_classes(*design.topology, apart.all()), 1);
    EXPECT_TRUE(check_deadlock(design, apart.all()).deadlock_free);
    EXPECT_EQ(assign_classes(*design.topology, together.all(), 1), 1);
    design.router.route_classes = assign_classes(*design.topology, together.all());
    EXPECT_EQ(design.router.route_classes, 2);
    EXPECT_TRUE(check_deadlock(design, together.all()).deadlock_free);
    design.router.vcs = 1;
    EXPECT_FALSE(check_deadlock(design, together.all()).deadlock_free);
}

TEST(SourceRoutes, NamedLanesBreakACycleAndOpenLanesDoNot) {
    const Design design = make_design(Topology(torus({3}), {}, {.lanes = 2}));
    for (const bool any_lane : {false, true}) {
        Routes routes;
        for (unsigned from = 0; from < 3; ++from) {
            routes.add(from, {{0, 0, any_lane}, {1}});
        }
        EXPECT_EQ(check_deadlock(design, routes.all()).deadlock_free, !any_lane);
        EXPECT_EQ(assign_classes(*design.topology, routes.all()), any_lane ? 2 : 1);
    }
}

TEST(SourceRoutes, InDimensionOrderNeedOnlyTheTwoClassesOfADateline) {
    Design design = design_of(torus({8, 8, 4}), "dor");
    const std::uint32_t cores = design.topology->cores();
    Routes routes;
    for (std::uint32_t pair = 0; pair < cores * cores; ++pair) {
        std::vector<Hop> hops;
        for (const PortId port : path(design, CoreId{pair / cores}, CoreId{pair % cores})) {
            hops.push_back({static_cast<std::uint8_t>(port.port)});
        }
        if (!hops.empty()) {
            routes.add(pair / cores, std::move(hops));
        }
    }
    design.router.route_classes = assign_classes(*design.topology, routes.all());
    EXPECT_EQ(design.router.route_classes, 2);
    EXPECT_TRUE(check_deadlock(design, routes.all()).deadlock_free);
}

RC_GTEST_PROP(SourceRoutes, GetClassesWithoutACycle, ()) {
    Design design = make_design(Topology(torus({4, 3}), {}, {.lanes = 2}), "dor", {.vcs = 8});
    Random random(draw(0, 1000));
    Routes routes;
    for (unsigned left = draw(1, 150); left > 0; --left) {
        std::vector<Hop> hops(1 + random.below(6));
        for (Hop& hop : hops) {
            hop = {static_cast<std::uint8_t>(random.below(8)), 0, random.below(50) == 0};
        }
        routes.add(random.below(12), std::move(hops), random.below(2));
    }
    design.router.route_classes = assign_classes(*design.topology, routes.all());
    RC_ASSERT(design.router.route_classes <= 4U);
    RC_ASSERT(check_deadlock(design, routes.all()).deadlock_free);
    for (const SourceRoute& route : routes.all()) {
        RC_ASSERT(std::ranges::max(route.hops, {}, &Hop::vc_class).vc_class <
                  design.router.route_classes);
    }
}

}  // namespace
}  // namespace cubenoc::test
