// The Chakra set of examples/ under each command, and beside other workloads.
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

class ChakraCommands : public ProgramTest {
protected:
    /// The set's keys in a table.
    static std::string set_in(const std::string& table) {
        return " " + table + ".file=examples/chakra/step.0.et " + table +
               ".process_groups=examples/chakra/step.json ";
    }

    const std::string set = set_in("traffic");
};

TEST_F(ChakraCommands, ANamedSetRunsAsThePlainOneAndBesideOthers) {
    const Json plain = result("run" + set);
    EXPECT_EQ(result("run" + set_in("workload.step"))["digest"], plain["digest"]);

    const Json three = result("run" + set_in("workload.first") + set_in("workload.second") +
                              "workload.second.after=first workload.second.scale=0.5 "
                              "workload.noise.pattern=uniform workload.noise.load=0.05");
    const Json& first = three["workloads"]["first"];
    const Json& second = three["workloads"]["second"];
    EXPECT_EQ(first["collective"]["verified"], true);
    EXPECT_EQ(second["collective"]["verified"], true);
    EXPECT_GE(first["done"], plain["cycles"]);
    EXPECT_GE(second["start"], first["done"]);
    EXPECT_LT(second["done"].get<int>() - second["start"].get<int>(), plain["cycles"]);
}

TEST_F(ChakraCommands, WithoutDataTheCyclesStay) {
    const Json timed = result("run run.data=false" + set);
    EXPECT_EQ(timed["cycles"], result("run" + set)["cycles"]);
    EXPECT_TRUE(timed["collective"]["verified"].is_null());
}

TEST_F(ChakraCommands, CheckTakesASetThatIsTooLargeToRun) {
    const Ending checked = cubenoc("check --json traffic.scale=1e5" + set);
    EXPECT_EQ(checked.json()["deadlock_free"], true);
    EXPECT_THAT(checked.err, testing::HasSubstr("run.data=false"));
}

TEST_F(ChakraCommands, ItsScheduleItsRecordAndItsConfigurationReplayInTheSameCycles) {
    const Json cycles = result("run --record --out recorded" + set)["cycles"];
    EXPECT_EQ(result("run recorded/config.toml")["cycles"], cycles);
    EXPECT_EQ(result("run traffic.file=recorded/trace.csv")["cycles"], cycles);
    result("schedule --out written" + set);
    EXPECT_EQ(result("run traffic.ranks=4 traffic.file=written/schedule.json")["cycles"], cycles);
}

TEST_F(ChakraCommands, AnAlgorithmBuildsTheSetsCollectivesAndDoesNotReplaceTheSet) {
    const Json tree = result("run traffic.algorithm=tree" + set);
    EXPECT_EQ(tree["collective"]["algorithm"], "tree");
    EXPECT_NE(result("run --out recorded" + set)["digest"], tree["digest"]);
    EXPECT_EQ(result("run recorded/config.toml traffic.algorithm=tree")["digest"], tree["digest"]);
    EXPECT_EQ(result("run workload.step.kind=collective" + set_in("workload.step") +
                     "workload.step.algorithm=tree")["digest"],
              tree["digest"]);
}

TEST_F(ChakraCommands, AResumedSweepNoticesAChangeInAnyFile) {
    const std::string sweep = "sweep --vary router.vcs=2,4 --out swept" + set;
    const int before = result(sweep)["points"][0]["cycles"];
    const std::string last = "examples/chakra/step.3.et";
    // One more node: 100 (id), COMP_NODE, after node 5, 100 microseconds.
    folder.write(last, folder.read(last) + "\x08\x08\x64\x18\x04\x28\x05\x38\x64");
    EXPECT_THAT(result(sweep, 2)["error"]["message"], testing::HasSubstr("an input file"));
    EXPECT_GT(result(sweep + "--overwrite")["points"][0]["cycles"], before);
}

}  // namespace
}  // namespace cubenoc::test
