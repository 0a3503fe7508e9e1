#include "traffic/collectives/training.hpp"

#include <gmock/gmock.h>

#include "tests/traffic/collectives/rig.hpp"

namespace cubenoc::test {
namespace {

TEST(Training, BucketsFillFromTheLastLayerAndCloseWhenFull) {
    const std::vector<Layer> layers{{1, 10, 400}, {2, 20, 0}, {3, 30, 800}, {4, 40, 200}};
    const TrainingStep step = fill_buckets(layers, 1000);
    EXPECT_EQ(step.compute_cycles, 110);
    EXPECT_THAT(step.buckets,
                testing::ElementsAre(testing::FieldsAre(10 + 40 + 30, 1000, 2, testing::_),
                                     testing::FieldsAre(110, 400, 1, testing::_)));
    EXPECT_EQ(fill_buckets(layers, 0).buckets.size(), 3);
}

TEST(Training, LongLayersHideAllButTheLastBucket) {
    for (const Sync sync : {Sync::dataflow, Sync::barrier}) {
        CollectiveJob job = job_on(design_on(torus({4})), 2048);
        job.sync = sync;
        const Cycle alone = cycles_of(job, "ring");
        TrainingStep step = fill_buckets(std::vector<Layer>(3, {0, 5000, 2048}), 0);
        const Plan plan = plan_of(build_training_step(job, "ring", step), job.request.design);
        const Played played = play(plan);
        EXPECT_TRUE(played.sound);
        EXPECT_EQ(played.cycles, 15000 + alone);
        EXPECT_EQ(training_times(step, played.times).gst_cycles, 3 * alone);
        EXPECT_EQ(training_bound(plan, step).cycles, 15000 + 2 * 3 * 128 / 4);
    }
}

TEST(Training, ALastLayerWithoutGradientsHidesEverything) {
    const CollectiveJob job = job_on(design_on(torus({4})), 0);
    TrainingStep step = fill_buckets(std::vector<Layer>{{0, 9000, 0}, {0, 10, 2048}}, 0);
    EXPECT_EQ(play(plan_of(build_training_step(job, "ring", step), job.request.design)).cycles,
              9010);
}

TEST(Training, OverlappingBucketsOnUnevenLinksGetTheRightSumsAndCountOnce) {
    CollectiveJob job = job_on(design_on(torus({4, 4}, 9), {.ports = 2}), 0);
    job.groups = strided_groups(2, 8);
    for (const char* algorithm : {"ring", "direct", "tree", "ps", "hips", "bucket", "swing"}) {
        TrainingStep step =
            fill_buckets(std::vector<Layer>{{0, 1, 4000}, {0, 2, 4}, {0, 50, 2052}}, 0);
        const Plan plan = plan_of(build_training_step(job, algorithm, step), job.request.design);
        const Played played = play(plan);
        EXPECT_TRUE(played.sound) << algorithm;
        EXPECT_EQ(training_times(step, played.times).gst_cycles, played.cycles - 50) << algorithm;
        EXPECT_GE(played.cycles, training_bound(plan, step).cycles) << algorithm;
    }
}

TEST(Training, WithOneBucketInFlightTheirTimesAddUp) {
    const CollectiveJob job = job_on(design_on(torus({4})), 256);
    TrainingStep step = fill_buckets(std::vector<Layer>(5, {0, 0, 256}), 0);
    step.buckets_in_flight = 1;
    const Played played = play(plan_of(build_training_step(job, "ring", step), job.request.design));
    EXPECT_TRUE(played.sound);
    EXPECT_EQ(played.cycles, 5 * cycles_of(job, "ring"));
}

/// The most buckets that have begun and not ended.
std::ptrdiff_t most_in_flight(const TrainingTimes& times) {
    std::ptrdiff_t most = 0;
    for (const Cycle now : times.bucket_start) {
        const auto passed = [now](Cycle cycle) { return cycle <= now; };
        most = std::max(most, std::ranges::count_if(times.bucket_start, passed) -
                                  std::ranges::count_if(times.bucket_done, passed));
    }
    return most;
}

TEST(Training, AsManyBucketsAreInFlightAsTheLimitAllows) {
    CollectiveJob job = job_on(design_on(torus({4, 4}, 9), {.ports = 2}), 0);
    job.groups = strided_groups(2, 8);
    const std::vector<Layer> layers{{0, 1, 400}, {0, 2, 4}, {0, 0, 2052}, {0, 1, 8}, {0, 1, 900}};
    for (const char* algorithm : {"ring", "direct", "tree", "ps", "bucket"}) {
        for (const std::uint32_t limit : {1U, 2U, 3U, 9U}) {
            for (const Sync sync : {Sync::dataflow, Sync::barrier}) {
                job.sync = sync;
                TrainingStep step = fill_buckets(layers, 0);
                step.buckets_in_flight = limit;
                const Plan plan =
                    plan_of(build_training_step(job, algorithm, step), job.request.design);
                const Played played = play(plan);
                EXPECT_TRUE(played.sound) << algorithm;
                EXPECT_GE(played.cycles, training_bound(plan, step).cycles) << algorithm;
                EXPECT_EQ(most_in_flight(training_times(step, played.times)),
                          sync == Sync::barrier ? 1 : std::min(limit, 5U))
                    << algorithm;
            }
        }
    }
}

}  // namespace
}  // namespace cubenoc::test
