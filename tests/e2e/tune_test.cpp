// `cubenoc tune` and the step-optimal algorithms, from the command line.
#include <csignal>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using TuneCommand = ProgramTest;
using StepCommands = ProgramTest;

const std::string kTornadoBurst = "topology.k=6 traffic.pattern=tornado traffic.packets=4 ";

TEST_F(TuneCommand, WritesAScheduleThatRunReplays) {
    const Json tuning = result("tune " + kTornadoBurst + "tune.evaluations=60 --out tuned");
    EXPECT_EQ(tuning["burst_cycles"], result("run " + kTornadoBurst)["cycles"]);
    EXPECT_LT(tuning["tuned_cycles"], tuning["burst_cycles"]);
    EXPECT_LE(tuning["tuned_cycles"], tuning["slots_cycles"]);
    EXPECT_GE(tuning["tuned_cycles"], tuning["bound_cycles"]);
    EXPECT_EQ(tuning["history"].back()["cycles"], tuning["tuned_cycles"]);
    EXPECT_EQ(result("run tuned/replay.toml")["cycles"], tuning["tuned_cycles"]);
    EXPECT_EQ(result("run topology.k=6 traffic.file=tuned/schedule.json")["cycles"],
              tuning["tuned_cycles"]);
    EXPECT_THAT(listing("tuned"), testing::IsSupersetOf({"history.csv", "report.html"}));
}

TEST_F(TuneCommand, RefusesAWorkloadTooLargeToSearch) {
    const Ending ending = cubenoc("tune traffic.algorithm=ring traffic.bytes=64MiB");
    EXPECT_EQ(ending.status, 2);
    EXPECT_THAT(ending.err, testing::HasSubstr("too large for a search"));
    EXPECT_THAT(cubenoc("tune traffic.algorithm=ring traffic.bytes=1GiB tune.method=slots").err,
                testing::HasSubstr("too large for slots"));
}

TEST_F(TuneCommand, InterruptedItKeepsTheBestSoFar) {
    const pid_t process = start(
        program_words("tune " + kTornadoBurst + "tune.evaluations=100000000 --jobs 2 --out tuned"));
    // A second thread starts only when the burst has been simulated.
    await([&] {
        const std::filesystem::directory_iterator threads("/proc/" + std::to_string(process) +
                                                          "/task");
        return std::distance(threads, {}) > 1;
    });
    kill(process, SIGINT);
    const Ending ending = finish(process);
    EXPECT_EQ(ending.status, 130);
    EXPECT_THAT(ending.err, testing::HasSubstr("best schedule so far takes " +
                                               result("run tuned/replay.toml")["cycles"].dump()));
    // A repeat of the command knows these files as its own.
    const Json origin = Json::parse(folder.read("tuned/.origin.json"));
    EXPECT_EQ(origin["files"].get<Words>(), (Words{"history.csv", "replay.toml", "schedule.json"}));
}

TEST_F(TuneCommand, TheThrottleShortensACongestedBurst) {
    const std::string burst = "run topology.k=8 traffic.pattern=tornado traffic.packets=16 ";
    const Json throttled = result(burst + "traffic.throttle=true");
    EXPECT_GT(throttled["throttle"]["closed_cycles"], 0);
    EXPECT_LT(throttled["cycles"], result(burst)["cycles"]);
    EXPECT_EQ(result(burst + "traffic.throttle=true traffic.throttle_stop=0")["digest"],
              result(burst)["digest"]);
}

TEST_F(StepCommands, OverlappedStepsAreRefusedWithTheVcsThatTheyNeed) {
    const std::string exchange =
        "run topology.k=8 topology.n=1 traffic.collective=alltoall traffic.algorithm=min_steps "
        "traffic.bytes=4KiB ";
    EXPECT_EQ(result(exchange + "router.vcs=1")["collective"]["verified"], true);
    const Ending refused = cubenoc(exchange + "router.vcs=1 traffic.sync=dataflow");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, testing::HasSubstr("2 classes of VCs"));
    EXPECT_EQ(result(exchange + "router.vcs=2 traffic.sync=dataflow")["collective"]["verified"],
              true);
}

TEST_F(StepCommands, AFilesBoundIsWorkedOutAndNotBelieved) {
    Json schedule = result("schedule traffic.collective=scatter traffic.algorithm=min_steps");
    schedule["bound_steps"] = 99;
    folder.write("own.json", schedule.dump());
    const Json shown = result("schedule traffic.file=own.json");
    EXPECT_EQ(shown["bound_steps"], 16 - 1);
    EXPECT_EQ(shown["optimal"], true);
}

TEST_F(StepCommands, ScheduleNamesTheMappingThatItsFileNeeds) {
    const std::string ring = "traffic.algorithm=ring traffic.bytes=64 ";
    for (const std::string more : {"", "traffic.groups=2", "traffic.mapping=random"}) {
        const std::string summary = cubenoc("schedule --out ring --overwrite " + ring + more).out;
        const std::size_t from = summary.find("traffic.mapping=");
        ASSERT_NE(from, std::string::npos) << more;
        const std::string setting = summary.substr(from, summary.find('\n', from) - from);
        EXPECT_EQ(result("run traffic.file=ring/schedule.json " + setting)["digest"],
                  result("run " + ring + more)["digest"])
            << more;
    }
    EXPECT_THAT(cubenoc("schedule " + ring + "traffic.mapping=linear").out,
                testing::Not(testing::HasSubstr("traffic.mapping")));
}

}  // namespace
}  // namespace cubenoc::test
