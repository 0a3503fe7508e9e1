#include <cubenoc/random.hpp>

#include <fmt/format.h>

#include <chrono>
#include <csignal>
#include <map>
#include <thread>

#include "testbench/report/rerun.hpp"
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kLoads =
    "sweep run.warmup_cycles=100 run.measure_cycles=1000 --vary traffic.load=0.05:0.3:0.05 "
    "--vary router.vcs=2,4 --seeds 2 ";
const std::string kTinySweep = "sweep topology.k=3 traffic.bytes=360 ";

class Sweeps : public ProgramTest {
protected:
    using WriteTimes = std::map<std::string, std::filesystem::file_time_type>;

    WriteTimes stored_points(const std::string& out) const {
        WriteTimes times;
        for (const std::string& name : listing(out + "/points")) {
            if (name.ends_with(".json")) {
                times[name] =
                    std::filesystem::last_write_time(folder.path() / out / "points" / name);
            }
        }
        return times;
    }
};

TEST_F(Sweeps, EachPointIsTheRunOfItsSettings) {
    const Json sweep = cubenoc(words("sweep traffic.bytes=256 --vary router.stages=3,1 --json",
                                     {"--case", "topology.k=4x4 node.cores=1", "--case",
                                      "topology.k=[2,2] node.cores=4"}))
                           .json();
    ASSERT_EQ(sweep["points"].size(), 4);
    EXPECT_EQ(sweep["config"]["traffic"]["bytes"], 256);
    EXPECT_FALSE(sweep["config"]["router"].contains("stages"));
    double least = 1e9;
    for (const Json& group : sweep["groups"]) {
        const Json alone = result("run traffic.bytes=256 " + group["label"].get<std::string>());
        EXPECT_EQ(sweep["points"][group["points"][0].get<int>()]["digest"], alone["digest"]);
        least = std::min(least, alone["cycles"].get<double>());
    }
    for (const Json& group : sweep["groups"]) {
        EXPECT_EQ(group["rank"] == 1, group["statistics"]["cycles"]["mean"] == least);
    }
}

TEST_F(Sweeps, SeedsCountUpAndGiveAnInterval) {
    const Json sweep = result("sweep traffic.load=0.1 run.measure_cycles=500 seed=7 --seeds 3");
    ASSERT_EQ(sweep["groups"].size(), 1);
    EXPECT_EQ(sweep["points"][2]["config"]["seed"], 9);
    EXPECT_GT(sweep["groups"][0]["statistics"]["latency.packet.mean"]["ci95"], 0);
    EXPECT_EQ(result("sweep traffic.load=0.1 run.measure_cycles=500 --vary seed=7:9")["groups"],
              sweep["groups"]);
}

TEST_F(Sweeps, AFailedPointIsRecordedAndSetsTheStatus) {
    const Json sweep = result(kTinySweep + "--vary router.vcs=0,2", 2);
    EXPECT_THAT(sweep["points"][0]["error"]["message"], HasSubstr("router.vcs"));
    EXPECT_EQ(sweep["points"][1]["status"], "ok");
    result(kTinySweep + "--vary router.vcs=0,2 --skip-invalid");
    result(kTinySweep + "--vary router.vcs=0,99 --skip-invalid", 2);
    EXPECT_EQ(result(kTinySweep + "--vary run.max_cycles=5,none", 1)["status"], "timeout");
    EXPECT_EQ(result(kTinySweep + "--vary router.vcs=2,3 --expect config.router.vcs<3",
                     1)["points"][1]["status"],
              "unmet");
}

