// The figures under "What follows" in the router contract.
#include "hw/analysis/paths.hpp"
#include "tests/hw/network/bench.hpp"
#include "tests/hw/network/router_variants.hpp"

namespace cubenoc::test {
namespace {

unsigned cube_distance(const Cube& cube, unsigned from, unsigned to) {
    unsigned links = 0;
    for (const unsigned k : cube.radix) {
        const unsigned apart = std::max(from % k, to % k) - std::min(from % k, to % k);
        links += cube.wraps ? std::min(apart, k - apart) : apart;
        from /= k;
        to /= k;
    }
    return links;
}

void expect_formula_for_every_pair(const Design& design, unsigned flits) {
    const Topology& topology = *design.topology;
    const unsigned stages = design.router.stages;
    const unsigned cores = topology.node().cores;
    Fabric fabric(design);
    Log log(fabric);
    for (unsigned pair = 0; pair < topology.cores() * topology.cores(); ++pair) {
        const unsigned source = pair / topology.cores();
        const unsigned destination = pair % topology.cores();
        fabric.send(flits_between(source, destination, flits, pair));
        fabric.run();
        const unsigned links =
            cube_distance(*topology.graph().cube, source / cores, destination / cores);
        const unsigned expected =
            topology.node().shared && links == 0
                ? 2 + flits
                : 3 + stages * (links + 1) + topology.link().latency_cycles * links + flits - 1;
        ASSERT_EQ(log.latency.at(pair), expected) << topology.graph().description << ", " << stages
                                                  << " stages, " << source << " to " << destination;
    }
    EXPECT_EQ(log.faults, 0);
}

TEST(LonePacket, TakesTheCyclesOfTheFormulaBetweenEveryPairOfCores) {
    for (const unsigned stages : {3U, 2U, 1U}) {
        const RouterParameters router{.buffer_flits = 12, .stages = stages};
        expect_formula_for_every_pair(design_of(torus({4, 4}), router), 8);
        expect_formula_for_every_pair(design_of(mesh({5, 3}), router), 1);
        expect_formula_for_every_pair(design_of(torus({3, 2, 1, 4}), router), 4);
        expect_formula_for_every_pair(design_of(hypercube(4), router), 2);
        expect_formula_for_every_pair(
            design_of(torus({5}), router, {.cores = 3, .ports = 2}, {.latency_cycles = 4}), 8);
        expect_formula_for_every_pair(design_of(mesh({2, 2}), router, {.cores = 4, .shared = true}),
                                      8);
        expect_formula_for_every_pair(
            design_of(torus({4, 3}), router, {}, {.lanes = 2, .duplex = Duplex::half}), 8);
        expect_formula_for_every_pair(design_of(torus({4, 4}), router, {}, {}, "duato"), 8);
    }
}

TEST(LonePacket, TakesAsLongUnderEveryAllocatorAndRuleForCredits) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        RouterParameters router = with_random_variants({.buffer_flits = 12}, seed);
        expect_formula_for_every_pair(design_of(mesh({3, 2}), router), 1);
        router.pipelined = true;
        expect_formula_for_every_pair(design_of(torus({4, 2}), router), 8);
    }
}

TEST(LonePacket, TakesAShortestPathUnderTheMinimalRoutingFunctions) {
    for (const char* const routing : {"west_first", "odd_even", "o1turn", "romm"}) {
        const Design design = design_of(mesh({5, 4}), {}, {}, {}, routing);
        Fabric fabric(design);
        Log log(fabric);
        for (std::uint32_t id = 0; id < 4 * 400; ++id) {
            Message message = flits_between(id % 20, id / 20 % 20, 4, id);
            const Draws draws =
                draw_for(design, 0, message.source, message.destination, Random(id));
            message.ties = draws.ties;
            message.intermediate = draws.intermediate;
            fabric.send(message);
            fabric.run();
            const unsigned links =
                cube_distance(*design.topology->graph().cube, id % 20, id / 20 % 20);
            ASSERT_EQ(log.latency.at(id), 3 + 3 * (links + 1) + links + 3) << routing << ' ' << id;
        }
    }
}

/// `links` gives the number of links between two routers, and `extra_cycles` what those take beyond
/// one each.
void expect_hops(const Design& design, const std::function<unsigned(unsigned, unsigned)>& links,
                 const std::function<unsigned(unsigned, unsigned)>& extra_cycles = nullptr) {
    const Topology& topology = *design.topology;
    Fabric fabric(design);
    Log log(fabric);
    for (std::uint32_t id = 0; id < topology.cores() * topology.cores(); ++id) {
        Message message = flits_between(id % topology.cores(), id / topology.cores(), 2, id);
        message.intermediate =
            draw_for(design, 0, message.source, message.destination, Random(id)).intermediate;
        fabric.send(message);
        fabric.run();
        const unsigned a = index(topology.router_of(message.source));
        const unsigned b = index(topology.router_of(message.destination));
        ASSERT_EQ(log.latency.at(id), 3 + 3 * (links(a, b) + 1) + links(a, b) + 1 +
                                          (extra_cycles ? extra_cycles(a, b) : 0))
            << topology.graph().description << ", router " << a << " to " << b;
    }
}

