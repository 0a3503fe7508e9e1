// What a summary says beside its answer: times in ns, what a bound holds for, and why links idle.
#include <map>
#include <sstream>

#include "io/files.hpp"
#include "io/typed.hpp"
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

using Summary = ProgramTest;

const std::string kBriefLoad = " traffic.load=0.1 run.warmup_cycles=100 run.measure_cycles=400";

TEST_F(Summary, AClockPeriodGivesTimesInNanoseconds) {
    for (const auto& [command, cycles, time] :
         {std::tuple<std::string, std::string, std::string>("run traffic.bytes=64", "cycles",
                                                            "total"),
          {"run traffic.packets=2", "collective.bound_cycles", "bound"},
          {"run examples/pipeline.toml", "cycles", "total"},
          {"run" + kBriefLoad, "latency.packet.mean", "packet_mean"},
          {"predict", "zero_load_latency", "zero_load"},
          {"tune traffic.packets=2 tune.method=slots", "tuned_cycles", "tuned"}}) {
        const Ending ending = cubenoc(command + " clock.period_ns=2.5");
        EXPECT_EQ(ending.err, "") << command;
        EXPECT_THAT(ending.out, HasSubstr(" ns, at 2.5 ns a cycle")) << command;
        EXPECT_THAT(cubenoc(command).out, Not(HasSubstr(" ns"))) << command;
        const Json json = result(command + " clock.period_ns=2.5");
        ASSERT_TRUE(json.contains("time_ns")) << command;
        EXPECT_EQ(json["time_ns"][time], 2.5 * find_field(json, cycles)->get<double>()) << command;
    }
    EXPECT_EQ(cubenoc("check traffic.packets=2 clock.period_ns=2.5").err, "");
    EXPECT_THAT(
        result("sweep traffic.packets=2 --vary clock.period_ns=1,2")["columns"].get<Words>(),
        testing::Contains("time_ns.total"));
}

TEST_F(Summary, ABoundSaysWhatItHoldsFor) {
    for (const auto& [command, words] : std::map<std::string, std::string>{
             {"run traffic.bytes=4KiB", "cycles for any schedule,"},
             {"schedule traffic.bytes=4KiB", "cycles for any schedule,"},
             {"run examples/pipeline.toml", "cycles for these transfers on any routes,"},
             {"run topology.kind=mesh traffic.pattern=transpose traffic.packets=8",
              "cycles for these transfers on these routes,"},
             {"tune topology.kind=mesh traffic.pattern=transpose traffic.packets=8 "
              "tune.method=slots",
              "cycles for these transfers on these routes,"},
             {"run topology.kind=mesh traffic.pattern=transpose" + kBriefLoad, "for these routes,"},
             {"predict topology.kind=mesh traffic.pattern=transpose", "for these routes,"},
             {"run topology.k=3" + kBriefLoad, "load 1 for any routes,"}}) {
        EXPECT_THAT(cubenoc(command).out, HasSubstr(words)) << command;
    }
}

TEST_F(Summary, NeitherAnEstimateNorAFormulaPassesForTheAnswer) {
    EXPECT_THAT(cubenoc("run traffic.bytes=4KiB").out, Not(ContainsRegex("estimated at [0-9]")));
    // The links across the middle of the line limit this, and the formula knows only the ports.
    const std::string line =
        "run topology.kind=mesh topology.k=16x1 traffic.collective=alltoall traffic.bytes=4KiB "
        "traffic.algorithm=direct";
    const Json collective = result(line)["collective"];
    ASSERT_LT(collective["formula_cycles"], collective["bound_cycles"]);
    EXPECT_THAT(cubenoc(line).out, Not(HasSubstr("Formula")));
    EXPECT_THAT(cubenoc("run traffic.algorithm=ring traffic.bytes=4KiB").out,
                ContainsRegex("Formula +480 cycles .* no forecast"));
}

TEST_F(Summary, SeedsThatChangeNothingAreExplained) {
    EXPECT_THAT(cubenoc("sweep topology.k=2 traffic.algorithm=ring traffic.bytes=64 --seeds 3").out,
                testing::AllOf(HasSubstr("All 3 seeds gave the same run"), Not(HasSubstr("+-"))));
    EXPECT_THAT(cubenoc("sweep --seeds 3" + kBriefLoad).out, HasSubstr("95% confidence interval"));
}

TEST_F(Summary, AnIdleParallelLinkIsNamedAndAFixedRuleUsesIt) {
    const std::string run =
        "run topology.k=2x1 node.cores=4 traffic.pattern=bitcomp traffic.packets=32";
    EXPECT_THAT(cubenoc(run).out, HasSubstr("router.ties=both"));
    for (const char* other : {" router.ties=both", " router.ties=random", " topology.kind=mesh"}) {
        EXPECT_THAT(cubenoc(run + other).out, Not(HasSubstr("parallel links"))) << other;
    }
    // Four cores send 32 packets of 8 flits each way, over two links.
    const Json both = result(run + " router.ties=both");
    ASSERT_EQ(both["status"], "ok");
    EXPECT_EQ(both["collective"]["bound_cycles"], 4 * 32 * 8 / 2);
    EXPECT_LT(both["cycles"], 1.1 * 4 * 32 * 8 / 2);
    EXPECT_EQ(result(run + " router.ties=both seed=2")["digest"], both["digest"]);
    EXPECT_EQ(result("run topology.k=2x1 node.cores=4 router.ties=both" +
                     kBriefLoad)["throughput"]["bound"],
              1);
}

TEST_F(Summary, BuffersShorterThanTheCreditLoopAreNamedWithTheirRate) {
    // With links of 4 cycles the loop has 4 + 2 * 4.
    folder.write("long.csv", "cycle,src,dst,bytes\n0,0,1,64000\n");
    const std::string run =
        "run topology.kind=mesh router.vcs=1 link.latency_cycles=4 traffic.file=long.csv "
        "traffic.packet_flits=4000 router.buffer_flits=";
    EXPECT_THAT(cubenoc(run + "4").out, ContainsRegex("credit loop, of 12 cycles.* 33% "));
    EXPECT_NEAR(result(run + "4")["links"]["busiest"]["utilisation"].get<double>(), 4.0 / 12,
                0.005);
    EXPECT_THAT(cubenoc(run + "12").out, Not(HasSubstr("credit loop")));
}

TEST_F(Summary, PacketsOvertakeOnSeveralVcsAsTheManualSays) {
    const auto overtakes = [this](const std::string& vcs) {
        result(
            "run topology.kind=mesh traffic.pattern=uniform traffic.packets=64 "
            "traffic.packet_flits=1 --flits --out out --overwrite router.vcs=" +
            vcs);
        std::istringstream rows(folder.read("out/flits.csv"));
        std::map<std::pair<std::string, std::string>, std::int64_t> latest;
        int count = 0;
        for (std::string row; std::getline(rows, row);) {
            const Words cells = typed::split(row, ',');
            const std::int64_t injected = typed::integer(cells[8]).value_or(0);
            count += std::exchange(latest[{cells[0], cells[1]}], injected) > injected ? 1 : 0;
        }
        return count;
    };
    EXPECT_GT(overtakes("4"), 0);
    EXPECT_EQ(overtakes("1"), 0);
    const std::filesystem::path checkout = std::filesystem::path(CUBENOC_SOURCE_DIR);
    EXPECT_THAT(read_file(checkout / "docs/routing.md"), HasSubstr("can overtake each other"));
}

}  // namespace
}  // namespace cubenoc::test
