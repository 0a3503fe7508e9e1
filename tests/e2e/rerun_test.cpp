// The commands on a page, pasted into a shell in another folder.
#include <fmt/format.h>

#include <numeric>

#include "io/files.hpp"
#include "tests/e2e/program.hpp"
#include "tests/support/page_commands.hpp"

namespace cubenoc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string kShortMeasurement = " run.warmup_cycles=50 run.measure_cycles=200";
const std::string kOddName = "a b'c\"d,e $(touch ran) `touch ran` <i>&amp;*";

Json digests_of(const Json& sweep) {
    Json digests = Json::array();
    for (const Json& point : sweep["points"]) {
        digests.push_back(point.value("digest", Json()));
    }
    return digests;
}

class PastedCommands : public ProgramTest {
protected:
    /// Stores the result in out/.
    Json stored(Words arguments) const {
        arguments.insert(arguments.end(), {"--out", "out", "--overwrite", "--json"});
        const Ending ending = cubenoc(arguments);
        EXPECT_TRUE(exists("out/result.json")) << ending.out;
        return ending.json();
    }

    Words commands(const std::string& name = "out") const {
        return page_commands(folder.read(name + "/report.html"));
    }

    Json pasted(const std::string& command) const {
        const Ending ending = finish(start(shell_words(kProgram, command + " --json"), [this] {
            std::filesystem::current_path(elsewhere_.path());
        }));
        EXPECT_THAT(ending.err, Not(HasSubstr("no effect"))) << command;
        EXPECT_FALSE(std::filesystem::exists(elsewhere_.path() / "ran")) << command;
        return ending.json();
    }

    void expect_same_run(const Words& arguments) const {
        const Json first = stored(arguments);
        ASSERT_TRUE(first.contains("digest")) << first;
        const std::string command = commands().back();
        const Json second = pasted(command);
        for (const char* field : {"digest", "status", "cycles", "energy", "inputs"}) {
            EXPECT_EQ(second.value(field, Json()), first[field]) << command << "\n"
                                                                 << second.value("error", Json());
        }
        // `auto` reads other keys than the algorithm that it picks, but none has another value.
        for (const Json& change : Json::diff(first["config"], second.value("config", Json()))) {
            EXPECT_NE(change["op"], "replace") << command << "\n" << change;
        }
    }

    /// The last command is the sweep, and each of the others is one of its points.
    void expect_same_sweep(const Json& sweep, const std::string& name = "out") const {
        Words all = commands(name);
        ASSERT_GE(all.size(), 2);
        EXPECT_EQ(digests_of(pasted(all.back())), digests_of(sweep)) << all.back();
        all.pop_back();
        for (const std::string& command : all) {
            EXPECT_THAT(digests_of(sweep),
                        testing::Contains(pasted(command).value("digest", Json())))
                << command;
        }
    }

private:
    Scratch elsewhere_;
};

TEST_F(PastedCommands, ARunsCommandHasOnlyTheKeysThatItNeeds) {
    stored(words("run topology.kind=mesh traffic.bytes=16KiB traffic.algorithm=ring"));
    const Words short_one{
        "cubenoc run topology.kind=mesh traffic.algorithm=ring traffic.bytes=16KiB"};
    EXPECT_EQ(commands(), short_one);
    stored(words("run out/config.toml"));
    EXPECT_EQ(commands(), short_one);
    stored(words("run topology.k=4x2 traffic.load=0.123456789012" + kShortMeasurement));
    EXPECT_THAT(commands(), ElementsAre("cubenoc run topology.k=4x2 traffic.load=0.123456789012" +
                                        kShortMeasurement));
    EXPECT_THAT(folder.read("out/report.html"),
                testing::AllOf(HasSubstr(">4x2</td>"), HasSubstr(">0.123456789012</td>")));
}

