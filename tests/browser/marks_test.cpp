// What a drawing singles out, and what its slider shows.
#include <fmt/format.h>

#include "tests/browser/browser.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

using Marks = BrowserTest;

// With dimension-order routes, transpose traffic takes all 7 flows from the rest of row 0 over the
// link from (1,0) to (0,0) and on to (0,1). No link has more.
TEST_F(Marks, ShowTheLinkThatLimitsASaturatedMeshAndWhyItsRouterStalls) {
    const Page page = page_of("run",
                              "run topology.kind=mesh topology.k=8 traffic.pattern=transpose "
                              "traffic.load=0.5 run.warmup_cycles=300 run.measure_cycles=1000");
    const std::string limit = "0 (0,0) -> 8 (0,1)";
    const Json views = expect_sound({page})[page.file]["seen"]["letters"];
    ASSERT_EQ(views.size(), 4);
    const auto routers = rows("run/routers.csv");
    for (const Json& letters : views) {
        ASSERT_FALSE(letters.empty());
        EXPECT_THAT(letters[0]["link"], StartsWith(limit + ":"));
        EXPECT_THAT(letters[0]["words"], AllOf(StartsWith(limit), HasSubstr("Sets the bound.")));
    }

    // The queues build up at router 1, where the last flow joins. Its own largest cause is named.
    const std::map<std::string, std::string> causes{
        {"vc_busy_stalls", "no free output VC"},
        {"vc_arbitration_stalls", "losing a VC to another packet"},
        {"credit_stalls", "no credit"},
        {"switch_stalls", "losing the switch"}};
    const auto largest = std::ranges::max_element(
        causes, {}, [&](const auto& cause) { return std::stoull(routers[1].at(cause.first)); });
    EXPECT_THAT(views["390 dark"].dump(), HasSubstr("stalls at router 1: " + largest->second));

    const std::string html = folder.read(page.file);
    const auto count = [&](std::string_view part) { return occurrences(html, part); };
    const auto links = rows("run/links.csv");
    const auto with_role = [&](const char* role) {
        return std::ranges::count_if(
            links, [&](const auto& link) { return link.at("congestion") == role; });
    };
    ASSERT_GT(with_role("root"), 0);
    ASSERT_GT(with_role("victim"), 0);
    // The key has one more.
    EXPECT_EQ(count(R"(<path class="root")"), with_role("root") + 1);
    EXPECT_EQ(count(R"(class="link victim")"), with_role("victim"));
    // Router 0 only passes on the flits of one link.
    EXPECT_EQ(count(R"(class="router" data-router="0" )"), 1);
    EXPECT_EQ(count(R"(class="router stalled" data-router="1" )"), 1);
    EXPECT_THAT(html, HasSubstr(fmt::format(
                          "no free output VC: {} stalls",
                          fmt::group_digits(std::stoull(routers[1].at("vc_busy_stalls"))))));
}

TEST_F(Marks, ShowSaturatedPortsAndTheContentionOnTheCriticalPath) {
    // Every other core sends to core 0, so that only its port is full.
    const Page gather = page_of("gather",
                                "run topology.kind=mesh traffic.collective=gather "
                                "traffic.algorithm=direct traffic.bytes=64KiB");
    const std::string html = folder.read(gather.file);
    EXPECT_EQ(occurrences(html, "<title>a saturated port to a core"), 1);
    EXPECT_EQ(occurrences(html, "<title>a saturated port from a core"), 0);
    const Page scatter = page_of("scatter",
                                 "run topology.kind=mesh traffic.collective=scatter "
                                 "traffic.algorithm=direct traffic.bytes=64KiB");
    EXPECT_EQ(occurrences(folder.read(scatter.file), "<title>a saturated port from a core"), 1);
    EXPECT_EQ(occurrences(folder.read(scatter.file), "<title>a saturated port to a core"), 0);

    const Page shared =
        page_of("shared", "run topology.kind=mesh traffic.pattern=transpose traffic.packets=20");
    const Json contended = Json::parse(folder.read("shared/result.json"))["critical_path"]["links"];
    ASSERT_FALSE(contended.empty());
    const Json letters =
        expect_sound({gather, shared})[shared.file]["seen"]["letters"]["390 light"];
    EXPECT_TRUE(std::ranges::any_of(letters, [&](const Json& letter) {
        return letter["link"].get<std::string>().starts_with(
                   contended[0]["name"].get<std::string>() + ":") &&
               letter["words"].get<std::string>().find("critical path") != std::string::npos;
    })) << letters;
}

TEST_F(Marks, TheSliderShowsTheLoadsOfItsWindow) {
    const Page page =
        page_of("run", "run topology.kind=mesh traffic.algorithm=tree traffic.bytes=4KiB");
    const Json shown = expect_sound({page})[page.file]["seen"]["windows"].at(0);
    std::map<std::string, double> expected;
    for (const auto& row : rows("run/link_load.csv")) {
        if (shown["cycles"] ==
            fmt::format("Cycles {} to {}", fmt::group_digits(std::stoull(row.at("from_cycle"))),
                        fmt::group_digits(std::stoull(row.at("to_cycle")) - 1))) {
            expected[row.at("router") + ":" + row.at("port")] =
                100 * std::stod(row.at("utilisation"));
        }
    }
    ASSERT_FALSE(expected.empty()) << shown["cycles"];
    ASSERT_EQ(shown["percents"].size(), 48);
    for (const auto& link : shown["percents"].items()) {
        // The page stores steps of two per cent.
        EXPECT_NEAR(link.value().get<double>(), expected[link.key()], 2) << link.key();
    }
    EXPECT_THAT(folder.read(page.file), HasSubstr("Link load over time"));
}

}  // namespace
}  // namespace cubenoc::test
