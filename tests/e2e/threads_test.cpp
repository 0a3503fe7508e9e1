// run.threads with the other commands and keys.
#include "testbench/sweep/workers.hpp"
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

class ThreadedRun : public ProgramTest {
protected:
    void expect_one_result(const std::string& keys, int code = 0) {
        const auto run = [&](unsigned threads) {
            Json all = result("run " + keys + " run.threads=" + std::to_string(threads), code);
            all.erase("config");
            return all;
        };
        const Json alone = run(1);
        EXPECT_GT(alone["flits"]["delivered"], 0);
        for (const unsigned threads : {2, 3, 8}) {
            EXPECT_EQ(run(threads), alone) << keys << " on " << threads << " threads";
        }
    }

    const std::string mix =
        "topology.k=12x12 workload.sum.collective=allreduce workload.sum.over=x "
        "workload.sum.bytes=1KiB workload.reads.memory=hbm workload.reads.requests=3 "
        "workload.noise.load=0.02 memory.hbm.routers=[1,70,140] ";
};

TEST_F(ThreadedRun, OfMemoriesAndSeveralWorkloadsHasOneResult) {
    expect_one_result(mix + "workload.sum.algorithm=ring");
}

TEST_F(ThreadedRun, WithTreesBesideThemHasOneResult) {
    expect_one_result(mix + "workload.sum.algorithm=in_network router.trees=1");
}

TEST_F(ThreadedRun, ThatIsThrottledOrStoppedHasOneResult) {
    const std::string large = "topology.k=12x12 run.warmup_cycles=50 run.measure_cycles=200 ";
    expect_one_result(large + "traffic.load=0.3 traffic.throttle=true");
    expect_one_result(large + "traffic.load=0.2 run.max_cycles=120", 1);
    expect_one_result(large + "traffic.load=0.9 router.vcs=1 run.force=true", 1);
}

TEST_F(ThreadedRun, InASweepHasOneResult) {
    const Json points = result(
        "sweep topology.k=12x12 traffic.load=0.1 run.warmup_cycles=50 run.measure_cycles=200 "
        "--vary run.threads=1,8 --jobs 1 --out sweep")["points"];
    ASSERT_EQ(points.size(), 2);
    EXPECT_EQ(points[1].at("digest"), points[0].at("digest"));
}

TEST(ThreadsOfASweep, AreNoMoreThanTheProcessors) {
    EXPECT_EQ(threads_for_each(1, 16), 16);
    EXPECT_EQ(threads_for_each(5, 16), 3);
    EXPECT_EQ(threads_for_each(16, 16), 1);
    EXPECT_EQ(threads_for_each(32, 16), 1);
}

}  // namespace
}  // namespace cubenoc::test
