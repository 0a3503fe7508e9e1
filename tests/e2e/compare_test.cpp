// `cubenoc compare`: what it says of two results, and that no regression passes its limits.
#include <fmt/format.h>

#include "io/files.hpp"
#include "tests/e2e/program.hpp"
#include "tests/support/page_commands.hpp"

namespace cubenoc::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Compare : public ProgramTest {
protected:
    /// Six steps of one flit over one link, each of 2 * router.stages + 4 cycles.
    static constexpr const char* kRing = "topology.k=2 traffic.algorithm=ring traffic.bytes=64";
    static constexpr const char* kOpen =
        "topology.kind=mesh topology.k=4 run.warmup_cycles=200 run.measure_cycles=1000";

    Json ring(const std::string& out, const std::string& more = "", int status = 0) const {
        return result(fmt::format("run {} --out {} {}", kRing, out, more), status);
    }
    void sweep(const std::string& out, const std::string& more, int status = 0) const {
        result(fmt::format("sweep {} --out {} {}", kRing, out, more), status);
    }

    /// Whether `compare` exits with 0 under this expectation, where the other outcome is `unmet`.
    bool passes(const std::string& sides, const std::string& expectation) const {
        const Ending ending =
            cubenoc(words("compare " + sides, {"--json", "--expect", expectation}));
        EXPECT_EQ(ending.json()["status"], ending.status == 0 ? "ok" : "unmet") << ending.out;
        EXPECT_LE(ending.status, 1);
        return ending.status == 0;
    }

    std::string refusal(const std::string& arguments) const {
        return result("compare " + arguments, 2)["error"]["message"];
    }

    /// Stores a copy of `result` that `change` has edited.
    void plant(const std::string& file, Json stored, const std::function<void(Json&)>& change) {
        change(stored);
        folder.write(file, json_text(stored));
    }

    Json pasted(const std::string& command) const {
        return finish(start(shell_words(kProgram, command + " --json"))).json();
    }

    static std::string released(const std::string& name) {
        return CUBENOC_SOURCE_DIR "/tests/release/0.1.0/stored/" + name;
    }
};

TEST_F(Compare, GivesTheAnswerAndThenTheKeysTheFiguresAndTheLinks) {
    ring("a", "router.stages=3");
    ring("b", "router.stages=1");
    const Ending ending = cubenoc("compare a b");
    EXPECT_EQ(ending.status, 0);
    EXPECT_THAT(ending.out,
                AllOf(StartsWith("B takes 40% fewer cycles than A: 36 against 60.\n"),
                      testing::ContainsRegex("router.stages +3 +1\n"),
                      testing::ContainsRegex("Change\n  cycles +60 +36 +-40%\n"),
                      testing::ContainsRegex(R"(10.0% \(6\) +16.7% \(6\) +\+6.7 points)"),
                      Not(HasSubstr("latency.flit.max"))));
    EXPECT_THAT(cubenoc("compare a b --all").out, HasSubstr("latency.flit.max"));
    EXPECT_THAT(cubenoc("compare b a").out, StartsWith("B takes 67% more cycles than A"));

    const Json compared = result("compare a b");
    EXPECT_EQ(compared["kind"], "compare");
    EXPECT_EQ(compared["figures"]["cycles"],
              Json({{"a", 60}, {"b", 36}, {"same", false}, {"change", -24}, {"percent", -40}}));
    EXPECT_EQ(compared["moved"]["names"][0], "cycles");
    EXPECT_THAT(compared["moved"]["names"], Not(Contains("flits.delivered")));
    // The ring takes one link from each of the four routers.
    EXPECT_EQ(compared["links"]["moved"], 4);
}

TEST_F(Compare, WithAnotherClockTheAnswerIsInNanoseconds) {
    ring("a", "router.stages=3");
    ring("b", "router.stages=1 clock.period_ns=2");
    EXPECT_EQ(result("compare a b")["sentence"],
              "With its other clock, B takes 20% more time than A: 72 against 60 ns.");
}

TEST_F(Compare, TakesAFolderItsResultAndASavedFileAlike) {
    folder.write("saved.json", json_text(ring("a")));
    for (const std::string other : {"a/", "a/result.json", "saved.json"}) {
        const Json compared = result("compare a " + other);
        EXPECT_THAT(compared["sentence"], StartsWith("A and B are the same to the cycle"));
        EXPECT_EQ(compared["moved"]["count"], 0);
        EXPECT_EQ(compared["links"].is_null(), other == "saved.json");
    }
}

