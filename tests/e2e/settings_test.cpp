// No setting is overruled, misread or ignored without a word that says why.
#include <fmt/format.h>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Settings : public ProgramTest {
protected:
    Settings() {
        folder.write("line.csv", "router,peer\n0,1\n1,2\n");
        folder.write("mesh.toml",
                     "topology.kind = 'mesh'\n[traffic]\nkind = 'collective'\nbytes = 96\n");
    }

    Json setting(const std::string& arguments, const std::string& key) const {
        const Json checked = result("check " + arguments);
        const Json* const value = find_field(checked, "config." + key);
        return value == nullptr ? Json() : *value;
    }

    Ending piped(const std::string& file) const {
        return finish(
            start({"sh", "-c", R"(cat "$1" | "$0" run /dev/stdin --json)", kProgram, file}));
    }
};

TEST_F(Settings, AGraphFileWinsOverAnEarlierKindOfTopology) {
    const Ending run = cubenoc("run mesh.toml topology.file=line.csv --json");
    EXPECT_EQ(run.json()["network"]["routers"], 3);
    EXPECT_EQ(run.err, "");
    EXPECT_EQ(setting("topology.kind=mesh topology.file=line.csv", "topology.kind"), "file");
    EXPECT_EQ(setting("examples/booksim_mesh.cfg topology.file=line.csv router.routing=auto",
                      "topology.kind"),
              "file");
    EXPECT_EQ(setting("topology.file=line.csv topology.kind=mesh", "topology.kind"), "mesh");
    EXPECT_EQ(setting("mesh.toml topology.file=line.csv topology.file=", "topology.kind"), "mesh");
}

TEST_F(Settings, ATableOrAWorkloadWinsOverAnEarlierChoice) {
    result("check topology.kind=mesh router.routing=table --table --out generated");
    EXPECT_EQ(setting("mesh.toml router.routing=duato router.table=generated/table.csv",
                      "router.routing"),
              "table");
    for (const auto& [later, kind] : {std::pair("traffic.file=examples/pipeline.csv", "file"),
                                      {"traffic.load=0.1", "synthetic"},
                                      {"traffic.packets=2 traffic.load=0.1", "synthetic"},
                                      {"traffic.load=0.1 traffic.algorithm=ring", "collective"},
                                      {"traffic.packets=2 traffic.pattern=tornado", "burst"}}) {
        EXPECT_EQ(setting(fmt::format("mesh.toml {}", later), "traffic.kind"), kind);
    }
}

TEST_F(Settings, WithinOneFileOrAmongWorkloadsTheNamedKindStays) {
    folder.write("both.toml", "[router]\nrouting = 'dor'\ntable = 'absent.csv'\n");
    EXPECT_EQ(setting("both.toml", "router.routing"), "dor");
    EXPECT_EQ(setting("traffic.kind=burst traffic.load=0.1", "traffic.kind"), "burst");
    folder.write("burst.toml", "traffic.kind = 'burst'\n");
    EXPECT_EQ(setting("burst.toml traffic.pattern=tornado", "traffic.kind"), "burst");
}

TEST_F(Settings, AVariedKeyIsWhatItsRowSays) {
    const Json sweep = result(
        "sweep traffic.bytes=96 --vary topology.kind=mesh,file --vary topology.file=line.csv");
    EXPECT_EQ(sweep["points"][0]["network"]["kind"], "mesh");
    EXPECT_EQ(sweep["points"][1]["network"]["kind"], "file");
}

TEST_F(Settings, ATraceUnderItsRunsConfigurationNamesWhatWouldCountTwice) {
    const Json run = result("run traffic.algorithm=ring traffic.bytes=1KiB --record --out rec");
    const std::string replay = "run rec/config.toml traffic.file=rec/trace.csv ";
    const std::string remedy = "traffic.mapping=linear traffic.start_cycles=0";
    EXPECT_THAT(cubenoc(replay).err, HasSubstr(remedy));
    EXPECT_THAT(cubenoc(replay + remedy).err, Not(HasSubstr(remedy)));
    EXPECT_EQ(result(replay + remedy)["cycles"], run["cycles"]);
}

