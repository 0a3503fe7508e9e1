// The estimate beside the progress bar, from made-up samples.
#include "testbench/cli/time_left.hpp"

#include <gtest/gtest.h>

namespace cubenoc::test {
namespace {

std::optional<double> left_after(std::initializer_list<ProgressSample> samples) {
    TimeLeft left;
    for (const ProgressSample& sample : samples) {
        left.note(sample);
    }
    return left.seconds();
}

TEST(TimeLeft, IsTheRestAtTheMeanRateSinceTheFirstSample) {
    EXPECT_EQ(left_after({{50, 10, 100}, {51, 11, 100}, {54, 30, 100}}), 4.0 * 70 / 20);
}

TEST(TimeLeft, IsUnknownWithoutASecondAnAdvanceOrATotal) {
    EXPECT_EQ(left_after({}), std::nullopt);
    EXPECT_EQ(left_after({{5, 0, 100}, {5.5, 50, 100}}), std::nullopt);
    EXPECT_EQ(left_after({{5, 7, 100}, {60, 7, 100}}), std::nullopt);
    EXPECT_EQ(left_after({{5, 0, 0}, {60, 7, 0}}), std::nullopt);
    EXPECT_EQ(left_after({{5, 0, 100}, {60, 101, 100}}), std::nullopt);
}

TEST(TimeLeft, ForgetsAnEarlierTask) {
    EXPECT_EQ(left_after({{0, 0, 8}, {90, 1, 10}, {92, 3, 10}}), 7);
    EXPECT_EQ(left_after({{0, 0, 10}, {80, 9, 10}, {90, 1, 10}, {92, 3, 10}}), 7);
}

TEST(TimeLeft, IsRoundedUpToSecondsOrMinutes) {
    EXPECT_EQ(duration_words(0.2), "1 s");
    EXPECT_EQ(duration_words(99), "99 s");
    EXPECT_EQ(duration_words(121), "3 min");
    EXPECT_EQ(duration_words(3 * 3600 + 299), "3 h 5 min");
}

}  // namespace
}  // namespace cubenoc::test