TEST_F(PastedCommands, TheExamplesRepeat) {
    for (const std::string settings :
         {"allreduce.toml traffic.bytes=4KiB", "alltoall_3d.toml traffic.bytes=1KiB",
          "ai_chip.toml workload.tp.bytes=256 workload.dp.bytes=256 workload.reads.requests=2",
          "booksim_mesh.cfg sample_period=100",
          "joules.toml rtl.route_hops=4 topology.k=4 traffic.bytes=1KiB", "pipeline.toml",
          "tenstorrent_wormhole.toml", "transpose_burst.toml",
          "uniform.toml run.measure_cycles=100"}) {
        expect_same_run(words("run examples/" + settings));
    }
}

TEST_F(PastedCommands, EachKindOfNetworkAndWorkloadRepeats) {
    for (const std::string settings :
         {"topology.k=[4] seed=7",
          "topology.k=2x2x2 link.latency_cycles=2 link.wrap_latency_cycles=1",
          "topology.kind=hypercube topology.n=3",
          "topology.kind=fattree",
          "topology.kind=kring topology.k=8",
          "topology.file=examples/graphs/chiplets.csv",
          "topology.dies=2x1 die_link.cycles_per_flit=2",
          "topology.kind=mesh topology.disabled_routers=5 topology.disabled_links=[[0,1],[2,3]]",
          "topology.random_disabled_links=2 seed=3",
          "router.routing=table",
          "router.trees=1",
          "topology.k=4 topology.n=1 router.table=examples/graphs/clockwise_dateline.csv",
          "traffic.mapping=[3,1,2,0]",
          "traffic.ranks=5 traffic.mapping=random",
          "traffic.over=x node.cores=2",
          "traffic.algorithm=ring traffic.mapping=linear traffic.sync=barrier",
          "traffic.collective=allgather traffic.algorithm=gossip traffic.sync=dataflow",
          "traffic.skew=0.7",
          "traffic.memory=m memory.m.routers=[0,5] traffic.requests=5",
          "traffic.file=examples/msccl_allreduce.xml traffic.ranks=3"}) {
        expect_same_run(words("run traffic.bytes=256 " + settings));
    }
    for (const std::string& settings :
         Words{("traffic.file=examples/chakra/step.0.et topology.k=2 "
                "traffic.process_groups=examples/chakra/step.json"),
               "traffic.layers=examples/layers.csv topology.k=2",
               "traffic.flows=examples/flows.csv" + kShortMeasurement,
               "traffic.pattern=hotspot traffic.hotspots=[1,2] traffic.injection=onoff" +
                   kShortMeasurement,
               "traffic.packets=16 traffic.throttle=true run.sink_stall=0.1"}) {
        expect_same_run(words("run " + settings));
    }
    expect_same_run(words("run" + kShortMeasurement,
                          {"traffic.mix=[weight=3 flits=1,weight=1 flits=5 vnet=1]"}));
}

// Each sets a key to its declared default, where leaving it out would give another run.
TEST_F(PastedCommands, ADefaultStaysWhereLeavingItOutChangesTheRun) {
    result(
        "schedule traffic.bytes=256 traffic.algorithm=ring traffic.start_cycles=9 "
        "traffic.reduce_bytes_per_cycle=2 --out planned");
    for (const std::string& settings :
         Words{("traffic.file=planned/schedule.json traffic.start_cycles=0 "
                "traffic.reduce_bytes_per_cycle=0 traffic.mapping=linear"),
               "traffic.pattern=uniform" + kShortMeasurement, "traffic.kind=burst",
               ("traffic.memory=m memory.m.routers=0 traffic.bytes=64KiB traffic.requests=1 "
                "topology.k=2"),
               "traffic.memory=m memory.m.routers=0 traffic.load=0.1" + kShortMeasurement,
               ("traffic.packet_flits=2 workload.a.packets=2 workload.a.packet_flits=8 "
                "workload.b.kind=burst"),
               "traffic.kind=burst workload.a.bytes=64 workload.a.after=traffic",
               "traffic.packets=2 vnet.1.priority=0",
               ("traffic.collective=alltoall traffic.algorithm=min_steps traffic.bytes=256 "
                "topology.n=1 router.routing=dor")}) {
        expect_same_run(words("run " + settings));
    }
}

