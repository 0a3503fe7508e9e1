// report.html as Chromium reads and draws it, and timeline.json.
#include <fmt/format.h>
#include <unistd.h>

#include <map>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::size_t occurrences(const std::string& text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

class Reports : public ProgramTest {
protected:
    /// The document that Chromium makes of the page. Its screenshot goes to `page`.png.
    std::string rendered(const std::string& page) const {
        const Scratch profile;
        Words command = words(
            "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
            "--disable-background-networking --disable-component-update --dump-dom "
            "--window-size=1200,900",
            {"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + profile.path().string(),
             "--screenshot=" + page + ".png", "file://" + (folder.path() / page).string()});
        if (geteuid() == 0) {
            command.emplace_back("--no-sandbox");
        }
        const Ending browser = finish(start(command));
        EXPECT_EQ(browser.status, 0) << browser.err;
        return browser.out;
    }

    std::string page_of(const std::string& command) const {
        result(command + " --out out --overwrite");
        return folder.read("out/report.html");
    }
};

TEST_F(Reports, ARunShowsEveryLinkAndStepInTheBrowser) {
    const Json run =
        result("run topology.kind=mesh traffic.algorithm=tree traffic.bytes=1KiB --out out");
    const std::string dom = rendered("out/report.html");
    // A 4x4 mesh has 2 * 4 * 3 links each way.
    EXPECT_EQ(occurrences(dom, "<polygon"), 48);
    EXPECT_EQ(occurrences(dom, "<title>step "), run["collective"]["steps"]);
    const Json& busiest = run["links"]["busiest"];
    std::string name = busiest["name"];
    name.replace(name.find('>'), 1, "&gt;");
    EXPECT_THAT(dom, HasSubstr(fmt::format(R"(<title>{}: {:.1f}% busy)", name,
                                           100 * busiest["utilisation"].get<double>())));
    for (const char* card : {"Packet latency", "Stall causes"}) {
        EXPECT_THAT(dom, HasSubstr(card));
    }
    for (const char* reference : {"src=", "href=", "url(", "@import"}) {
        EXPECT_THAT(dom, Not(HasSubstr(reference)));
    }
}

TEST_F(Reports, NamesWithMarkupStayTextInTheBrowser) {
    const std::string name = "<img src=x onerror=alert(1)>";
    folder.write(name + ".csv", folder.read("examples/pipeline.csv"));
    ASSERT_EQ(cubenoc({"run", "traffic.file=" + name + ".csv", "--out", "out"}).status, 0);
    std::string routers = folder.read("out/routers.csv");
    routers.replace(routers.find("0 (0,0)"), 7, "</title></svg><script>alert(1)</script>");
    folder.write("out/routers.csv", routers);
    result("report out");
    const std::string dom = rendered("out/report.html");
    EXPECT_THAT(dom, HasSubstr("&lt;img src=x onerror=alert(1)&gt;.csv"));
    EXPECT_THAT(dom, HasSubstr("&lt;script&gt;alert(1)"));
    EXPECT_THAT(dom, Not(HasSubstr("<img")));
    EXPECT_EQ(occurrences(dom, "<script"), 1);
}

TEST_F(Reports, ASweepShowsItsCurvesAndItsFrontInTheBrowser) {
    const Json sweep = result(
        "sweep run.warmup_cycles=100 run.measure_cycles=400 --vary router.vcs=2,4 --vary "
        "traffic.load=0.1,0.3,1 --pareto throughput.accepted --out out");
    const std::string dom = rendered("out/report.html");
    for (const char* vcs : {"2", "4"}) {
        for (const char* part : {"predicted by the channel model", "throughput bound 1",
                                 "load 0.3, ", "load 1, saturated"}) {
            EXPECT_THAT(dom, HasSubstr(fmt::format("<title>router.vcs={}: {}", vcs, part)));
        }
    }
    EXPECT_EQ(occurrences(dom, "<title>rank "), 4);
    EXPECT_EQ(occurrences(dom, " *</td>"),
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
    EXPECT_EQ(occurrences(cube, "<figure>"), 4);
    EXPECT_EQ(occurrences(cube, "<polygon"), 36 * 6);
    EXPECT_EQ(occurrences(page_of(burst + "topology.kind=hypercube topology.n=4"), "<polygon"),
              16 * 4);
    // 20 switches, of which the 12 above the edge have no cores, and 32 edges.
    const std::string tree = page_of(burst + "topology.kind=fattree");
    EXPECT_EQ(occurrences(tree, R"(class="switch")"), 12);
    EXPECT_EQ(occurrences(tree, "<polygon"), 64);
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
    EXPECT_THAT(result("report absent", 2)["error"]["message"], HasSubstr("absent/result.json"));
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
