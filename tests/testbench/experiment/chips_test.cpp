// Whole runs on chips with disabled parts, several dies and one-way tori.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cubenoc/pattern.hpp>
#include <cubenoc/registry.hpp>

#include "testbench/design/design.hpp"
#include "tests/support/choices.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/testbench/experiment/runs.hpp"

namespace cubenoc::test {
namespace {

const std::string kTwoHoles = "topology.kind=mesh topology.k=8 topology.disabled_routers=[19,44] ";

std::string harvested_chip() {
    const auto upto = [](unsigned most) {
        return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, most + 1));
    };
    std::string keys =
        one_of({"topology.kind=mesh", "topology.kind=torus", "topology.folded=true"});
    keys += one_of({"topology.k=4x4", "topology.k=6x4", "topology.k=4x2x3"});
    keys += one_of({"", "node.cores=2", "node.cores=2 node.shared=true", "node.ports=2"});
    keys += one_of({"", "", "link.lanes=2", "link.duplex=half", "node.bytes_per_cycle=6.5"});
    keys += one_of({"", "topology.dies=2x2 die_link.latency_cycles=9 die_link.cycles_per_flit=3"});
    keys += one_of({"", "topology.disabled_nodes=[0,5]"});
    return keys + fmt::format(
                      "topology.random_disabled_routers={} topology.random_disabled_links={} "
                      "seed={} router.vcs={} router.buffer_flits={} router.stages={} ",
                      upto(3), upto(3), upto(1000), 2 + upto(2), 1 + upto(7), 1 + upto(2));
}

RC_GTEST_PROP(HarvestedChips, PassTheDeadlockCheckDrainAndVerifyTheirCollectives, ()) {
    const std::string chip = harvested_chip();
    RC_LOG() << chip;
    RC_ASSERT(check_dependency_graph(design_from(config_of(chip))).deadlock_free);

    const Json flood = run(chip + "traffic.packets=10 run.sink_stall=0.1");
    RC_ASSERT(flood["status"] == "ok");
    RC_ASSERT(number(flood, "flits.delivered") == 10 * 8 * number(flood, "network.cores"));
    RC_ASSERT(number(flood, "cycles") >= number(flood, "collective.bound_cycles"));

    const std::string job = one_of({"traffic.algorithm=ring", "traffic.algorithm=tree",
                                    "traffic.collective=alltoall traffic.algorithm=direct",
                                    "traffic.collective=allgather traffic.algorithm=ring",
                                    "traffic.collective=scatter traffic.algorithm=direct"}) +
                            one_of({"", "traffic.over=x", "traffic.over=[core,y]"});
    RC_LOG() << job;
    const Json collective = run(chip + job + "traffic.bytes=1KiB");
    RC_ASSERT(collective["collective"]["verified"] == true);
    RC_ASSERT(number(collective, "cycles") >= number(collective, "collective.bound_cycles"));
}

TEST(HarvestedChips, RunEveryAlgorithmThatNeedsNoBox) {
    for (const std::string job :
         {"auto", "halving_doubling", "ps", "gossip traffic.collective=allgather",
          "min_steps traffic.collective=alltoall traffic.effort=0.01",
          "min_steps traffic.collective=broadcast traffic.effort=0.01"}) {
        const Json result =
            run("topology.k=4 topology.disabled_routers=0 topology.disabled_nodes=10 "
                "topology.disabled_links=5-6 traffic.bytes=1KiB traffic.algorithm=" +
                job);
        EXPECT_EQ(result["collective"]["verified"], true) << job;
        EXPECT_EQ(result["collective"]["ranks"], 14);
    }
}

TEST(HarvestedChips, KeepTheirRowsAndColumns) {
    const Json columns = run(kTwoHoles + "traffic.over=y traffic.bytes=1KiB");
    EXPECT_THAT(columns["collective"]["description"],
                testing::HasSubstr("in 8 groups of 7 to 8 ranks"));
    EXPECT_EQ(columns["network"]["disabled_routers"], Json::array({19, 44}));
    // Without a whole row, the rest is still a box.
    const Json box =
        run("topology.k=4 topology.disabled_nodes=[4,5,6,7] traffic.algorithm=bucket "
            "traffic.bytes=3KiB");
    EXPECT_EQ(box["collective"]["steps"], 2 * (3 + 2));
}

TEST(HarvestedChips, KeepTheirPatternsByCoordinates) {
    const Design design = design_from(config_of(kTwoHoles));
    const Topology& topology = *design.topology;
    const auto partner = [&](const char* pattern, unsigned x, unsigned y) {
        const CoreId source = topology.first_core(RouterId{x + 8 * y});
        return topology.name(topology.router_of(
            Registry<Pattern>::get(pattern).build(topology, {}).targets(source)[0].core));
    };
    EXPECT_EQ(partner("transpose", 7, 5), "61 (5,7)");
    EXPECT_EQ(partner("bitcomp", 6, 7), "1 (1,0)");
    // (3,2) is gone. Its partner sends to itself, and its neighbour one step further.
    EXPECT_EQ(partner("transpose", 2, 3), "26 (2,3)");
    EXPECT_EQ(partner("neighbor", 2, 1), "28 (4,3)");
}