TEST_F(PastedCommands, AnOddFileNameStaysText) {
    const std::string file = kOddName + ".csv";
    folder.write(file, folder.read("examples/pipeline.csv"));
    expect_same_run({"run", "traffic.file=" + file});
    EXPECT_THAT(folder.read("out/report.html"), HasSubstr("It needs this file"));
    EXPECT_THAT(folder.read("out/report.html"), Not(HasSubstr("<i>&")));

    folder.write("my case.toml", "[router]\nstages = 1\n");
    folder.write("o'clock, two.csv", folder.read("examples/pipeline.csv"));
    std::filesystem::remove_all(folder.path() / "out");
    expect_same_sweep(
        stored({"sweep", "--case", "'my case.toml'", "--case", "router.stages=2", "--vary",
                "traffic.file=examples/pipeline.csv,\"o'clock, two.csv\""}));
}

TEST_F(PastedCommands, SettingsTooLongToPasteComeFromTheFolder) {
    std::vector<int> cores(1024);
    std::iota(cores.rbegin(), cores.rend(), 0);
    expect_same_run(words(
        "run topology.k=32 traffic.collective=broadcast traffic.algorithm=tree traffic.bytes=4",
        {fmt::format("traffic.mapping=[{}]", fmt::join(cores, ","))}));
    EXPECT_THAT(commands(), ElementsAre(testing::EndsWith("/out/config.toml")));
}

TEST_F(PastedCommands, ADeadlocksPageListsItsCircleAndRepeatsItWithWaveforms) {
    const Json first = stored(
        words("run topology.n=1 router.vcs=1 router.buffer_flits=2 traffic.load=1 run.force=true "
              "router.table=examples/graphs/clockwise.csv"));
    ASSERT_EQ(first["status"], "deadlock");
    const std::string page = folder.read("out/report.html");
    // The ring's four links wait for each other.
    for (int from = 0; from < 4; ++from) {
        EXPECT_THAT(
            page, HasSubstr(fmt::format("<td>{0} -&#62; {1} VC 0</td><td>{1} -&#62; {2} VC 0</td>",
                                        from, (from + 1) % 4, (from + 2) % 4)));
    }
    EXPECT_THAT(page, HasSubstr("no waveforms"));
    ASSERT_THAT(commands(), ElementsAre(HasSubstr(" --wave --out "), Not(HasSubstr("--wave"))));
    for (const std::string& command : commands()) {
        const Json second = pasted(command);
        EXPECT_EQ(second["digest"], first["digest"]);
        EXPECT_EQ(second["error"], first["error"]);
    }
    stored(words("run traffic.bytes=1KiB run.max_cycles=20 --wave"));
    EXPECT_THAT(folder.read("out/report.html"), HasSubstr("Waveforms in this folder: pins.vcd."));
}

TEST_F(PastedCommands, ASweepAndItsPointsRepeat) {
    for (const std::string& settings :
         Words{("examples/explore.toml topology.k=4 --vary traffic.bytes=256:1KiB:x4 --vary "
                "topology.kind=mesh,torus "
                "router.ties=random"),
               ("examples/booksim_mesh.cfg sample_period=50 --vary injection_rate=0.02,0.04 --vary "
                "num_vcs=2,4 --seeds 2"),
               ("traffic.packets=2 --vary router.vcs=1,2,4 --pareto latency.packet.max --vary "
                "seed=5,9"),
               "topology.k=2 --vary router.stages=1,3 --saturation" + kShortMeasurement}) {
        std::filesystem::remove_all(folder.path() / "out");
        Json sweep = stored(words("sweep " + settings));
        expect_same_sweep(sweep);
        // A folder of an earlier version has no record of the arguments.
        sweep.erase("arguments");
        folder.write("out/result.json", sweep.dump());
        result("report out");
        expect_same_sweep(sweep);
    }
}

