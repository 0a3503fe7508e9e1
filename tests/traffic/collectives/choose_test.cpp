#include "traffic/collectives/choose.hpp"

#include <fmt/core.h>

#include "tests/support/refusal.hpp"
#include "tests/traffic/collectives/rig.hpp"
#include "traffic/collectives/estimate.hpp"

namespace cubenoc::test {
namespace {

Cycle best_named(const CollectiveJob& job) {
    Cycle best = kNever;
    for (const std::string& algorithm : algorithms_for(job)) {
        if (const Algorithm& entry = Registry<Algorithm>::get(algorithm);
            entry.automatic && !entry.uses_trees) {
            try {
                best = std::min(best, cycles_of(job, algorithm));
            } catch (const InvalidInput&) {
                EXPECT_EQ(algorithm, "swing");
            }
        }
    }
    return best;
}

TEST(Auto, IsWithinATenthOfTheBestNamedAlgorithm) {
    const std::vector<CollectiveJob> jobs{
        job_on(design_on(torus({4, 4}), {.ports = 4}), 16384),
        job_on(design_on(torus({8, 4})), 64),
        job_on(design_on(mesh({5, 3}), {.ports = 2}), 8192),
        job_on(design_on(torus({2, 2}), {.cores = 4, .shared = true}), 8192),
        job_on(design_on(torus({3, 3}), {.cores = 2}, {.duplex = Duplex::half}), 4096),
        job_on(design_on(hypercube(4), {.ports = 4}, {.latency_cycles = 4}), 2048),
        job_on(design_on(fat_tree(4)), 4096),
        job_on(design_on(fat_tree(4), {.cores = 3, .ports = 2}, {.latency_cycles = 5}), 64),
        job_on(design_on(bcube(4, 2), {.ports = 2}), 8192),
        job_on(design_on(kring(8, {1, 3}), {.ports = 4}), 8192, CollectiveKind::allgather),
        job_on(design_on(mesh({4, 4})), 16384, CollectiveKind::broadcast)};
    for (const CollectiveJob& job : jobs) {
        const Choice choice = choose_algorithm(job);
        EXPECT_LE(cycles_of(job, choice.algorithm) * 10, best_named(job) * 11) << choice.note;
        EXPECT_THAT(choice.note, testing::HasSubstr("auto picked " + choice.algorithm));
    }
}

TEST(Auto, SaysHowItKnowsEachFigure) {
    const CollectiveJob small = job_on(design_on(torus({4, 4})), 256, CollectiveKind::broadcast);
    const Choice tried = choose_algorithm(small);
    EXPECT_THAT(tried.note, testing::HasSubstr(fmt::format("({} cycles in a trial)",
                                                           cycles_of(small, tried.algorithm))));
    const Choice large = choose_algorithm(job_on(design_on(torus({4, 4})), 1U << 24U));
    EXPECT_THAT(large.note, testing::HasSubstr("scaled up from a trial with less data"));
    // The other algorithms use one port of four, so none needs a closer look.
    const Choice plain = choose_algorithm(
        job_on(design_on(torus({4, 4}), {.ports = 4}), 65536, CollectiveKind::broadcast));
    EXPECT_THAT(plain.note, testing::ContainsRegex("at least [0-9,]+ cycles by a formula"));
}

TEST(Auto, CountsTheLinksThatGroupsShare) {
    // Each group has one core of each router, so all four use the same links.
    CollectiveJob job = job_on(design_on(mesh({8}), {.cores = 4}), 32768);
    job.groups = strided_groups(4, 8, 4);
    job.placement = Placement::linear;
    const Choice choice = choose_algorithm(job);
    EXPECT_LE(cycles_of(job, choice.algorithm), cycles_of(job, "ring")) << choice.note;
}

TEST(Auto, BuysNoLatencyWithLoadWhereCollectivesOverlap) {
    // Each further segment costs its port the start of a message.
    CollectiveJob job = job_on(design_on(mesh({6, 4})), 76000, CollectiveKind::reducescatter);
    job.request.costs = {.reduce_bytes_per_cycle = 16, .start_cycles = 20};
    EXPECT_EQ(choose_algorithm(job).algorithm, "packed_trees");
    job.overlaps = true;
    EXPECT_NE(choose_algorithm(job).algorithm, "packed_trees");
}

TEST(Auto, TakesFewerStepsWhenAMessageIsDearToStart) {
    CollectiveJob job = job_on(design_on(torus({4, 4})), 8192);
    job.request.costs.start_cycles = 2000;
    const Plan plan = plan_of(job, choose_algorithm(job).algorithm);
    EXPECT_LE(step_count(plan.schedule()), 2 * 4);
}

TEST(Auto, FallsBackOnATreeWhereTheOthersArePastTheLimits) {
    EXPECT_EQ(choose_algorithm(job_on(design_on(torus({96, 96})), 65536)).algorithm, "tree");
}

TEST(Auto, GivesEachAlgorithmsReasonWhenNoneApplies) {
    const CollectiveJob job = job_on(design_on(torus({96, 96})), 65536, CollectiveKind::alltoall);
    EXPECT_THAT([&] { choose_algorithm(job); }, Refuses("no algorithm", "direct:", "limit"));
}

TEST(Estimate, IsExactWhereMessagesDoNotCompete) {
    CollectiveJob job = job_on(design_on(torus({6}), {}, {.latency_cycles = 2}), 6 * 128);
    job.request.costs = {.reduce_bytes_per_cycle = 4, .start_cycles = 11};
    const BuiltCollective built = build_collective(job, "ring");
    const Estimate expected = estimate(built.generated.schedule, job.request.design, built.mapping);
    EXPECT_EQ(expected.cycles, cycles_of(job, "ring"));
    EXPECT_EQ(expected.contended, 0);
}

}  // namespace
}  // namespace cubenoc::test