TEST_F(Compare, APlantedRegressionFailsEachKindOfLimit) {
    ring("base");
    ring("again");
    ring("slower", "router.stages=4");
    for (const std::string limit :
         {"same_digest==true", "figures.cycles.percent<=2", "figures.latency.packet.p99.change<=0",
          "figures.cycles.same==true", "keys.count==0", "moved.count==0"}) {
        EXPECT_TRUE(passes("base again", limit)) << limit;
        EXPECT_FALSE(passes("base slower", limit)) << limit;
    }
    // From 60 cycles to 72.
    EXPECT_TRUE(passes("base slower", "figures.cycles.percent<=20"));
    EXPECT_FALSE(passes("base slower", "figures.cycles.percent<20"));
    EXPECT_TRUE(passes("base slower", R"(keys.names==["router.stages"])"));
    EXPECT_THAT(refusal("base again --expect figures.cycle.percent<=2"),
                HasSubstr("did you mean figures.cycles.percent"));

    result("compare base slower --expect keys.count==1 --expect same_digest==true --junit j.xml",
           1);
    EXPECT_THAT(folder.read("j.xml"), HasSubstr(R"(tests="3" failures="1")"));
}

TEST_F(Compare, ABaselineOfZeroHasNoPercentage) {
    plant("b.json", ring("a"), [](Json& run) { run["stalls"]["credit"] = 5; });
    EXPECT_FALSE(passes("a b.json", "figures.stalls.credit.percent<=1000"));
    EXPECT_TRUE(passes("a b.json", "figures.stalls.credit.change<=5"));
    EXPECT_TRUE(passes("a b.json", "figures.stalls.switch.percent<=0"));
}

TEST_F(Compare, ASaturatedRunMeetsNoLimitOnLatency) {
    result(fmt::format("run {} traffic.load=0.1 --out light", kOpen));
    result(fmt::format("run {} traffic.load=0.3 --out busy", kOpen));
    result(fmt::format("run {} traffic.load=1 --out full", kOpen));
    EXPECT_THAT(cubenoc("compare light busy").out,
                testing::ContainsRegex("^B's mean packet latency is [0-9]+% higher"));
    EXPECT_THAT(cubenoc("compare light full").out, StartsWith("B is saturated, and A is not"));
    EXPECT_FALSE(passes("light full", "figures.congestion.0.root.same==true"));
    for (const std::string sides : {"light full", "full light", "full full"}) {
        EXPECT_FALSE(passes(sides, "figures.latency.packet.p99.percent<=1e9")) << sides;
    }
}

TEST_F(Compare, AFailedRunPassesNothingUnlessThatIsExpected) {
    const Json good = ring("good");
    ring("stopped", "run.max_cycles=20", 1);
    const Ending ending = cubenoc("compare good stopped");
    EXPECT_EQ(ending.status, 0);
    EXPECT_THAT(ending.out, AllOf(StartsWith("B failed as timeout"), Not(HasSubstr("Figure"))));
    for (const std::string limit :
         {"figures.cycles.percent<=2", "figures.cycles.b<=60", "keys.count<=1"}) {
        EXPECT_FALSE(passes("good stopped", limit)) << limit;
    }
    EXPECT_TRUE(passes("good stopped", "b.finished==false"));
    EXPECT_FALSE(passes("stopped good", "figures.cycles.percent<=1e9"));

    // A check can fail after the last flit, and so with the digest of a good run.
    plant("late.json", good, [](Json& run) { set_failure(run, Status::kAssertion, "final"); });
    EXPECT_TRUE(result("compare good late.json")["same_digest"].is_null());
    folder.write("refused.json", json_text(result("run router.vcs=0", 2)));
    EXPECT_FALSE(passes("good refused.json", "figures.cycles.percent<=2"));
}

TEST_F(Compare, NamesEachWorkloadsOwnFigures) {
    const std::string both =
        "run topology.k=2 workload.x.bytes=64 workload.x.algorithm=ring workload.y.algorithm=ring "
        "workload.y.not_before_cycle=500 --out ";
    result(both + "a workload.y.bytes=64");
    result(both + "b workload.y.bytes=4KiB");
    EXPECT_TRUE(passes("a b", "figures.workloads.x.latency.packet.p99.change<=0"));
    EXPECT_FALSE(passes("a b", "figures.workloads.y.latency.packet.p99.change<=0"));
    EXPECT_THAT(cubenoc("compare a b").out,
                AllOf(HasSubstr("workloads.y.done"), Not(HasSubstr("workloads.x.done"))));

    result(both + "c workload.y.bytes=64 workload.z.algorithm=ring");
    EXPECT_THAT(result("compare a c")["keys"]["names"], Contains("workload.z.kind"));
    EXPECT_FALSE(passes("c a", "figures.workloads.z.done.percent<=1e9"));
}

