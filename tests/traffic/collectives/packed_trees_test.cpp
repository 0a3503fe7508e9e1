// Times are compared with bounds that are worked out here, for buffers of 16-byte flits.
#include "tests/support/refusal.hpp"
#include "tests/traffic/collectives/rig.hpp"
#include "traffic/collectives/searches.hpp"

namespace cubenoc::test {
namespace {

using enum CollectiveKind;

constexpr double kFlits = 8192;

CollectiveJob large_job(const Design& design, CollectiveKind kind, std::uint32_t root = 0) {
    CollectiveJob job = job_on(design, 16 * static_cast<std::uint64_t>(kFlits), kind);
    job.request.root = root;
    return job;
}

double packed_cycles(const Design& design, CollectiveKind kind, std::uint32_t root = 0) {
    return static_cast<double>(cycles_of(large_job(design, kind, root), "packed_trees"));
}

TEST(PackedTrees, UseEveryLinkOfTheRoot) {
    const Design wrapped = design_on(torus({4, 4}), {.ports = 4});
    EXPECT_LT(packed_cycles(wrapped, broadcast, 5), 1.1 * kFlits / 4);
    EXPECT_LT(packed_cycles(wrapped, reduce, 5), 1.1 * kFlits / 4);
    // A mesh's corners have two links, wherever the root is.
    EXPECT_LT(packed_cycles(design_on(mesh({4, 3}), {.ports = 4}), broadcast, 5), 1.1 * kFlits / 2);
}

TEST(PackedTrees, KeepOnePortBusy) {
    EXPECT_LT(packed_cycles(design_on(mesh({4, 4})), broadcast, 6), 1.1 * kFlits);
    EXPECT_LT(packed_cycles(design_on(torus({2, 2}), {.cores = 4, .shared = true}), reduce, 3),
              1.1 * kFlits);
}

TEST(PackedTrees, SpreadAnAllReduceOverAllLinks) {
    // A 4x4 mesh has 48 directed links, and 40 without an inner router.
    for (const Graph& graph : {mesh({4, 4}), without_coordinates(mesh({4, 4}))}) {
        EXPECT_LT(packed_cycles(design_on(graph, {.ports = 4}), allreduce),
                  1.15 * 2 * 15 * kFlits / 48);
    }
    EXPECT_LT(packed_cycles(design_on(without_routers(mesh({4, 4}), {RouterId{5}}), {.ports = 4}),
                            allreduce),
              1.15 * 2 * 14 * kFlits / 40);
}

TEST(PackedTrees, BringEachShareThroughBothLinksOfACorner) {
    const Design design = design_on(without_routers(mesh({4, 4}), {RouterId{5}}), {.ports = 4});
    EXPECT_LT(packed_cycles(design, allgather), 1.15 * kFlits * 14 / 15 / 2);
    EXPECT_LT(packed_cycles(design, reducescatter), 1.15 * kFlits * 14 / 15 / 2);
}

TEST(PackedTrees, CrossBetweenDiesNoMoreOftenThanTheyMust) {
    // The buffer crosses once in each direction, on 4 links of 8 cycles a flit.
    EXPECT_LT(packed_cycles(design_on(in_dies(mesh({4, 4}), {2, 1}, 8), {.ports = 4}), allreduce),
              1.15 * kFlits * 8 / 4);
}

TEST(PackedTrees, BroadcastAShortMessageSoonerThanAChainOrATreeOfWholeMessages) {
    const CollectiveJob job = job_on(design_on(torus({6, 6})), 1024, broadcast);
    const Cycle packed = cycles_of(job, "packed_trees");
    EXPECT_LT(packed, cycles_of(job, "ring"));
    EXPECT_LT(packed, cycles_of(job, "tree"));
}

TEST(PackedTrees, LoseLittleMoreThanTheCyclesInWhichSinksStall) {
    const Plan plan = plan_of(large_job(design_on(mesh({4, 4})), broadcast), "packed_trees");
    const Played stalled = play(plan, stalling(10));
    EXPECT_TRUE(stalled.sound);
    EXPECT_LT(stalled.cycles, 1.2 * kFlits / 0.9);
}

TEST(PackedTrees, FollowTheRoutingFunctionAndTheSeed) {
    CollectiveJob job = job_on(design_on(mesh({3, 3}), {.ports = 2}), 4096);
    const Plan plan = plan_of(job, "packed_trees");
    EXPECT_FALSE(plan.source_routed());
    const std::string first = schedule_json(plan.schedule());
    EXPECT_EQ(schedule_json(plan_of(job, "packed_trees").schedule()), first);
    job.request.seed = 2;
    EXPECT_NE(schedule_json(plan_of(job, "packed_trees").schedule()), first);
}

TEST(PackedTrees, TakeLongerSegmentsWhereARunHoldsManySchedules) {
    constexpr std::size_t kBuckets = 4096;
    CollectiveJob job = large_job(design_on(mesh({4, 4})), broadcast);
    EXPECT_GT(kBuckets * plan_of(job, "packed_trees").schedule().transfers.size(), kMaxTransfers);
    job.request.searches = std::make_shared<Request::Searches>(1, kBuckets);
    EXPECT_LT(kBuckets * plan_of(job, "packed_trees").schedule().transfers.size(), kMaxTransfers);
}

TEST(PackedTrees, RefuseWhatIsPastTheirLimits) {
    const auto building = [](const Graph& graph, CollectiveKind kind) {
        return [job = large_job(design_on(graph), kind)] { plan_of(job, "packed_trees"); };
    };
    EXPECT_THAT(building(torus({33, 32}), allgather), Refuses("1024", "1056"));
    EXPECT_THAT(building(torus({65, 64}), broadcast), Refuses("4096", "4160"));
}

}  // namespace
}  // namespace cubenoc::test
