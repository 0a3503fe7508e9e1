// run.structural=true with the other commands and keys. The release's tests compare its digests.
#include <set>
#include <sstream>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

/// Each line of a waveform with its time, since the order of the changes at one time means nothing.
std::set<std::pair<std::string, std::string>> changes_in(const std::string& vcd) {
    std::set<std::pair<std::string, std::string>> changes;
    std::istringstream lines(vcd);
    for (std::string line, time; std::getline(lines, line);) {
        time = line.starts_with('#') ? line : time;
        changes.emplace(time, line);
    }
    return changes;
}

using Structural = ProgramTest;

TEST_F(Structural, WritesTheFilesOfTheFastKernelAndSkipsLongGaps) {
    folder.write("gap.csv", "cycle,src,dst,bytes\n0,0,5,300\n3,1,5,40\n1000000000,2,7,64\n");
    const std::string run = "run traffic.file=gap.csv run.sink_stall=0.2 --flits --record --wave";
    result(run + " --out fast");
    EXPECT_EQ(cubenoc(run + " run.structural=true --out modules").err, "");
    for (const std::string file : {"flits.csv", "trace.csv", "links.csv", "transfers.csv"}) {
        EXPECT_EQ(folder.read("modules/" + file), folder.read("fast/" + file)) << file;
    }
    EXPECT_TRUE(changes_in(folder.read("modules/pins.vcd")) ==
                changes_in(folder.read("fast/pins.vcd")));
}

TEST_F(Structural, FailsAsTheFastKernelDoes) {
    for (const auto& [keys, status] :
         {std::pair<std::string, std::string>("run.max_cycles=100", "timeout"),
          {"topology.k=6 router.vcs=1 run.force=true traffic.load=0.9 traffic.pattern=tornado",
           "deadlock"}}) {
        const Json fast = result("run " + keys, 1);
        const Json modules = result("run run.structural=true " + keys, 1);
        EXPECT_EQ(modules["status"], status);
        for (const char* field : {"error", "deadlock", "cycles", "digest"}) {
            EXPECT_EQ(modules[field], fast[field]) << field;
        }
    }
}

TEST_F(Structural, ServesASweepThatMakesManyRunsInOneProcess) {
    const Json points = result(
        "sweep topology.k=2 run.warmup_cycles=100 run.measure_cycles=300 "
        "--saturation --vary run.structural=false,true --out sweep")["points"];
    ASSERT_EQ(points.size(), 2);
    EXPECT_EQ(points[1]["status"], "ok");
    EXPECT_GT(points[1].at("saturation_load"), 0);
    EXPECT_EQ(points[1].at("saturation_load"), points[0].at("saturation_load"));
}

TEST_F(Structural, RefusesWhatItCannotBuildBeforeBuildingAnything) {
    const auto refusal = [&](const std::string& keys) {
        return result("run run.structural=true " + keys, 2)["error"]["message"].get<std::string>();
    };
    EXPECT_THAT(
        refusal("topology.k=128 traffic.load=0.01"),
        testing::AllOf(HasSubstr("run.structural"), HasSubstr("at most 32768 router ports")));
    EXPECT_THAT(refusal("cosim.rtl=network"), HasSubstr("use cosim.rtl=routers"));
}

}  // namespace
}  // namespace cubenoc::test