TEST(LonePacket, CrossesAFlattenedButterflyInOneHopForEachDimension) {
    expect_hops(design_of(flatfly({4, 3}), {}, {}, {}, "table"), [](unsigned a, unsigned b) {
        return (a % 4 != b % 4 ? 1 : 0) + (a / 4 != b / 4 ? 1 : 0);
    });
    expect_hops(design_of(crossbar(5), {}, {}, {}, "table"), [](unsigned, unsigned) { return 0; });
}

TEST(LonePacket, ClimbsATreeToTheNearestCommonAncestor) {
    for (const char* const routing : {"table", "nca"}) {
        expect_hops(design_of(ntree(3, 3), {}, {}, {}, routing), [](unsigned a, unsigned b) {
            return 2 * ((a != b ? 1 : 0) + (a / 3 != b / 3 ? 1 : 0));
        });
    }
}

TEST(LonePacket, TakesOneGlobalLinkOfADragonfly) {
    // There are 7 groups of 3 routers, and each router has the links to 2 other groups.
    const auto detour = [](unsigned own, unsigned other) {
        return own % 3 != (other / 3 - (other > own ? 1 : 0)) / 2 ? 1 : 0;
    };
    for (const char* const routing : {"table", "two_vcs"}) {
        expect_hops(
            design_of(dragonfly(1, 3, 2, 20), {}, {}, {}, routing),
            [&](unsigned a, unsigned b) {
                return a / 3 != b / 3 ? detour(a, b) + 1 + detour(b, a) : int{a != b};
            },
            [](unsigned a, unsigned b) { return a / 3 != b / 3 ? 20 - 1 : 0; });
    }
}

TEST(LonePacket, SkipsHalfTheRimOfAnExpressMesh) {
    const auto along = [](unsigned a, unsigned b, unsigned across) {
        const unsigned hops = std::max(a, b) - std::min(a, b);
        return across % 5 == 0 && hops >= 3 ? hops - 2 : hops;
    };
    expect_hops(design_of(express_mesh(6), {}, {}, {}, "table"), [&](unsigned a, unsigned b) {
        return along(a % 6, b % 6, a / 6) + along(a / 6, b / 6, b % 6);
    });
}

TEST(LonePacket, LosesOneBatchInASwitchThatIsNotPipelined) {
    for (const auto& [stages, route, batch, flits] : {std::tuple(4U, 0U, 2U, 8U),
                                                      {5, 1, 2, 8},
                                                      {6, 1, 3, 8},
                                                      {6, 2, 2, 8},
                                                      {5, 0, 3, 3},
                                                      {6, 0, 4, 3}}) {
        for (const unsigned links : {0U, 1U, 4U}) {
            Fabric fabric(design_of(
                mesh({5}),
                {.buffer_flits = 16, .stages = stages, .route_cycles = route, .pipelined = false}));
            Log log(fabric);
            fabric.send(flits_between(0, links, flits));
            fabric.run();
            EXPECT_EQ(log.latency.at(0),
                      3 + stages * (links + 1) + links + (flits - 1) + (batch - 1))
                << stages << ' ' << links;
        }
    }
}

TEST(Heads, WaitForEachOtherInARouteComputationThatIsNotPipelined) {
    for (const bool pipelined : {true, false}) {
        Fabric fabric(design_of(crossbar(2),
                                {.stages = 6, .route_cycles = 3, .pipelined = pipelined}, {}, {},
                                "table"));
        Log log(fabric);
        fabric.send(flits_between(0, 1, 1, 0));
        fabric.step();
        fabric.send(flits_between(1, 0, 1, 1));
        fabric.run();
        EXPECT_EQ(log.latency.at(0), 3 + 6);
        EXPECT_EQ(log.latency.at(1), 3 + 6 + (pipelined ? 0 : 2));
    }
}

TEST(LonePacket, PaysTheLatencyOfEachDirectionOfALink) {
    Graph graph = mesh({2});
    graph.routers[0].edges[0].latency_cycles = 9;
    Fabric fabric(design_of(graph));
    Log log(fabric);
    fabric.send(flits_between(0, 1, 1, 0));
    fabric.send(flits_between(1, 0, 1, 1));
    fabric.run();
    EXPECT_EQ(log.latency.at(0), 3 + 3 * 2 + 9);
    EXPECT_EQ(log.latency.at(1), 3 + 3 * 2 + 1);
}

