#include "testbench/cli/command.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/testbench/workload/rig.hpp"

namespace cubenoc::test {
namespace {

class ScheduleFile : public testing::Test {
protected:
    /// Runs `cubenoc schedule --out`, and returns the setting that loads what it wrote.
    std::string written(const Settings& settings) {
        Invocation invocation{
            .config = config_of(settings), .out = scratch.path(), .draft = scratch.path()};
        report = Registry<Command>::get("schedule").run(invocation);
        return "traffic.file=" + (scratch.path() / "schedule.json").string();
    }

    Scratch scratch;
    Report report;
};

TEST_F(ScheduleFile, ShowsItsStepsBesideTheBound) {
    written({"traffic.collective=allgather", "traffic.algorithm=ring"});
    const Json document = Json::parse(report.json_document);
    EXPECT_EQ(document["kind"], "schedule");
    EXPECT_EQ(document["status"], "ok");
    EXPECT_EQ(document["steps"], 15);
    EXPECT_EQ(document["bound_steps"], 15);
    EXPECT_EQ(document["bound_cycles"], 15 * 4096 / 16);
    EXPECT_EQ(document["transfers"].size(), 15 * 16);
    EXPECT_THAT(report.text,
                testing::StartsWith("15 steps: allgather of 64 KiB on 16 ranks by ring"));
}

TEST_F(ScheduleFile, ReplaysInTheSameCycles) {
    for (const std::string algorithm : {"direct", "halving_doubling", "ps", "swing"}) {
        const Settings settings{"node.ports=2", "traffic.bytes=2KiB", "traffic.groups=2",
                                "traffic.start_cycles=3", "traffic.algorithm=" + algorithm};
        EXPECT_EQ(run(Settings{"node.ports=2", written(settings)})["digest"],
                  run(settings)["digest"]);
    }
}

TEST_F(ScheduleFile, TakesTheSizeAndSyncThatTheUserSets) {
    const std::string file = written({"traffic.algorithm=tree"});
    const Settings changes{"traffic.bytes=256", "traffic.sync=barrier"};
    EXPECT_EQ(run(Settings{file, changes[0], changes[1]})["cycles"],
              run(Settings{"traffic.algorithm=tree", changes[0], changes[1]})["cycles"]);
}

TEST_F(ScheduleFile, ForAnotherNumberOfRanksIsRefusedWithBothNumbers) {
    const std::string file = written({"traffic.algorithm=tree", "traffic.bytes=64"});
    EXPECT_THAT(
        [&] {
            workload_of(Settings{file, "topology.k=3"});
        },
        Refuses("schedule.json", "16 ranks", "9 cores"));
    EXPECT_THAT(
        [&] {
            workload_of(Settings{file, "topology.k=5"});
        },
        Refuses("16 ranks", "25 cores", "traffic.ranks=16"));
    EXPECT_EQ(run(Settings{file, "topology.k=5", "traffic.ranks=16"})["status"], "ok");
}

TEST_F(ScheduleFile, WithPathsKeepsItsMappingAndRefusesOtherSettings) {
    const std::string file = written({"traffic.collective=broadcast", "traffic.bytes=64",
                                      "traffic.algorithm=min_steps", "traffic.mapping=[5,0,9]"});
    const Config config = config_of({file});
    EXPECT_EQ(run(config)["status"], "ok");
    EXPECT_EQ(config_json(config)["traffic"]["mapping"], Json({5, 0, 9}));
    EXPECT_EQ(config_json(config)["traffic"]["sync"], "barrier");
    EXPECT_THAT(
        [&] {
            workload_of(Settings{file, "traffic.bytes=128"});
        },
        Refuses("made for 64 B"));
    EXPECT_THAT(
        [&] {
            workload_of(Settings{file, "traffic.mapping=linear"});
        },
        Refuses("made for"));
    EXPECT_THAT([&] { workload_of(Settings{file, "topology.kind=mesh"}); }, Refuses("made for"));
}

TEST_F(ScheduleFile, ATraceMayLeaveCoresUnusedAndFollowsTheMapping) {
    const std::string file =
        "traffic.file=" + scratch.write("trace.csv", "cycle,src,dst,bytes\n0,0,1,16\n").string();
    EXPECT_EQ(run(Settings{file})["cycles"], lone_latency(3, 1, 1, 1));
    EXPECT_EQ(run(Settings{file, "traffic.mapping=[0,10]"})["cycles"], lone_latency(3, 4, 4, 1));
}

}  // namespace
}  // namespace cubenoc::test