TEST(DiesInResults, SetTheBoundsAndCountAsBusy) {
    const std::string dies =
        "topology.kind=mesh topology.k=4 topology.dies=2 die_link.cycles_per_flit=4 ";
    // Half of what 8 cores send crosses the 4 links between the dies.
    const Json uniform = run(dies + "traffic.load=0.1");
    EXPECT_DOUBLE_EQ(number(uniform, "throughput.bound"), 0.25);
    EXPECT_NEAR(number(uniform, "links.busiest.utilisation"), 0.4, 0.04);
    EXPECT_DOUBLE_EQ(
        number(run(dies + "traffic.load=0.1 router.routing=duato"), "throughput.bound"), 0.25);

    const Json exchange = run(dies + "traffic.collective=alltoall traffic.bytes=16KiB");
    EXPECT_EQ(exchange["collective"]["bound_cycles"], 8 * 8 * 64);
    EXPECT_EQ(exchange["collective"]["bound_by"], "the die links across dimension 0");
    EXPECT_LT(number(exchange, "cycles"), 1.1 * 8 * 8 * 64);

    const Json ring = run("node.bytes_per_cycle=4 traffic.algorithm=ring traffic.bytes=16KiB");
    EXPECT_EQ(ring["collective"]["bound_cycles"], 2 * 15 * 1024 / 4);
    EXPECT_LT(number(ring, "cycles"), 1.1 * number(ring, "collective.bound_cycles"));
}

TEST(DiesInResults, ComeFromAGraphFileToo) {
    const Scratch folder;
    const auto graph = [&](const std::string& cycles) {
        return "traffic.algorithm=ring topology.file=" +
               folder
                   .write("g.csv", "router,peer,latency_cycles,cycles_per_flit\n0,1,,\n1,2,20," +
                                       cycles + "\n2,3,,\n")
                   .string();
    };
    EXPECT_EQ(
        run(graph("3"))["digest"],
        run("traffic.algorithm=ring traffic.mapping=linear topology.kind=mesh topology.k=[4] "
            "topology.dies=2 die_link.latency_cycles=20 die_link.cycles_per_flit=3")["digest"]);
    EXPECT_THAT([&] { run(graph("0")); }, Refuses("g.csv:3", "cycles_per_flit is 0"));
}

TEST(VnetRouting, GivesEachWorkloadItsOwnWayAndBound) {
    const std::string ring = "topology.k=[8] vnet.1.direction=minus router.direction=plus ";
    // A neighbour is one link away in the + direction, and seven in the other.
    const auto neighbours = [&](const std::string& keys) {
        return run(ring + "traffic.pattern=neighbor traffic.load=0.05 " + keys);
    };
    EXPECT_DOUBLE_EQ(number(neighbours("traffic.vnet=0"), "throughput.bound"), 1);
    EXPECT_DOUBLE_EQ(number(neighbours("traffic.vnet=1"), "throughput.bound"), 1.0 / 7);
    EXPECT_DOUBLE_EQ(number(neighbours(""), "throughput.bound"), 2.0 / 7);
    for (const auto& [vnet, links] : {std::pair(0, 1), {1, 7}}) {
        const Json result = run(fmt::format(
            "{}traffic.algorithm=ring traffic.mapping=linear traffic.vnet={}", ring, vnet));
        EXPECT_EQ(number(result, "flits.hops"), links * number(result, "flits.delivered"));
    }
}

TEST(VnetRouting, IsCheckedForEachVirtualNetwork) {
    EXPECT_THAT([] { run("router.vcs=2 vnet.1.routing=valiant"); },
                Refuses("the routing of virtual network 1 needs 4"));
    EXPECT_THAT([] { run("vnet.2.dimension_order=[y]"); },
                Refuses("vnet.2.dimension_order is [1]", "each of the dimensions 0, 1 once"));
    EXPECT_THAT([] { run("topology.disabled_routers=5 vnet.1.routing=duato"); },
                Refuses("vnet.1.routing=duato cannot"));

    const Config config =
        config_of("vnet.1.direction=plus vnet.2.direction=plus vnet.3.routing=dor");
    const Design design = design_from(config);
    EXPECT_EQ(routing_of(design, 1), routing_of(design, 2));
    EXPECT_EQ(routing_of(design, 3), design.routing);
    EXPECT_THAT(config.unused_keys(), testing::IsEmpty());
}

TEST(ChipKeys, TakePairsAsUsersWriteThem) {
    const auto links = [](const Config& config) {
        return config.integers("topology.disabled_links");
    };
    for (const std::string text :
         {"[[1,2],[5,9]]", "1-2,5-9", "[1-2, 5 - 9]", "[\"1-2\",[5,9],]"}) {
        Config config;
        config.set("topology.disabled_links", text);
        EXPECT_THAT(links(config), testing::ElementsAre(1, 2, 5, 9)) << text;
        Config again;
        again.load_text(config.to_toml(), "config.toml");
        EXPECT_EQ(links(again), links(config));
    }
    EXPECT_THAT(links(config_of("topology.disabled_links=[1,2]")), testing::ElementsAre(1, 2));
    for (const std::string text : {"3", "[1,2,5,9]", "[[1,2,3]]", "[1,[2,3]]", "1--2", "[[1,x]]"}) {
        EXPECT_THAT([&] { config_of("topology.disabled_links=" + text); }, Refuses("pairs"))
            << text;
    }
}

TEST(ChipKeys, RefuseDiesAndRatesThatDoNotFit) {
    EXPECT_THAT([] { run("topology.dies=3"); }, Refuses("topology.dies is 3", "4 routers"));
    EXPECT_THAT([] { run("topology.dies=2x2x2"); }, Refuses("more dimensions"));
    EXPECT_THAT([] { run("topology.kind=fattree topology.dies=2"); }, Refuses("cycles_per_flit"));
    EXPECT_THAT([] { run("node.bytes_per_cycle=0.001"); }, Refuses("at least 0.015625"));
    EXPECT_THAT([] { run("memory.m.routers=5 topology.disabled_routers=5"); },
                Refuses("which is disabled"));
}

}  // namespace
}  // namespace cubenoc::test
