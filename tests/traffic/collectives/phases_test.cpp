// Times are compared with bounds that are worked out here, for messages of kMessageFlits.
#include <gmock/gmock.h>

#include "tests/traffic/collectives/rig.hpp"
#include "traffic/schedule/plan_checks.hpp"

namespace cubenoc::test {
namespace {

using enum CollectiveKind;

constexpr double kMessageFlits = 128;

CollectiveJob messages_on(const Design& design, CollectiveKind kind, std::uint32_t root = 0) {
    CollectiveJob job = job_on(
        design, 16 * static_cast<std::uint64_t>(kMessageFlits) * design.topology->cores(), kind);
    job.request.root = root;
    return job;
}

TEST(Phases, MakeAnAllToAllOnATorusTwiceAsFastAsOnAMesh) {
    // 8 x 8 messages cross the bisection, which has 4 links on the mesh and 8 on the torus.
    const CollectiveJob on_mesh = messages_on(design_on(mesh({4, 4}), {.ports = 4}), alltoall);
    EXPECT_LT(cycles_of(on_mesh, "phases"), 1.1 * 64 * kMessageFlits / 4);
    const CollectiveJob on_torus = messages_on(design_on(torus({4, 4}), {.ports = 4}), alltoall);
    EXPECT_LT(cycles_of(on_torus, "phases"), 1.1 * 64 * kMessageFlits / 8);
}

TEST(Phases, OverlapAndSoBeatTheSameStepsUnderBarriers) {
    const CollectiveJob job = messages_on(design_on(mesh({4, 4})), alltoall);
    EXPECT_LT(cycles_of(job, "phases"), cycles_of(job, "min_steps"));
}

TEST(Phases, NeedTwoClassesOnATorus) {
    const Plan plan = plan_of(job_on(design_on(torus({8, 8})), 256, alltoall), "phases");
    EXPECT_EQ(plan.vcs_needed(), 2);
    EXPECT_TRUE(check_deadlock(plan).deadlock_free);
}

TEST(Phases, NeedTwoClassesOnAMeshWhoseLinksAreListedInAnyOrder) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> links;
    for (std::uint32_t number = 0; number < 56; ++number) {
        links.emplace_back(number, number + 8);
        links.emplace_back(number + number / 7, number + number / 7 + 1);
    }
    Random(1).shuffle(links);
    Graph graph{.kind = "file", .host_radix = {64}};
    graph.routers.resize(64);
    for (const auto& [from, to] : links) {
        connect(graph, RouterId{from}, RouterId{to});
    }
    CollectiveJob job = job_on(design_on(graph), 256, alltoall);
    job.request.effort = [] { return 0.01; };
    EXPECT_LE(plan_of(job, "phases").vcs_needed(), 2);
}

TEST(Phases, ScatterAndGatherOverAllOfTheRootsLinks) {
    for (const CollectiveKind kind : {scatter, gather}) {
        const CollectiveJob job = messages_on(design_on(mesh({5, 5}), {.ports = 4}), kind, 12);
        EXPECT_LT(cycles_of(job, "phases"), 1.1 * 24 * kMessageFlits / 4);
    }
}

TEST(Phases, ShareTheRootsPortAmongSlowLinks) {
    // 8 messages cross 4 links of 4 cycles a flit, which is less than the 15 need at the port.
    const Design design = design_on(in_dies(mesh({4, 4}), {2, 1}, 4));
    for (const CollectiveKind kind : {scatter, gather}) {
        EXPECT_LT(cycles_of(messages_on(design, kind), "phases"), 1.2 * 15 * kMessageFlits);
    }
}

TEST(Phases, KeepToTheRoutingFunctionWhenToldTo) {
    CollectiveJob job = messages_on(design_on(mesh({5, 5}), {.ports = 4}), scatter, 12);
    EXPECT_TRUE(plan_of(job, "phases").source_routed());
    job.request.source_routes = [] { return false; };
    EXPECT_FALSE(plan_of(job, "phases").source_routed());
    // In dimension order, two whole columns lie behind one of the root's links.
    EXPECT_THAT(cycles_of(job, "phases") / (10 * kMessageFlits),
                testing::AllOf(testing::Ge(1), testing::Lt(1.1)));
}

TEST(Phases, KeepToTheRoutingFunctionWhereTheirOwnRoutesNeedMoreVcs) {
    const Graph ring = without_coordinates(torus({7}));
    EXPECT_EQ(plan_of(messages_on(design_on(ring), alltoall), "phases").vcs_needed(), 2);
    const CollectiveJob job = messages_on(design_on(ring, {}, {}, {.vcs = 1}), alltoall);
    EXPECT_FALSE(plan_of(job, "phases").source_routed());
    EXPECT_GT(cycles_of(job, "phases"), 0);
}

TEST(Phases, LoseLittleMoreThanTheCyclesInWhichSinksStall) {
    const Played stalled =
        play(plan_of(messages_on(design_on(torus({4, 4})), alltoall), "phases"), stalling(10));
    EXPECT_TRUE(stalled.sound);
    EXPECT_LT(stalled.cycles, 1.15 * 15 * kMessageFlits / 0.9);
}

}  // namespace
}  // namespace cubenoc::test
