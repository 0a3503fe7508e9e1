#include <cubenoc/random.hpp>

#include <gmock/gmock.h>

#include "tests/traffic/collectives/rig.hpp"

namespace cubenoc::test {
namespace {

using enum CollectiveKind;

testing::Matcher<Bound> IsBound(Cycle cycles, const std::string& by) {
    return testing::AllOf(testing::Field(&Bound::cycles, cycles),
                          testing::Field(&Bound::by, testing::HasSubstr(by)));
}

/// For buffers of `flits` flits of 16 bytes.
Bound bound_on(const Design& design, CollectiveKind kind, std::uint64_t flits) {
    return lower_bound(plan_of(job_on(design, 16 * flits, kind), "direct"));
}

Transfer plain(std::uint32_t src, std::uint32_t dst, std::uint64_t flits) {
    return {.src = Rank{src}, .dst = Rank{dst}, .op = Op::send, .bytes = 16 * flits};
}

TEST(Bound, AllReduceIsLimitedByAllInjectionPorts) {
    EXPECT_THAT(bound_on(design_on(torus({8, 8}), {.ports = 4}), allreduce, 65536),
                IsBound(32256, "all injection ports"));
    EXPECT_THAT(bound_on(design_on(torus({4, 4}), {.cores = 4, .shared = true}), allreduce, 1600),
                IsBound(2 * 15 * 100, "all injection ports"));
}

TEST(Bound, RootedCollectivesAreLimitedByAPortOrByANodesLinks) {
    EXPECT_THAT(bound_on(design_on(torus({4, 4})), broadcast, 1600), IsBound(1600, "core 0"));
    EXPECT_THAT(bound_on(design_on(torus({4, 4})), gather, 1600), IsBound(1500, "core 0"));
    EXPECT_THAT(bound_on(design_on(mesh({4, 4}), {.ports = 4}), scatter, 1600),
                IsBound(1500 / 2, "links of router 0"));
}

TEST(Bound, AllToAllIsLimitedByTheNarrowestBisection) {
    // 16 x 16 chunks of 10 flits cross 4 rows, each with 1 link on a mesh and 2 on a torus.
    EXPECT_THAT(bound_on(design_on(mesh({4, 8})), alltoall, 320), IsBound(640, "dimension 1"));
    EXPECT_THAT(bound_on(design_on(torus({4, 8})), alltoall, 320), IsBound(320, "dimension 1"));
    EXPECT_THAT(bound_on(design_on(mesh({4, 8}), {}, {.duplex = Duplex::half}), alltoall, 320),
                IsBound(1280, "dimension 1"));
    EXPECT_THAT(bound_on(design_on(mesh({4, 8}), {.ports = 2}, {.lanes = 2}), alltoall, 320),
                IsBound(320, "dimension 1"));
}

TEST(Bound, AllReduceIsLimitedByAllLinksOrAllLinksBetweenDies) {
    // A 4x4 mesh has 48 directed links. 16 of them join its quarters.
    EXPECT_THAT(bound_on(design_on(mesh({4, 4}), {.ports = 4}), allreduce, 4800),
                IsBound(2 * 15 * 4800 / 48, "all links together"));
    EXPECT_THAT(
        bound_on(design_on(in_dies(mesh({4, 4}), {2, 2}, 8), {.ports = 4}), allreduce, 4800),
        IsBound(2 * 3 * 4800 * 8 / 16, "all links between dies"));
}

TEST(Bound, FindsTheNarrowestCutOfAGraphWithoutCoordinates) {
    EXPECT_THAT(bound_on(design_on(without_coordinates(mesh({4, 8}))), alltoall, 320),
                IsBound(640, "the links round router"));
    // Two rings of 12, with one link between them.
    Graph rings{.kind = "file", .host_radix = {24}};
    rings.routers.resize(24);
    for (std::uint32_t router = 0; router < 24; ++router) {
        connect(rings, RouterId{router}, RouterId{router / 12 * 12 + (router + 1) % 12});
    }
    connect(rings, RouterId{3}, RouterId{20});
    EXPECT_THAT(bound_on(design_on(rings, {.ports = 2}), broadcast, 2400),
                IsBound(2400, "11 others"));
}

TEST(Bound, AllToAllIsLimitedByTheLinksThatItsMessagesCross) {
    // From a router of this K-ring, 4 others are one link away, and 8 are two.
    EXPECT_THAT(bound_on(design_on(kring(13, {1, 5}), {.ports = 4}), alltoall, 1300),
                IsBound((4 + 2 * 8) * 100 / 4, "all links together"));
}

TEST(Bound, ABarrierIsLimitedByTheLongestLoneFlit) {
    const auto lone = [](Cycle links) { return 3 + 3 * (links + 1) + links; };
    EXPECT_THAT(bound_on(design_on(torus({4, 6})), barrier, 0), IsBound(lone(5), "latency"));
    EXPECT_THAT(bound_on(design_on(mesh({20, 20})), barrier, 0), IsBound(lone(38), "latency"));
    EXPECT_THAT(bound_on(design_on(fat_tree(4)), barrier, 0), IsBound(lone(4), "latency"));
    // The slow wrap link is not worth taking.
    EXPECT_THAT(bound_on(design_on(torus({4}, 100)), barrier, 0), IsBound(lone(3), "latency"));
}

TEST(Bound, OneRankNeedsNoTime) {
    EXPECT_THAT(bound_on(design_on(mesh({1})), allreduce, 100), IsBound(0, "nothing"));
}

TEST(Bound, ParameterServersAreLimitedByTheirOwnPorts) {
    CollectiveJob job = job_on(design_on(fat_tree(4)), 16 * 1000);
    job.request.servers = [] { return 4U; };
    EXPECT_EQ(lower_bound(plan_of(job, "ps")).cycles, 12 * 1000 / 4);
}

TEST(Bound, PlainTransfersAreLimitedByTheirBusiestLink) {
    Schedule schedule{.ranks = 16};
    // The straight way has one link, where the bisection has four.
    add(schedule, plain(0, 3, 100));
    add(schedule, plain(1, 2, 100));
    const Plan plan(schedule, design_on(mesh({4, 4})));
    EXPECT_THAT(lower_bound(plan), IsBound(200, "link 1 (1,0) -> 2 (2,0)"));
    EXPECT_GE(play(plan).cycles, 200);
}

TEST(Bound, AChainOfLoneTransfersMeetsItsBoundExactly) {
    Schedule schedule{.ranks = 16, .ordering = Ordering::after};
    Transfer first = plain(0, 5, 4);
    first.cycle = 1000;
    Transfer second = plain(5, 15, 2);
    second.delay_cycles = 70;
    const TransferId id = add(schedule, first);
    add(schedule, second, std::span(&id, 1));
    const Plan plan(schedule, design_on(mesh({4, 4})));
    const Cycle cycles = 1000 + lone_latency(3, 2, 2, 4) + 70 + lone_latency(3, 4, 4, 2);
    EXPECT_THAT(lower_bound(plan), IsBound(cycles, "chain"));
    EXPECT_EQ(play(plan).cycles, cycles);
}

TEST(Bound, NoRoutingFunctionBeatsTheBoundOfPlainTransfers) {
    Random random(7);
    for (const char* routing : {"dor", "duato", "valiant", "table"}) {
        for (unsigned trial = 0; trial < 12; ++trial) {
            const Topology topology(torus({4, 2 + trial % 3}), {.ports = 1 + trial % 4});
            Schedule schedule{.ranks = topology.cores()};
            for (unsigned transfer = 0; transfer < 6; ++transfer) {
                add(schedule, plain(random.below(4), random.below(topology.cores()), 100));
            }
            const Plan plan(schedule, make_design(topology, routing, {}, Ties::random));
            EXPECT_GE(play(plan).cycles, lower_bound(plan).cycles) << routing << trial;
        }
    }
}

}  // namespace
}  // namespace cubenoc::test