TEST_F(Compare, ThePartsOfTheCriticalPathAccountForTheChange) {
    ring("a", "traffic.bytes=4KiB");
    ring("b", "traffic.bytes=4KiB router.buffer_flits=1");
    const Json figures = result("compare a b --out both")["figures"];
    std::int64_t change = 0;
    for (const Json& part : figures["critical_path"]["cycles"]) {
        change += part["change"].get<std::int64_t>();
    }
    EXPECT_GT(change, 0);
    EXPECT_EQ(figures["critical_path"]["by_cause"]["short_buffer"]["a"], 0);
    EXPECT_EQ(change, figures["cycles"]["change"]);
    EXPECT_THAT(cubenoc("compare a b").out,
                AllOf(HasSubstr("critical_path.cycles."), HasSubstr("critical_path.cause ")));
    EXPECT_THAT(folder.read("both/report.html"),
                AllOf(HasSubstr("Critical paths"), Not(HasSubstr("no critical path"))));

    result("compare " + released("collective") + " a --out old");
    EXPECT_THAT(folder.read("old/report.html"), HasSubstr("A has recorded no critical path"));
}

TEST_F(Compare, TheValuesOfTheKeysTurnOneRunIntoTheOther) {
    ring("a");
    const Json b = ring("b",
                        "topology.kind=mesh topology.k=4x2 traffic.bytes=16KiB "
                        "topology.disabled_links=[[0,1]] clock.period_ns=0.123456789");
    const Json keys = result("compare a b")["keys"];
    Words pasted = words(fmt::format("run {} --json", kRing));
    for (const Json& entry : keys["differing"]) {
        if (!entry["b"].is_null()) {
            pasted.push_back(entry["key"].get<std::string>() + "=" + entry["b"].get<std::string>());
        }
    }
    EXPECT_THAT(pasted, AllOf(Contains("topology.k=4x2"), Contains("traffic.bytes=16KiB")));
    EXPECT_EQ(cubenoc(pasted).json()["config"], b["config"]);
    // Only a torus has ties, so they follow from topology.kind.
    EXPECT_THAT(keys["names"], Not(Contains("router.ties")));
    EXPECT_THAT(keys["defaults"],
                Contains(Json{{"key", "router.ties"}, {"a", "parity"}, {"b", nullptr}}));
}

TEST_F(Compare, AnInputFileGoesByItsContents) {
    const std::string trace = folder.read("examples/pipeline.csv");
    folder.write("moved.csv", trace);
    result("run examples/pipeline.toml --out a");
    result("run examples/pipeline.toml traffic.file=moved.csv --out b");
    EXPECT_TRUE(passes("a b", "keys.count==0"));
    EXPECT_TRUE(passes("a b", "inputs.count==0"));

    folder.write("moved.csv", trace + "\n");
    result("run examples/pipeline.toml traffic.file=moved.csv --out c");
    const Json inputs = result("compare b c")["inputs"];
    EXPECT_EQ(inputs["count"], 1);
    EXPECT_EQ(inputs["differing"][0]["b"]["hash"], content_hash(trace + "\n"));
    EXPECT_THAT(cubenoc("compare b c").out, HasSubstr("moved.csv"));
}

TEST_F(Compare, ABaselineOfTheFirstReleaseDiffersOnlyInWhatWasChanged) {
    ring("same");
    const Json compared = result("compare " + released("collective") + " same");
    EXPECT_EQ(compared["same_digest"], true);
    EXPECT_EQ(compared["keys"]["count"], 0);
    EXPECT_EQ(compared["moved"]["count"], 0);
    EXPECT_EQ(compared["links"]["moved"], 0);
    EXPECT_THAT(compared["only_in_b"], Contains("time_ns"));

    // That release did not know this key.
    ring("other", "router.credit_cycles=2");
    EXPECT_THAT(result("compare " + released("collective") + " other")["keys"]["names"],
                ElementsAre("router.credit_cycles"));

    sweep("swept", "traffic.bytes=256 --vary router.stages=1,3");
    EXPECT_TRUE(passes(released("sweep") + " swept", "same_digest==true"));
}