TEST_F(PastedCommands, AFailedPointOfASweepRepeats) {
    Json sweep =
        stored(words("sweep examples/pipeline.toml --vary run.max_cycles=none,20 --seeds 2"));
    ASSERT_EQ(sweep["points"][2]["status"], "timeout");
    EXPECT_EQ(pasted(commands().at(1))["error"], sweep["points"][2]["error"]);
    expect_same_sweep(sweep);

    // A point that was refused, or that crashed, has no configuration to take its command from.
    sweep = stored(words("sweep examples/pipeline.toml --vary link.flit_bytes=16,0"));
    sweep["points"][1]["status"] = "error";
    folder.write("out/result.json", sweep.dump());
    result("report out");
    EXPECT_EQ(pasted(commands().at(1))["error"], sweep["points"][1]["error"]);
}

TEST_F(PastedCommands, ATuningAndItsScheduleRepeatAlsoFromAMovedFolder) {
    const Json tuning =
        stored(words("tune topology.k=8 topology.n=1 traffic.pattern=tornado traffic.packets=4 "
                     "tune.evaluations=40 seed=4 --jobs 1"));
    ASSERT_LT(tuning["tuned_cycles"], tuning["burst_cycles"]);
    ASSERT_THAT(commands(), ElementsAre(testing::StartsWith("cubenoc run "),
                                        testing::StartsWith("cubenoc tune ")));
    for (const std::string& command : commands()) {
        EXPECT_EQ(pasted(command)["digest"], tuning["digest"]) << command;
    }
    EXPECT_THAT(folder.read("out/report.html"),
                testing::AllOf(HasSubstr("torus of 8 routers"), HasSubstr("tornado burst"),
                               HasSubstr(fmt::format("Ratio to the bound</span><b>{:.2f}<",
                                                     tuning["tuned_cycles"].get<double>() /
                                                         tuning["bound_cycles"].get<double>()))));
    std::filesystem::rename(folder.path() / "out", folder.path() / kOddName);
    EXPECT_EQ(cubenoc(Words{"report", kOddName}).status, 0);
    EXPECT_EQ(pasted(commands(kOddName).front())["digest"], tuning["digest"]);
}

TEST_F(PastedCommands, TheResultsOfOtherCommandsRepeat) {
    for (const std::string command :
         {"check topology.file=examples/graphs/chiplets.csv traffic.bytes=256 "
          "traffic.algorithm=ring",
          "schedule traffic.bytes=256 traffic.algorithm=ring",
          "predict topology.k=3 traffic.load=0.1", "export topology.kind=mesh topology.k=2x1"}) {
        std::filesystem::remove_all(folder.path() / "out");
        const Json first = stored(words(command));
        result("report out");
        EXPECT_EQ(pasted(commands().at(0)), first) << commands().at(0);
    }
}

TEST_F(PastedCommands, TheFoldersOfTheFirstReleaseRepeat) {
    for (const std::string name : {"collective", "synthetic", "trace", "sweep", "tuned"}) {
        for (const auto& file : std::filesystem::directory_iterator(
                 CUBENOC_SOURCE_DIR "/tests/release/0.1.0/stored/" + name)) {
            std::string text = file.is_regular_file() ? read_file(file) : "";
            for (std::size_t at = 0; (at = text.find("@FOLDER@")) != std::string::npos;) {
                text.replace(at, 8, folder.path().string());
            }
            folder.write(name + "/" + file.path().filename().string(), text);
        }
        result("report " + name);
        const Json old = Json::parse(folder.read(name + "/result.json"));
        if (name == "sweep") {
            expect_same_sweep(old, name);
        } else if (name == "tuned") {
            EXPECT_EQ(pasted(commands(name).at(0))["cycles"], old["tuned_cycles"]);
            EXPECT_EQ(pasted(commands(name).at(1))["burst_cycles"], old["burst_cycles"]);
        } else {
            EXPECT_EQ(pasted(commands(name).at(0))["digest"], old["digest"]) << name;
        }
    }
}

}  // namespace
}  // namespace cubenoc::test