TEST_F(Settings, ASweepDoesNotTakeOneOrderOfSettingsForTheOther) {
    result("sweep traffic.bytes=96 topology.file=line.csv topology.kind=mesh --out out");
    result("sweep traffic.bytes=96 topology.kind=mesh topology.file=line.csv --out out", 2);
}

TEST_F(Settings, ADotThatMayGroupThousandsGetsAWarningWithBothReadings) {
    folder.write("dot.toml", "[run]\nmeasure_cycles = 20.000\n");
    folder.write("dot.cfg", folder.read("examples/booksim_mesh.cfg") + "sample_period = 20.000;");
    for (const std::string command :
         {"run traffic.load=0.1 run.measure_cycles=20.000", "run traffic.load=0.1 dot.toml",
          "run dot.cfg", "check traffic.bytes=20.000", "run traffic.bytes=4 --expect cycles>20.000",
          "sweep traffic.bytes=4 --vary traffic.start_cycles=1,20.000",
          "sweep traffic.bytes=4 --vary traffic.start_cycles=20.000:21",
          "sweep traffic.bytes=4 --jobs 20.000"}) {
        const Ending ending = cubenoc(command);
        EXPECT_EQ(ending.status, 0) << command;
        EXPECT_THAT(ending.err, HasSubstr("read as 20 and not as 20000")) << command;
    }
    folder.write("plain.toml", "clock.period_ns = 1.000\nrun.measure_cycles = 20.0\n");
    EXPECT_EQ(cubenoc("run plain.toml traffic.load=0.100 run.warmup_cycles=1.000e3").err, "");
}

TEST_F(Settings, APipeIsReadAsTomlOrAsBookSims) {
    folder.write("graph.toml", "topology.file = 'line.csv' # a line; of three\ntraffic.bytes = 96");
    for (const std::string file : {"graph.toml", "examples/booksim_mesh.cfg"}) {
        const Ending ending = piped(file);
        EXPECT_EQ(ending.status, 0) << ending.out;
        EXPECT_EQ(ending.json()["digest"], result("run " + file)["digest"]);
    }
    EXPECT_EQ(piped("/dev/null").status, 2);
}

TEST_F(Settings, EveryKeyWithoutEffectIsGivenItsReason) {
    std::string defaults;
    const Json listed = result("keys");
    for (const Json& key : listed["keys"]) {
        if (!key["default"].is_null()) {
            defaults +=
                fmt::format("{} = {}\n", key["name"].get<std::string>(), key["default"].dump());
        }
    }
    folder.write("all.toml", defaults);
    for (const std::string command :
         {"run traffic.kind=collective traffic.collective=barrier topology.file=line.csv",
          "run traffic.kind=synthetic run.measure_cycles=10 topology.kind=hypercube",
          "sweep traffic.kind=file traffic.file=examples/pipeline.csv", "check traffic.kind=burst",
          "schedule traffic.kind=burst", "tune traffic.kind=burst tune.method=slots",
          "predict traffic.kind=synthetic", "export topology.k=2 --out exported"}) {
        const Ending ending = cubenoc(command + " all.toml");
        EXPECT_EQ(ending.status, 0) << ending.err;
        EXPECT_THAT(ending.err, AllOf(HasSubstr("has no effect here, because"),
                                      Not(HasSubstr("nothing reads it"))))
            << command;
    }
    EXPECT_THAT(cubenoc("check link.burst_flits=4").err, HasSubstr("only with link.duplex=half"));
    EXPECT_THAT(cubenoc("tune traffic.packets=1 run.sink_stall=0.5").err,
                HasSubstr("no stalling sinks"));
}

TEST_F(Settings, AKeyThatTheUserNeverSetGetsNoWarning) {
    folder.write("odd.cfg", folder.read("examples/booksim_mesh.cfg") + "topology = torus; k = 3;");
    EXPECT_EQ(cubenoc("run odd.cfg sample_period=100").err, "");
    EXPECT_EQ(cubenoc("sweep odd.cfg sample_period=100").err, "");
    EXPECT_EQ(cubenoc("predict odd.cfg").err, "");
}

}  // namespace
}  // namespace cubenoc::test