TEST_F(Compare, EveryKindOfStoredResultEqualsItself) {
    for (const auto& entry : std::filesystem::directory_iterator(released(""))) {
        const std::string stored = entry.path();
        EXPECT_EQ(cubenoc(Words{"compare", stored, stored, "--expect", "moved.count==0", "--out",
                                entry.path().filename()})
                      .status,
                  0)
            << stored;
    }
}

TEST_F(Compare, OtherKindsGoByTheirFields) {
    result("schedule topology.k=2 traffic.algorithm=ring --out ring");
    folder.write("halving.json",
                 cubenoc("schedule topology.k=2 traffic.algorithm=halving_doubling --json").out);
    // 2 (n - 1) steps against 2 log n, each with a transfer from every rank.
    const Json compared = result("compare ring halving.json");
    EXPECT_EQ(compared["sentence"], "B's steps is 33% lower than A's: 4 against 6.");
    EXPECT_EQ(compared["figures"]["transfers"]["change"], 4 * 4 - 4 * 6);
}

TEST_F(Compare, SweepsGoPointByPoint) {
    sweep("a", "--vary router.stages=1,2,3 --vary traffic.bytes=64B");
    sweep("b", "link.latency_cycles=2 --vary traffic.bytes=64 --vary router.stages=4,3,1");
    const Json compared = result("compare a b");
    const Json& points = compared["points"];
    EXPECT_EQ(points["shared"], 2);
    EXPECT_EQ(points["lone_a"][0]["settings"]["router.stages"], "2");
    EXPECT_EQ(points["lone_b"][0]["settings"]["router.stages"], "4");
    EXPECT_THAT(compared["keys"]["names"],
                AllOf(Contains("link.latency_cycles"), Not(Contains("router.stages"))));
    // Each of the six steps takes a cycle more: on top of 36 cycles, and of 60.
    EXPECT_DOUBLE_EQ(compared["figures"]["cycles"]["max_percent"], 100.0 * 6 / 36);
    EXPECT_DOUBLE_EQ(compared["figures"]["cycles"]["min_percent"], 100.0 * 6 / 60);
    EXPECT_THAT(compared["sentence"], AllOf(StartsWith("2 of 2 shared points changed"),
                                            HasSubstr("router.stages=1"), HasSubstr("17% higher")));

    // B has dropped a point of the baseline.
    EXPECT_FALSE(passes("a b", "figures.cycles.max_percent<=50"));
    result(
        "compare a b --expect figures.cycles.max_percent<=50 --expect points.only_in_a<=1 "
        "--junit sweeps.xml");
    EXPECT_THAT(folder.read("sweeps.xml"), HasSubstr(R"(tests="3" failures="0")"));
}

TEST_F(Compare, SweepsPairPointsAcrossSeedsAndKeysThatOnlyOneVaries) {
    sweep("a", "--vary router.stages=1,3");
    sweep("wider", "--vary router.vcs=2,4 --vary router.stages=1,3");
    sweep("reseeded", "seed=7 --vary router.stages=1,3");
    const Json wider = result("compare a wider");
    EXPECT_EQ(wider["points"]["shared"], 2);
    EXPECT_EQ(wider["points"]["changed"], 0);
    EXPECT_EQ(wider["same_digest"], false);
    EXPECT_THAT(result("compare a reseeded")["keys"]["names"], ElementsAre("seed"));

    // One design's seeds do not crowd the other designs out of the summary.
    sweep("many", "--vary router.stages=1,3 --seeds 9");
    sweep("slower", "link.latency_cycles=2 --vary router.stages=1,3 --seeds 9");
    EXPECT_THAT(cubenoc("compare many slower").out, HasSubstr("router.stages=3 seed=1 "));
}

TEST_F(Compare, APointThatNoLongerRunsMeetsNoLimit) {
    sweep("a", "topology.kind=mesh --vary router.vcs=1,2 --skip-invalid");
    sweep("b", "topology.k=4 --vary router.vcs=1,2 --skip-invalid");
    EXPECT_FALSE(passes("a b", "figures.cycles.max_percent<=1e9"));
    EXPECT_THAT(cubenoc("compare a b").out, HasSubstr("the status went from ok to invalid"));
    EXPECT_TRUE(passes("b b", "same_digest==true"));
    EXPECT_TRUE(passes("b b", "figures.cycles.max_percent<=0"));
}

