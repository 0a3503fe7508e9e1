// Labels stay readable, and stay text, whatever they say and wherever they are wanted.
#include <fmt/format.h>

#include <regex>
#include <set>

#include "testbench/report/chart.hpp"
#include "tests/browser/browser.hpp"

namespace cubenoc::test {
namespace {

using Labels = BrowserTest;

/// The different texts that the first group of `pattern` matches.
std::size_t different(const std::string& text, const std::regex& pattern) {
    return std::set<std::string>(std::sregex_token_iterator(text.begin(), text.end(), pattern, 1),
                                 {})
        .size();
}

TEST_F(Labels, OfACrowdedChartNeverCoverEachOther) {
    using namespace report;
    const std::string wide = "WWWW MMMM \u00c6\u0416\u2014 @%@%";
    Axis sizes{.label = wide + wide + wide, .high = 1 << 20, .low = 1, .logarithmic = true};
    Chart crowded({"load", 1}, {"latency", 1e13}, 1100, 200);
    for (std::size_t series = 0; series < kSeriesColours; ++series) {
        const std::string name = fmt::format("series {} ", series);
        sizes.named.push_back({static_cast<double>(8U << series), name + wide});
        crowded.rule_at_x(1, series_colour(series), name + wide + wide, name);
        crowded.rule_at_y(0, series_colour(series), name + "floor");
        crowded.off_scale(1, series_colour(series), name);
        for (const Point at : {Point{0, 0}, {0.5, 5e12}, {1, 1e13}}) {
            crowded.dot(at, series_colour(series), name);
            crowded.label(at, name);
        }
    }
    const Html chart = crowded.html();
    folder.write(
        "crowded.html",
        page({"Crowded", "", "ok"},
             card("Rules", "", chart) + card("Ticks", "", Chart(sizes, sizes, 530, 90).html()) +
                 card("Parts", "",
                      stacked_bars({wide, "b"}, {{wide + wide, {1e15, 1}}, {"b", {0, 3}}},
                                   "cycles"))));
    expect_sound({{"crowded.html"}});

    // The marks that fall together are all visible, and each rule is named somewhere.
    EXPECT_EQ(different(chart.markup, std::regex(R"(d="M0 (-\d+)l5)")), kSeriesColours);
    EXPECT_EQ(different(chart.markup, std::regex(R"(dasharray="4 52" stroke-dashoffset="(-\d+))")),
              kSeriesColours);
    EXPECT_EQ(different(chart.markup, std::regex(R"(</i>(series \d) WWWW)")), kSeriesColours);
}

TEST_F(Labels, WithMarkupStayText) {
    const std::string image = "<img src=x onerror=alert(1)>";
    const std::string script = "</title></svg></script><script>alert(1)</script>";
    folder.write(image + ".csv",
                 fmt::format("router,peer\n{0},{1}\n{1},<video>\n<video>,{0}\n", image, script));
    ASSERT_EQ(
        cubenoc({"run", "topology.file=" + image + ".csv", "traffic.bytes=96", "--out", "out"})
            .status,
        0);
    const Json seen = expect_sound({{"out/report.html", {"out"}}})["out/report.html"]["seen"];
    EXPECT_EQ(seen["scripts"], 1);
    EXPECT_THAT(seen["elements"].get<Words>(),
                testing::Each(testing::Not(testing::AnyOf("img", "video"))));
    EXPECT_THAT(seen["letters"].dump(), testing::HasSubstr("alert(1)"));
}

}  // namespace
}  // namespace cubenoc::test
