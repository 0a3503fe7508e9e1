// Virtual networks as classes of traffic: strict priority, and ordered delivery.
#include "tests/hw/network/classes.hpp"

namespace cubenoc::test {
namespace {

TEST(Priority, KeepsAClassAtItsIdleLatencyBesideAnAllToAll) {
    for (Design design : {design_of(mesh({4, 4})),
                          design_of(torus({4, 4}), {.stages = 1, .arbiter = ArbiterKind::matrix},
                                    {.cores = 2, .shared = true}, {.lanes = 2}),
                          design_of(torus({4, 4}), {.stages = 2}, {.ports = 2},
                                    {.duplex = Duplex::half}, "duato")}) {
        design.router.vnets = 2;
        const double idle = control_latency(design, false);
        const double equal = control_latency(design, true);
        design.router.vnet[1].priority = 1;
        const double first = control_latency(design, true);
        EXPECT_GT(equal, 1.1 * idle);
        EXPECT_NEAR(first, idle, 0.05 * idle);
    }
}

TEST(Priority, LeavesALowerClassOnlyWhatTheHigherOneDoesNotUse) {
    Fabric fabric(design_of(mesh({3}), {.vnets = 2, .vnet = {{{.priority = 9}, {.priority = 3}}}}));
    Log log(fabric);
    Message low = flits_between(1, 2, 400, 1);
    low.vnet = 1;
    fabric.send(low);
    fabric.send(flits_between(0, 2, 400, 0));
    drain(fabric);
    EXPECT_EQ(log.latency.at(0), lone_latency(3, 2, 2, 400));
    EXPECT_EQ(log.latency.at(1), lone_latency(3, 1, 1, 800));
}

TEST(Priority, ChangesNothingWhenAllAreEqual) {
    const auto digest = [](unsigned priority) {
        const Design design =
            design_of(torus({4}), {.vnets = 2, .vnet = {{{priority}, {priority}}}});
        Fabric fabric(design);
        Log log(fabric);
        for (const Message& message : random_messages(design, 200, 1)) {
            fabric.send(message);
        }
        drain(fabric);
        return log.digest;
    };
    EXPECT_EQ(digest(255), digest(0));
    EXPECT_THAT([&] { digest(256); },
                testing::ThrowsMessage<InvalidInput>(testing::HasSubstr("vnet.0.priority is 256")));
}

Design random_design(Random& random) {
    const auto one_of = [&](const auto& choices) { return choices[random.below(choices.size())]; };
    const std::string routing = one_of(std::array{"dor", "duato", "valiant", "table"});
    const Graph graph = one_of(
        std::array{torus({4, 2}), mesh({3, 2}), routing == "table" ? fat_tree(4) : torus({6})});
    const NodeParameters node =
        one_of(std::array<NodeParameters, 4>{{{}, {1, 3}, {2, 2}, {2, 1, true}}});
    const LinkParameters link{.latency_cycles = 1 + random.below(3),
                              .lanes = 1 + random.below(3),
                              .duplex = one_of(std::array{Duplex::full, Duplex::half}),
                              .turnaround_cycles = random.below(2)};
    const RouterParameters router{
        .vcs = 4 + random.below(3),
        .vnets = 2,
        .buffer_flits = 1 + random.below(6),
        .stages = 1 + random.below(3),
        .arbiter = one_of(std::array{ArbiterKind::round_robin, ArbiterKind::matrix}),
        .vnet = {{{random.below(2)}, {random.below(2)}}}};
    Design design =
        make_design(Topology(with_memories(graph, {graph.cube ? 1U : 19U}), node, link), routing,
                    router, one_of(std::array{Ties::parity, Ties::random, Ties::both}));
    design.packet_flits = 1 + random.below(6);
    return design;
}

TEST(Order, HoldsOnRandomNetworksThatReorderWithoutIt) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        Design design = random_design(random);
        EXPECT_GT(overtakings(design, seed), 0);
        design.router.vnet[0].ordered = true;
        EXPECT_EQ(overtakings(design, seed), 0);
    }
}

TEST(Order, HoldsAmongMessagesThatNameTheSamePortsAndRoute) {
    Fabric fabric(design_of(torus({4}), {.route_hops = 3, .vnet = {{{.ordered = true}}}},
                            {.ports = 2}, {.lanes = 2}));
    Overtakings overtakings;
    fabric.attach(overtakings);
    fabric.stall_sinks(random_stalls(50));
    const std::vector<Hop> long_way(3, {.port = 2, .any_lane = true});
    for (std::uint32_t id = 0; id < 40; ++id) {
        Message message = flits_between(0, 1, 1 + id % 11, id);
        message.injection_port = message.ejection_port = 1;
        message.route = long_way;
        fabric.send(message);
    }
    drain(fabric);
    EXPECT_EQ(overtakings.count, 0);
    EXPECT_EQ(fabric.counters({RouterId{1}, 5}).flits_out, fabric.flits().injected);
    EXPECT_EQ(fabric.flits().switched, 4 * fabric.flits().injected);
}

// A head spends a cycle in VC allocation, and no packet on another VC can fill that gap.
TEST(Order, CostsAStreamOneCycleForEachPacket) {
    constexpr unsigned kPackets = 100;
    Fabric fabric(design_of(mesh({4, 4}), {.vnet = {{{.ordered = true}}}}));
    Log log(fabric);
    fabric.send(flits_between(0, 15, 8 * kPackets));
    drain(fabric);
    EXPECT_EQ(log.latency.at(0), lone_latency(3, 6, 6, 8 * kPackets) + kPackets - 1);
}

TEST(Order, SpreadsThePairsOverLanesPortsAndVcs) {
    for (const char* routing : {"dor", "duato"}) {
        const auto cycles = [&](bool ordered) {
            const Design design = design_of(mesh({4, 4}), {.vnet = {{{.ordered = ordered}}}},
                                            {.ports = 2}, {.lanes = 2}, routing);
            Fabric fabric(design);
            Log log(fabric);
            for (const Message& message : random_messages(design, 4000, 2)) {
                fabric.send(message);
            }
            drain(fabric);
            return log.last_cycle;
        };
        // One lane would need twice as long.
        EXPECT_LT(cycles(true), 1.3 * cycles(false)) << routing;
    }
}

}  // namespace
}  // namespace cubenoc::test