TEST(LonePacket, PaysTheLatencyOfAWrapLink) {
    Fabric fabric(design_of(torus({4}, 7), {.buffer_flits = 32}));
    Log log(fabric);
    fabric.send(flits_between(3, 0, 4));
    fabric.run();
    EXPECT_EQ(log.latency.at(0), 3 + 3 * 2 + 7 + 3);
}

/// With one slot a VC, the body of a packet moves at one flit a credit loop.
Cycle credit_loop(unsigned stages, unsigned latency, unsigned destination) {
    Fabric fabric(design_of(mesh({2}), {.vcs = 1, .buffer_flits = 1, .stages = stages}, {},
                            {.latency_cycles = latency}));
    Log log(fabric);
    fabric.send(flits_between(0, destination, 8));
    fabric.run();
    return log.arrivals.at({0, 7}) - log.arrivals.at({0, 6});
}

TEST(CreditLoop, BetweenRoutersIsTwiceTheLinkPlusThePipeline) {
    for (const unsigned latency : {2U, 3U, 4U}) {
        EXPECT_EQ(credit_loop(3, latency, 1), 4 + 2 * latency);
        EXPECT_EQ(credit_loop(2, latency, 1), 4 + 2 * latency);
        EXPECT_EQ(credit_loop(1, latency, 1), 2 + 2 * latency);
    }
}

TEST(CreditLoop, ToAnInterfaceIsSixCyclesOrFiveWithOneStage) {
    EXPECT_EQ(credit_loop(3, 1, 0), 6);
    EXPECT_EQ(credit_loop(2, 1, 0), 6);
    EXPECT_EQ(credit_loop(1, 1, 0), 5);
}

/// The cycles between the last two of 8 flits that one VC carries over a link of 5 cycles.
Cycle flit_interval(RouterParameters router, unsigned packet_flits) {
    router.vcs = 1;
    Design design = design_of(mesh({2}), router, {}, {.latency_cycles = 5});
    design.packet_flits = packet_flits;
    Fabric fabric(design);
    Log log(fabric);
    fabric.send(flits_between(0, 1, 8));
    fabric.run();
    return log.arrivals.at({0, 7}) - log.arrivals.at({0, 6});
}

TEST(CreditLoop, GrowsByTheCreditsOwnCyclesAndByTheOutputRegisters) {
    for (const unsigned cycles : {0U, 1U, 2U, 7U}) {
        EXPECT_EQ(flit_interval({.buffer_flits = 1, .credit_cycles = cycles}, 8),
                  3 + cycles + 2 * 5);
        EXPECT_EQ(flit_interval({.buffer_flits = 1, .stages = 6, .credit_cycles = cycles}, 8),
                  3 + 2 + cycles + 2 * 5);
    }
}

TEST(VcReuse, AfterTheTailsCreditLetsOnePacketIntoEachLoop) {
    EXPECT_EQ(flit_interval({.buffer_flits = 32}, 1), 2) << "VC allocation, and then the switch";
    // The credit loop, and a VC allocation in each of its two routers.
    EXPECT_EQ(flit_interval({.buffer_flits = 32, .vc_reuse = VcReuse::tail_credit}, 1),
              4 + 2 * 5 + 2);
}

TEST(Counters, OfALonePacketShowItsStayInEachBufferAndNoStall) {
    Fabric fabric(design_of(mesh({2})));
    fabric.send(flits_between(0, 1, 4));
    fabric.run();
    EXPECT_EQ(fabric.counters({RouterId{0}, 0}).flits_out, 4);
    const PortCounters input = fabric.counters({RouterId{1}, 1});
    EXPECT_EQ(input.buffered_flit_cycles, 4 * 2) << "VC allocation and switch allocation";
    EXPECT_EQ(input.peak_flits, 2);
    EXPECT_EQ(input.vc_busy_stalls + input.vc_arbitration_stalls + input.credit_stalls +
                  input.switch_stalls,
              0);
    EXPECT_EQ(fabric.flits().switched, 4 * 2);
}

/// The cores at both ends of a line of three send to the one in the middle.
PortCounters stalls_of_a_merge(unsigned vcs) {
    Fabric fabric(design_of(mesh({3}), {.vcs = vcs}));
    fabric.send(flits_between(0, 1, 1));
    fabric.send(flits_between(2, 1, 1));
    fabric.run();
    return fabric.counters({RouterId{1}, 1});
}

TEST(Counters, NameTheCauseOfEachLostCycle) {
    const PortCounters one_vc = stalls_of_a_merge(1);
    EXPECT_EQ(one_vc.vc_arbitration_stalls, 1) << "the other head wins the VC";
    EXPECT_EQ(one_vc.vc_busy_stalls, 1) << "and holds it while it crosses the switch";
    const PortCounters two_vcs = stalls_of_a_merge(2);
    EXPECT_EQ(two_vcs.vc_arbitration_stalls, 1) << "both heads pick VC 0";
    EXPECT_EQ(two_vcs.vc_busy_stalls, 0);
}

}  // namespace
}  // namespace cubenoc::test
