// What report.html holds, and timeline.json. tests/browser checks how the pages look.
#include <fmt/format.h>

#include <map>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kLink = " data-link=";

class Reports : public ProgramTest {
protected:
    std::string page_of(const std::string& command) const {
        result(command + " --out out --overwrite");
        return folder.read("out/report.html");
    }
};

TEST_F(Reports, ARunShowsEveryLinkAndStep) {
    const Json run =
        result("run topology.kind=mesh traffic.algorithm=tree traffic.bytes=1KiB --out out");
    const std::string page = folder.read("out/report.html");
    // A 4x4 mesh has 2 * 4 * 3 links each way.
    EXPECT_EQ(occurrences(page, kLink), 48);
    EXPECT_EQ(occurrences(page, "<title>step "), run["collective"]["steps"]);
    const Json& busiest = run["links"]["busiest"];
    std::string name = busiest["name"];
    name.replace(name.find('>'), 1, "&#62;");
    EXPECT_THAT(page, HasSubstr(fmt::format(R"(<title>{}: {:.1f}% busy)", name,
                                            100 * busiest["utilisation"].get<double>())));
    for (const char* card : {"Packet latency", "Stall causes"}) {
        EXPECT_THAT(page, HasSubstr(card));
    }
    for (const char* reference : {"src=", "href=", "url(", "@import"}) {
        EXPECT_THAT(page, Not(HasSubstr(reference)));
    }
}

TEST_F(Reports, ASweepShowsItsCurvesAndItsFront) {
    const Json sweep = result(
        "sweep run.warmup_cycles=100 run.measure_cycles=400 --vary router.vcs=2,4 --vary "
        "traffic.load=0.1,0.3,1 --pareto throughput.accepted --out out");
    const std::string page = folder.read("out/report.html");
    for (const char* vcs : {"2", "4"}) {
        for (const char* part : {"predicted by the channel model", "throughput bound 1",
                                 "load 0.3, ", "load 1, saturated"}) {
            EXPECT_THAT(page, HasSubstr(fmt::format("<title>router.vcs={}: {}", vcs, part)));
        }
    }
    EXPECT_EQ(occurrences(page, "<title>rank "), 4);
    EXPECT_EQ(occurrences(page, " *</td>"),
              std::ranges::count_if(sweep["groups"],
                                    [](const Json& group) { return group["pareto"] == true; }));
}

TEST_F(Reports, ATuningShowsItsConvergenceBetweenBurstAndBound) {
    const Json tuning = result(
        "tune topology.k=8 topology.n=1 traffic.pattern=tornado traffic.packets=4 "
        "tune.method=slots --out out");
    ASSERT_LT(tuning["tuned_cycles"], tuning["burst_cycles"]);
    const std::string page = folder.read("out/report.html");
    EXPECT_THAT(page, HasSubstr("<title>" + tuning["tuned_cycles"].dump() + " cycles after"));
    EXPECT_THAT(page, HasSubstr("<title>burst " + tuning["burst_cycles"].dump()));
    EXPECT_THAT(page, HasSubstr("<title>bound " + tuning["bound_cycles"].dump()));
}

TEST_F(Reports, EachShapeOfNetworkIsDrawn) {
    const std::string burst = "run traffic.packets=1 ";
    const std::string cube = page_of(burst + "topology.k=3x3x4");
    EXPECT_EQ(occurrences(cube, "<figure "), 4);
    EXPECT_EQ(occurrences(cube, kLink), 36 * 6);
    EXPECT_EQ(occurrences(page_of(burst + "topology.kind=hypercube topology.n=4"), kLink), 16 * 4);
    // 20 switches, of which the 12 above the edge have no cores, and 32 edges.
    const std::string tree = page_of(burst + "topology.kind=fattree");
    EXPECT_EQ(occurrences(tree, R"(class="switch" data-router)") +
                  occurrences(tree, R"(class="switch stalled" data-router)"),
              12);
    EXPECT_EQ(occurrences(tree, kLink), 64);
    EXPECT_EQ(occurrences(page_of(burst + "topology.kind=express_mesh topology.k=4"), kLink),
              4 * 4 * 3 + 4 * 2 * 2);
    const std::string lanes = page_of(burst + "topology.kind=mesh topology.k=2x1 link.lanes=6");
    EXPECT_EQ(occurrences(lanes, kLink), 2 * 4);
    EXPECT_THAT(lanes, HasSubstr("Of parallel links, only the 4 busiest are drawn."));
    EXPECT_LT(page_of(burst + "topology.k=66x66 traffic.pattern=neighbor").size(), 1 << 20);
    EXPECT_THAT(page_of(burst + "topology.k=1"), Not(HasSubstr("Link load")));
}

TEST_F(Reports, ItIsRebuiltFromTheFolderAloneOrNamesTheDamage) {
    const std::string page = page_of("run traffic.bytes=1KiB");
    std::filesystem::rename(folder.path() / "out", folder.path() / "moved");
    std::filesystem::remove(folder.path() / "moved/report.html");
    result("report moved");
    EXPECT_EQ(folder.read("moved/report.html"), page);

    folder.write("moved/links.csv",
                 folder.read("moved/links.csv") + "99,0,0,0,x,1,1,1,1,1,1,1,1,1\n");
    EXPECT_THAT(result("report moved", 2)["error"]["message"], HasSubstr("links.csv:66"));
    EXPECT_EQ(folder.read("moved/report.html"), page);
    std::filesystem::remove(folder.path() / "moved/links.csv");
    folder.write("moved/link_load.csv",
                 "from_cycle,to_cycle,router,port,flits,utilisation\n8,8,0,0,1,1\n");
    EXPECT_THAT(result("report moved", 2)["error"]["message"],
                testing::AllOf(HasSubstr("link_load.csv:2"), HasSubstr("to_cycle must be above")));
    EXPECT_THAT(result("report absent", 2)["error"]["message"], HasSubstr("absent/result.json"));
    folder.write("result.json", R"({"format": 1, "kind": "run", "trees": [{"slot": 0}]})");
    EXPECT_THAT(result("report .", 2)["error"]["message"], HasSubstr("result.json is damaged"));
    for (const char* kind : {"run", "sweep", "tune"}) {
        folder.write("result.json",
                     fmt::format(R"({{"format": 1, "kind": "{}", "config": 3, "history": [[], 1],
                         "groups": [{{"points": [7, "x"]}}, 2], "curves": [{{"simulated": [0]}}],
                         "varied": [{{}}], "columns": ["a"], "cycles": "soon"}})",
                                 kind));
        result("report .");
    }
}

TEST_F(Reports, TheTimelineHasEachStepAndTransferOnTracksWithoutOverlap) {
    const Json run = result("run traffic.algorithm=direct traffic.bytes=4KiB --timeline --out out");
    const Json trace = Json::parse(folder.read("out/timeline.json"));
    std::map<int, double> track_ends;
    std::size_t transfers = 0;
    Json step_done = Json::array();
    for (const Json& event : trace["traceEvents"]) {
        if (event["ph"] == "X") {
            double& end = track_ends[event["tid"]];
            EXPECT_GE(event["ts"], end);
            end = event["ts"].get<double>() + event["dur"].get<double>();
            if (event["args"].contains("transfer")) {
                ++transfers;
            } else {
                step_done.push_back(end);
            }
        }
    }
    // Each rank sends every other its shard, and later the sum of its own.
    EXPECT_EQ(transfers, 2 * 16 * 15);
    EXPECT_EQ(step_done, run["collective"]["step_done"]);
}

}  // namespace
}  // namespace cubenoc::test