TEST_F(Sweeps, SlipsInTheFlagsAreRefused) {
    for (const auto& [flags, part] : std::map<std::string, std::string>{
             {"--vary router.vsc=2", "router.vcs"},
             {"--vary router.vcs", "key=a,b,c"},
             {"--vary router.vcs=2 --vary router.vcs=3", "earlier"},
             {"--vary seed=1,2 --seeds 2", "--seeds"},
             {"--rank cylces", "did you mean cycles"},
             {"--rank digest", "not a number"},
             {"--expect nothing<1 --skip-invalid", "nothing"},
             {"--shard 3/2", "--shard"},
             {"--jobs 0", "--jobs"},
             {"--slurm", "--out"},
             {"--saturation traffic.collective=gather", "synthetic"}}) {
        EXPECT_THAT(result(kTinySweep + flags, 2)["error"]["message"], HasSubstr(part));
    }
    EXPECT_THAT(cubenoc(kTinySweep + "--vary run.warmup_cycles=1,2").err, HasSubstr("no effect"));
    EXPECT_EQ(
        cubenoc(kTinySweep + "topology.k=4 router.ties=random --vary topology.kind=mesh,torus").err,
        "");
}

TEST_F(Sweeps, KilledAtRandomMomentsItLosesAndRepeatsNothing) {
    result(kLoads + "--out whole");
    Random random(1);
    WriteTimes kept;
    int killed = 0;
    while (kept.size() < 20) {
        const pid_t sweep = start(program_words(kLoads + "--out killed"));
        await([&] { return stored_points("killed").size() > kept.size(); });
        std::this_thread::sleep_for(std::chrono::microseconds(random.below(3000)));
        kill(sweep, SIGKILL);
        killed += finish(sweep).status == -SIGKILL ? 1 : 0;
        const WriteTimes now = stored_points("killed");
        ASSERT_TRUE(std::ranges::includes(now, kept));
        kept = now;
    }
    EXPECT_GT(killed, 0);
    result(kLoads + "--out killed");
    EXPECT_TRUE(std::ranges::includes(stored_points("killed"), kept));
    EXPECT_EQ(folder.read("killed/points.csv"), folder.read("whole/points.csv"));
    EXPECT_EQ(listing("killed/points"), listing("whole/points"));
}

TEST_F(Sweeps, ShardsAddUpToTheWholeSweep) {
    result(kLoads + "--out whole --jobs 1");
    EXPECT_EQ(result(kLoads + "--out parts --shard 0/3")["pending"], 16);
    result(kLoads + "--out parts --shard 1/3");
    EXPECT_FALSE(exists("parts/points.csv"));
    result(kLoads + "--out parts --shard 2/3");
    EXPECT_EQ(folder.read("parts/points.csv"), folder.read("whole/points.csv"));
}

TEST_F(Sweeps, AFolderTakesMorePointsButNoOtherConfiguration) {
    const std::string sweep = "sweep examples/pipeline.toml --out out --vary router.stages=";
    result(sweep + "1,2");
    const WriteTimes first = stored_points("out");
    const Json before = result(sweep + "1,2,3");
    EXPECT_TRUE(std::ranges::includes(stored_points("out"), first));

    folder.write("out/points/" + first.begin()->first, "{\"form");
    EXPECT_EQ(result(sweep + "1,2,3"), before);

    result(sweep + "1,2,3 router.vcs=2", 2);
    result("run examples/pipeline.toml --out out", 2);
    folder.write("examples/pipeline.csv", "cycle,src,dst,bytes\n0,0,1,4\n");
    EXPECT_THAT(result(sweep + "1,2,3", 2)["error"]["message"], HasSubstr("--overwrite"));
    EXPECT_EQ(result(sweep + "1 --overwrite")["points"][0]["flits"]["delivered"], 1);
    EXPECT_EQ(listing("out/points").size(), 1);
}

TEST_F(Sweeps, CtrlCEndsItWith130) {
    const pid_t sweep =
        start(program_words("sweep traffic.load=0.01 --vary run.measure_cycles=10,1e9 --out out"));
    await([this] { return !stored_points("out").empty(); });
    kill(sweep, SIGINT);
    EXPECT_EQ(finish(sweep).status, 130);
    EXPECT_EQ(listing("out/points").size(), 1);
}

