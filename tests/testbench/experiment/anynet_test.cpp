// BookSim's listing as a graph file, and the numbers by which a pattern knows the cores.
#include "testbench/design/anynet_file.hpp"
#include "testbench/experiment/numbering.hpp"
#include "tests/support/refusal.hpp"
#include "tests/testbench/experiment/runs.hpp"

namespace cubenoc::test {
namespace {

using testing::ElementsAre;

TEST(Anynet, GivesEachDirectionItsLatencyAndEachNodeItsHost) {
    for (const char* const text : {"router 0 node 2 router 1 15\nrouter 1 node 0 node 1\n",
                                   "\xEF\xBB\xBF# two routers\r\n\r\nRouter\t0  ROUTER 1 15 // "
                                   "slow\r\nnode 2 router 0\rrouter 1 node 1 node 0"}) {
        ASSERT_TRUE(is_anynet(text));
        const Anynet listing = read_anynet(text, "net");
        EXPECT_EQ(listing.graph.routers.at(0).edges.at(0).latency_cycles, 15);
        EXPECT_EQ(listing.graph.routers.at(1).edges.at(0).latency_cycles, 0);
        EXPECT_THAT(listing.hosts, ElementsAre(1, 2, 0));
        EXPECT_EQ(listing.slow_node, "");
    }
    EXPECT_EQ(read_anynet("\nrouter 0 node 0 3", "net").slow_node, "net:2");
    EXPECT_FALSE(is_anynet("router peer\n0 1\n"));
}

TEST(Anynet, IsRefusedWithTheLineAndTheCause) {
    const auto refused = [](const char* text) { return [=] { read_anynet(text, "net"); }; };
    EXPECT_THAT(refused("router 0 node 0\nrouter 1 node 0"),
                Refuses("net:2", "already on router 0"));
    EXPECT_THAT(refused("router 0 node 0\nrouter 1 node"), Refuses("net:2", "end of the line"));
    EXPECT_THAT(refused("router 0 node 0\nswitch 1"), Refuses("net:2", "'switch'"));
    EXPECT_THAT(refused("router 0 router 1 0"), Refuses("a latency from 1"));
    EXPECT_THAT(refused("node 0 node 1"), Refuses("needs a router"));
    EXPECT_THAT(refused("router 0 router 0"), Refuses("itself"));
    EXPECT_THAT(refused("router 0 node 1"), Refuses("node 0 is missing"));
    EXPECT_THAT(refused("router 0 node 0 router 2"), Refuses("router 1 is missing"));
}

TEST(Numbering, ByTilesGoesAlongTheRowsOfTheChip) {
    const Topology topology(mesh({2, 2}), {.cores = 4});
    const Destinations next =
        numbered_pattern(config_of("traffic.numbering=tiles"), topology, [](const Topology& tiles) {
            EXPECT_THAT(tiles.graph().host_radix, ElementsAre(4, 4));
            return Destinations::fixed(16, [](std::uint32_t tile) { return (tile + 1) % 16; });
        });
    std::vector<std::uint32_t> cores{0};
    while (cores.size() < 16) {
        cores.push_back(index(next.targets(CoreId{cores.back()}).front().core));
    }
    EXPECT_THAT(cores, ElementsAre(0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15));
}

TEST(Numbering, IsRefusedWhereItHasNoMeaning) {
    EXPECT_THAT([] { run("traffic.packets=1 traffic.numbering=tiles node.cores=2"); },
                Refuses("square number"));
    EXPECT_THAT([] { run("traffic.packets=1 traffic.numbering=listed"); },
                Refuses("anynet listing"));
}

}  // namespace
}  // namespace cubenoc::test
