// Every kind of page, and every shape of network, passes the checks of harness.js.
#include <fmt/format.h>

#include "tests/browser/browser.hpp"
#include "tests/rtl/flows/own_router.hpp"

namespace cubenoc::test {
namespace {

const std::string kBriefly = " run.warmup_cycles=100 run.measure_cycles=300 ";

class Pages : public BrowserTest {
protected:
    /// Each network has the number of one-way links that its definition gives.
    void expect_drawn(const std::vector<std::pair<std::string, unsigned>>& networks) const {
        std::vector<Page> pages;
        pages.reserve(networks.size());
        for (const auto& [keys, links] : networks) {
            pages.push_back(page_of(fmt::format("net{}", pages.size()), "run " + keys));
        }
        const Json report = expect_sound(pages);
        for (std::size_t at = 0; at < pages.size(); ++at) {
            EXPECT_EQ(report[pages[at].file]["seen"]["links"], networks[at].second)
                << networks[at].first;
        }
    }
};

TEST_F(Pages, OfA32x32Mesh) {
    expect_drawn({{"topology.kind=mesh topology.k=32 traffic.load=0.08" + kBriefly, 4 * 32 * 31}});
}

TEST_F(Pages, OfCubesWithHolesDiesAndLanes) {
    expect_drawn(
        {{"topology.k=4x3x3 traffic.bytes=2KiB", 36 * 6},
         // Two routers of the interior take 8 links each with them, and the disabled link 2.
         {"topology.kind=mesh topology.k=9x9 topology.disabled_routers=[20,42] "
          "topology.disabled_links=[[63,64]] traffic.load=0.1" +
              kBriefly,
          4 * 9 * 8 - 18},
         {"topology.k=4x2 topology.dies=2x1 link.lanes=2 traffic.bytes=1KiB", 8 * 4 * 2}});
}

TEST_F(Pages, OfGraphs) {
    const std::string load = kBriefly + "traffic.load=0.2 topology.";
    expect_drawn({{"topology.file=examples/graphs/chiplets.csv traffic.bytes=4KiB", 22},
                  {load + "kind=kring topology.k=32", 32 * 4},
                  // Each of the 8 edge and the 8 aggregation switches has two links up.
                  {load + "kind=fattree", 2 * 16 * 2},
                  {load + "kind=bcube topology.k=3", 2 * 9 * 2},
                  {load + "kind=flatfly topology.k=4", 16 * 6},
                  {load + "kind=dragonfly topology.k=2", 36 * 5}});
}

TEST_F(Pages, OfGraphFiles) {
    // A 4x4 mesh with long names, a doubled link, and slow links that would run straight through
    // routers.
    std::string mesh =
        "router,peer,latency_cycles\ntile_0_0,tile_1_0,\ntile_0_1,tile_3_1,40\ntile_0_0,tile_3_3,"
        "40\n";
    for (int line = 0; line < 4; ++line) {
        for (int at = 0; at < 3; ++at) {
            mesh += fmt::format("tile_{0}_{2},tile_{1}_{2},\ntile_{2}_{0},tile_{2}_{1},\n", at,
                                at + 1, line);
        }
    }
    folder.write("mesh.csv", mesh);
    folder.write("tree.csv",
                 "router,peer,hosts\na,left,\nb,right,\nc,left,\nd,right,\nleft,top,0\nright,top,"
                 "0\ntop,,0\n");
    expect_drawn({{"traffic.bytes=256 topology.file=mesh.csv", 2 * (24 + 3)},
                  {"traffic.bytes=256 topology.file=tree.csv", 2 * 6}});
}

TEST_F(Pages, OfACrossbarOfWorkloadsAndOfPower) {
    // A crossbar has no links. Its drawing shows a port from each core, and one to it.
    const Page crossbar =
        page_of("crossbar", "run topology.kind=crossbar topology.k=8 traffic.load=0.5" + kBriefly);
    EXPECT_THAT(folder.read(crossbar.file),
                testing::AllOf(testing::HasSubstr("<title>core 7 -&#62; 0: "),
                               testing::HasSubstr("<title>0 -&#62; core 7: ")));
    expect_sound(
        {{crossbar.file},
         page_of("workloads",
                 "run workload.sum.bytes=2KiB workload.control.load=0.05 tech.file=osu018")});
}

TEST_F(Pages, OfAComparison) {
    page_of("a", "run topology.kind=mesh topology.k=6 traffic.bytes=4KiB traffic.algorithm=ring");
    page_of("b", "run topology.k=6 traffic.bytes=4KiB traffic.algorithm=direct");
    const Page both{page_of("both", "compare a b").file, {"a", "b"}};
    EXPECT_EQ(expect_sound({both})[both.file]["seen"]["links"], 4 * 6 * 5 + 4 * 6 * 6);
}

TEST_F(Pages, OfAFailedCosimulation) {
    expect_sound({page_of("failed", kOwnRun + "cosim.lockstep=true", 1)});
}

TEST_F(Pages, OfSweepsAndTunings) {
    const std::string sweep = "sweep" + kBriefly + "--vary router.vcs=2,4,6 ";
    expect_sound(
        {page_of("loads", sweep + "--vary traffic.load=0.1,0.3,0.95,1"),
         page_of(
             "sizes",
             "sweep --vary traffic.algorithm=ring,direct,tree --vary traffic.bytes=64,1KiB,16KiB"),
         page_of(
             "pareto",
             sweep +
                 "traffic.load=0.5 --vary router.buffer_flits=2,4,8 --pareto buffers.mean_flits"),
         page_of("tuned",
                 "tune topology.k=8 topology.n=1 traffic.pattern=tornado traffic.packets=4 "
                 "tune.method=slots")});
}

}  // namespace
}  // namespace cubenoc::test