TEST_F(Sweeps, MarkupAndFormulasInNamesStayText) {
    for (const char* name : {"=1+1.csv", "<img src=x onerror=alert(1)>.csv"}) {
        folder.write(name, folder.read("examples/pipeline.csv"));
    }
    const Ending sweep =
        cubenoc({"sweep", "--out", "out", "--vary",
                 "traffic.file==1+1.csv,<img src=x onerror=alert(1)>.csv,@<script>.csv"});
    EXPECT_EQ(sweep.status, 2) << sweep.err;
    const std::string csv = folder.read("out/points.csv");
    EXPECT_THAT(csv, HasSubstr("'=1+1.csv"));
    EXPECT_THAT(csv, Not(testing::ContainsRegex("[\n,]\"?[=@]")));
    const std::string page = folder.read("out/report.html");
    EXPECT_THAT(page, HasSubstr("&#60;img src=x"));
    EXPECT_THAT(page, Not(HasSubstr("<img src=x")));
    EXPECT_THAT(page, Not(HasSubstr("@<script>")));
}

TEST_F(Sweeps, SaturationIsWhereBookSimFindsIt) {
    const Json sweep = result("sweep examples/uniform.toml traffic.pattern=transpose --saturation");
    const Json& point = sweep["points"][0];
    // Measured with BookSim 2 on the same network.
    EXPECT_NEAR(point["saturation_load"].get<double>(), 0.1432, 0.07 * 0.1432);
    EXPECT_NEAR(point["zero_load_latency"].get<double>(), 30, 1);
}

TEST_F(Sweeps, AreaIsThatOfSynthForEveryRouter) {
    const std::string line =
        " topology.kind=mesh topology.k=3 topology.n=1 router.vcs=1 link.flit_bytes=4 "
        "rtl.message_bits=1 rtl.offset_bits=1 ";
    const auto own_cache = [this] {
        setenv("CUBENOC_CACHE", (folder.path() / "cache").c_str(), 1);
    };
    const Ending ending = cubenoc(
        words("sweep" + line + "traffic.bytes=1KiB --vary router.buffer_flits=1,2 --area --json"),
        own_cache);
    ASSERT_EQ(ending.status, 0) << ending.out;
    EXPECT_EQ(ending.err, "");
    const Json sweep = ending.json();
    const Json alone =
        cubenoc(words("synth" + line + "router.buffer_flits=2 --json"), own_cache).json();
    EXPECT_EQ(sweep["points"][1]["area"]["network_gate_equivalents"],
              3 * alone["area"]["gate_equivalents"].get<int>());
    EXPECT_THAT(report::point_command(sweep, sweep["points"][1]),
                testing::AllOf(Not(HasSubstr("rtl.")), Not(HasSubstr("synth."))));
    // The deeper buffer is faster and larger, so neither beats the other.
    EXPECT_EQ(sweep["groups"][1]["rank"], 1);
    EXPECT_EQ(sweep["groups"][0]["pareto"], true);
    EXPECT_EQ(sweep["groups"][1]["pareto"], true);
}

TEST_F(Sweeps, ABookSimFileIsSweptByItsOwnNames) {
    const Json sweep =
        result("sweep examples/booksim_mesh.cfg sample_period=100 --vary injection_rate=0.01,0.05");
    EXPECT_EQ(sweep["points"][1]["config"]["traffic"]["load"], 0.2);
}

TEST_F(Sweeps, WithoutSlurmItSaysWhatToInstall) {
    const Ending sweep = cubenoc(words(kTinySweep + "--slurm --out out"),
                                 [] { setenv("CUBENOC_SBATCH", "./absent", 1); });
    EXPECT_EQ(sweep.status, 3);
    EXPECT_THAT(sweep.err, HasSubstr("slurm-client"));
}

}  // namespace
}  // namespace cubenoc::test
