#include "tests/support/refusal.hpp"
#include "tests/traffic/collectives/rig.hpp"

#include <set>

namespace cubenoc::test {
namespace {

constexpr std::uint64_t kKiB = 1024;

/// The formula's time, after checking that the simulation is within `slack` of it.
double formula_met(const CollectiveJob& job, const std::string& algorithm, double slack) {
    const double formula = build_collective(job, algorithm).generated.formula_cycles.value_or(0);
    EXPECT_NEAR(static_cast<double>(cycles_of(job, algorithm)), formula, slack * formula)
        << algorithm;
    return formula;
}

TEST(Schemes, BucketComesWithinATenthOfTheBandwidthBound) {
    const CollectiveJob job = job_on(design_on(torus({8, 8}), {.ports = 4}), 128 * kKiB);
    EXPECT_EQ(formula_met(job, "bucket", 0.1), 32256 / 8);
}

TEST(Schemes, SwingBeatsBucketAndRingOnSmallMessages) {
    const CollectiveJob job = job_on(design_on(torus({8, 8}), {.ports = 4}), 4 * kKiB);
    const Cycle swing = cycles_of(job, "swing");
    EXPECT_LT(swing, cycles_of(job, "bucket"));
    EXPECT_LT(swing, cycles_of(job, "ring"));
}

TEST(Schemes, FlatSchemesMeetTheirFormulasOnAFatTree) {
    const double flits = 8192;
    CollectiveJob job = job_on(design_on(fat_tree(4)), 128 * kKiB);
    job.request.servers = [] { return 4U; };
    EXPECT_EQ(formula_met(job, "ring", 0.2), 2 * 15 * flits / 16);
    EXPECT_EQ(formula_met(job, "direct", 0.2), 2 * 15 * flits / 16);
    EXPECT_EQ(formula_met(job, "ps", 0.2), 2 * 3 * flits);
}

TEST(Schemes, HipsUsesBothLevelsOfABCube) {
    const CollectiveJob job = job_on(design_on(bcube(4, 2), {.ports = 2}), 128 * kKiB);
    EXPECT_EQ(formula_met(job, "hips", 0.2), 2 * 15 * 8192 / (2 * 16));
    EXPECT_LE(cycles_of(job, "hips") * 10, cycles_of(job, "ring") * 6);
}

TEST(Schemes, FatNodesReduceInsideFirstAndShareTheirLinks) {
    const Design design = design_on(torus({4, 4}), {.cores = 4});
    const CollectiveJob job = job_on(design, 64 * kKiB);
    const Plan plan = plan_of(job, "bucket");
    std::set<std::uint32_t> neighbours;
    for (const Transfer& transfer : plan.schedule().transfers) {
        const std::uint32_t from = index(transfer.src) / 4;
        const std::uint32_t to = index(transfer.dst) / 4;
        const bool inside = transfer.step < 3 || transfer.step >= step_count(plan.schedule()) - 3;
        ASSERT_EQ(from == to, inside);
        if (transfer.step == 3 && from == 5) {
            neighbours.insert(to);
        }
    }
    EXPECT_THAT(neighbours, testing::ElementsAre(1, 4, 6, 9));
    EXPECT_EQ(formula_met(job, "bucket", 0.1), 2 * 63 * 4096 / 64);
}

TEST(Schemes, SwingTakesEveryEvenRadix) {
    for (unsigned radix = 2; radix <= 70; radix += 2) {
        const CollectiveJob job = job_on(design_on(torus({radix}), {.ports = 2}), 64);
        EXPECT_NO_THROW(plan_of(job, "swing")) << radix;
    }
}

TEST(Schemes, SwingRefusesAnOddRadixWithTheReason) {
    EXPECT_THAT(
        [] {
            plan_of(job_on(design_on(torus({4, 5})), 64), "swing");
        },
        Refuses("even", "5 nodes", "bucket"));
}

TEST(Schemes, RanksThatFillNoBoxAreRefusedWithTheReason) {
    CollectiveJob job = job_on(design_on(mesh({4, 4})), 256);
    for (const std::string& algorithm : kGridAlgorithms) {
        job.groups.size = 8;
        cycles_of(job, algorithm);
        job.groups.size = 6;
        EXPECT_THAT([&] { plan_of(job, algorithm); }, Refuses("6 ranks", "box"));
    }
}

TEST(Schemes, ParameterServersNeedAWorker) {
    CollectiveJob job = job_on(design_on(torus({4})), 64);
    job.request.servers = [] { return 4U; };
    EXPECT_THAT([&] { plan_of(job, "ps"); }, Refuses("traffic.servers is 4", "1 to 3"));
    job.groups.size = 1;
    EXPECT_THAT([&] { plan_of(job, "ps"); }, Refuses("one rank"));
}

TEST(Schemes, RowsAndColumnsOfATorusTakeAsLongAsOneRingAlone) {
    const Cycle alone = cycles_of(job_on(design_on(torus({4})), 4 * kKiB), "ring");
    CollectiveJob job = job_on(design_on(torus({4, 4})), 4 * kKiB);
    for (const std::uint32_t stride : {1U, 4U}) {
        job.groups = strided_groups(4, 4, stride);
        EXPECT_EQ(cycles_of(job, "ring"), alone);
        EXPECT_THAT(plan_of(job, "ring").schedule().collectives[1].members,
                    testing::Contains(Rank{stride == 1 ? 7U : 13U}));
    }
}

TEST(Schemes, CostsAddToEveryStepOfARing) {
    CollectiveJob job = job_on(design_on(torus({4})), 4 * kKiB);
    const Cycle free = cycles_of(job, "ring");
    job.request.costs = {.reduce_bytes_per_cycle = 8, .start_cycles = 100};
    EXPECT_EQ(cycles_of(job, "ring"), free + 6 * 100 + 3 * kKiB / 8);
}

}  // namespace
}  // namespace cubenoc::test