TEST_F(Compare, RefusesWhatIsNoPairOfResults) {
    const Json run = ring("a");
    sweep("swept", "--vary router.stages=1");
    folder.write("cut.json", json_text(run).substr(0, 200));
    folder.write("other.json", R"({"name": "x"})");
    folder.write("summary.txt", "Completed in 60 cycles");
    plant("newer.json", run, [](Json& stored) { stored["format"] = kJsonFormat + 1; });
    plant("odd.json", run, [](Json& stored) { stored["status"] = 3; });
    plant("torn.json", Json::parse(folder.read("swept/result.json")),
          [](Json& stored) { stored["points"][0] = 1; });
    for (const auto& [arguments, cause] :
         {std::pair("a", "takes 2 arguments: cubenoc compare A B"),
          {"a a a", "takes 2 arguments"},
          {"a a --expct x", "did you mean --expect"},
          {"a nowhere", "'nowhere' does not exist"},
          {"examples a", "examples has no result.json"},
          {"a swept", "a is a result of `run`, and swept of `sweep`"},
          {"a cut.json", "cut.json: parse error"},
          {"a other.json", "other.json: cubenoc did not write it"},
          {"a summary.txt", "summary.txt: it is not a JSON object"},
          {"a newer.json", "use a newer cubenoc"},
          {"a odd.json", "odd.json: it is not a result"},
          {"a a/.origin.json", "its kind is 'origin'"},
          {"swept torn.json", "torn.json is damaged"}}) {
        EXPECT_THAT(refusal(arguments), HasSubstr(cause));
    }
}

TEST_F(Compare, NeverWritesIntoAOrB) {
    ring("a");
    ring("b", "router.stages=1");
    const Words before = listing("a");
    const std::string stored = folder.read("a/result.json");
    std::filesystem::create_directory_symlink("a", folder.path() / "link");
    for (const std::string arguments :
         {"a b --out a", "b a --out ./a/", "a b --out a/inner", "a b --out link",
          "a/result.json b --out a", "link/ b --out b/../a"}) {
        EXPECT_THAT(refusal(arguments + " --overwrite"), HasSubstr("would be written into"))
            << arguments;
    }
    EXPECT_EQ(listing("a"), before);
    EXPECT_EQ(folder.read("a/result.json"), stored);

    result("compare a b --out both");
    EXPECT_THAT(refusal("both/compared/b a --out both --overwrite"), HasSubstr("written into"));
}

TEST_F(Compare, ItsFolderFollowsTheOverwriteRule) {
    ring("a");
    ring("b", "router.stages=1");
    ring("run");
    EXPECT_THAT(refusal("a b --out run"), HasSubstr("another command"));
    const Json compared = result("compare a b --out both");
    EXPECT_EQ(Json::parse(folder.read("both/result.json")), compared);
    EXPECT_FALSE(exists("both/config.toml"));
    result("compare a/ ./b --out both --expect same_digest==true", 1);
    EXPECT_THAT(refusal("b a --out both"), HasSubstr("other arguments"));
    ring("b", "router.stages=2 --overwrite");
    EXPECT_THAT(refusal("a b --out both"), HasSubstr("an input file has changed"));
    result("compare a b --out both --overwrite");
}

TEST_F(Compare, ThePageOutlivesAAndBAndItsCommandsRepeatThem) {
    const Json a = ring("a");
    const Json b = ring("b", "topology.kind=mesh topology.k=4x2 traffic.bytes=16KiB");
    std::filesystem::rename(folder.path() / "b", folder.path() / "<b> $HOME");
    const Ending compared = cubenoc(
        Words{"compare", "a", "<b> $HOME", "--out", "both", "--json", "--expect", "keys.count>0"});
    ASSERT_EQ(compared.status, 0);
    const std::string page = folder.read("both/report.html");
    EXPECT_THAT(page, AllOf(HasSubstr("Link load of A: 2x2 torus"), HasSubstr("16KiB"),
                            HasSubstr("Link load of B: 4x2 mesh"), Not(HasSubstr("<b> $HOME"))));

    const Words commands = page_commands(page);
    ASSERT_EQ(commands.size(), 4);
    EXPECT_EQ(pasted(commands[0])["digest"], a["digest"]);
    EXPECT_EQ(pasted(commands[1])["digest"], b["digest"]);
    EXPECT_EQ(pasted(commands[2])["figures"], compared.json()["figures"]);

    std::filesystem::remove_all(folder.path() / "a");
    std::filesystem::remove_all(folder.path() / "<b> $HOME");
    std::filesystem::remove(folder.path() / "both/report.html");
    result("report both");
    EXPECT_EQ(folder.read("both/report.html"), page);
    const Json again = pasted(commands[3]);
    for (const char* const part : {"figures", "links", "expectations"}) {
        EXPECT_EQ(again[part], compared.json()[part]) << part;
    }
}

}  // namespace
}  // namespace cubenoc::test
