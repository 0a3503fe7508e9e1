// Sweeps, predictions and reports of harvested chips and of several dies.
#include <fmt/format.h>

#include <set>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using Chips = ProgramTest;
using testing::HasSubstr;

TEST_F(Chips, WithTwoHolesKeepMostOfTheirSaturationLoad) {
    const Json points = result(
        "sweep topology.kind=mesh topology.k=8 traffic.packet_flits=4 traffic.pattern=uniform "
        "run.warmup_cycles=2000 run.measure_cycles=5000 "
        "--saturation --vary topology.disabled_routers=[],[19,44]")["points"];
    EXPECT_GT(points[1]["saturation_load"].get<double>(),
              0.72 * points[0]["saturation_load"].get<double>());
}

TEST_F(Chips, DifferFromSeedToSeedAndRunAgainFromTheirResults) {
    const std::string chip =
        " topology.kind=mesh topology.random_disabled_routers=2 topology.random_disabled_links=1 "
        "traffic.bytes=1KiB ";
    std::set<std::string> chips;
    const Json sweep = result("sweep" + chip + "--vary seed=1:4");
    for (const Json& point : sweep["points"]) {
        chips.insert(point["network"]["disabled_routers"].dump());
    }
    EXPECT_EQ(chips.size(), 4);

    const Ending first = cubenoc("run" + chip + "seed=3 topology.dies=2 --out first");
    EXPECT_THAT(first.out,
                testing::ContainsRegex("Disabled +routers [0-9]+, [0-9]+; link [0-9]+-"));
    EXPECT_EQ(result("run first/config.toml")["digest"],
              Json::parse(folder.read("first/result.json"))["digest"]);
    const std::string page = folder.read("first/report.html");
    EXPECT_THAT(page, HasSubstr(R"(<circle class="disabled")"));
    EXPECT_THAT(page, HasSubstr("(between dies, 1 cycle a flit)"));
}

TEST_F(Chips, ArePredictedWithTheRatesOfTheirLinksAndPorts) {
    const auto latency = [&](const std::string& command) {
        return result(command)["latency"]["packet"]["mean"].get<double>();
    };
    const std::string dies =
        " topology.kind=mesh topology.dies=2x2 die_link.latency_cycles=10 "
        "die_link.cycles_per_flit=4 ";
    // Every packet crosses both cuts, and 2 more links on average. Its tail follows the head by
    // 7 * 4 cycles, and gains one at each of the 1.5 routers behind the last cut.
    EXPECT_NEAR(latency("predict traffic.pattern=bitcomp traffic.load=0" + dies),
                3 + 3 * 5 + 2 + 2 * 13 + 7 * 4 - 1.5, 1e-9);
    EXPECT_EQ(result("predict" + dies)["throughput"]["bound"], 0.25);
    for (const std::string& keys :
         {dies + "traffic.load=0.08", std::string(" node.bytes_per_cycle=4 traffic.load=0.08"),
          std::string(" vnet.1.direction=minus router.direction=plus traffic.load=0.2"),
          std::string(" topology.kind=mesh topology.disabled_routers=5 traffic.load=0.2")}) {
        EXPECT_NEAR(latency("predict" + keys) / latency("run" + keys), 1, 0.1) << keys;
    }
}

// Each message of these algorithms has its links to itself, so a rank's port sets the time.
TEST_F(Chips, RunTheirRingsTheWayThatAOneWayTorusGoes) {
    for (const std::string direction : {"plus", "minus"}) {
        for (const std::string keys : {"ring", "ring traffic.over=x", "bucket"}) {
            const Json run = result(fmt::format(
                "run topology.k=4x4 traffic.bytes=64KiB router.direction={} traffic.algorithm={}",
                direction, keys));
            EXPECT_LT(run["cycles"], 1.1 * run["collective"]["bound_cycles"].get<double>())
                << direction << ' ' << keys;
        }
        for (const std::string algorithm : {"swing", "hips", "halving_doubling"}) {
            result(fmt::format("run traffic.bytes=1KiB router.direction={} traffic.algorithm={}",
                               direction, algorithm));
        }
    }
    EXPECT_THAT(
        cubenoc("run router.direction=plus traffic.collective=allgather traffic.algorithm=gossip")
            .err,
        HasSubstr("this torus is one way"));
}

// In the rows without the hole, each message of a ring crosses one link.
TEST_F(Chips, KeepTheirDirectionRoundAHole) {
    const auto chip = [](const std::string& direction) {
        return "run topology.disabled_routers=15 router.vcs=8 traffic.bytes=4KiB "
               "router.direction=" +
               direction;
    };
    for (const std::string direction : {"plus", "minus"}) {
        const Json flits = result(
            chip(direction) + " traffic.over=x traffic.ranks=12 traffic.algorithm=ring")["flits"];
        EXPECT_EQ(flits["hops"], flits["delivered"]) << direction;
        EXPECT_THAT(
            cubenoc(chip(direction) + " traffic.collective=allgather traffic.algorithm=gossip").err,
            HasSubstr("this torus is one way"));
    }
}

TEST_F(Chips, StayConnectedInTheDirectionOfAOneWayTorus) {
    for (int seed = 1; seed <= 20; ++seed) {
        result(fmt::format(
            "check vnet.1.direction=minus router.vcs=8 topology.random_disabled_routers=2 "
            "topology.random_disabled_links=2 seed={}",
            seed));
    }
    EXPECT_THAT(cubenoc("check router.direction=plus topology.disabled_routers=1,4").err,
                HasSubstr("no path in that direction leads from router 0 (0,0) to router 2 (2,0)"));
}

TEST_F(Chips, RefuseADimensionOrderThatTheirRoutesCannotFollow) {
    EXPECT_THAT(cubenoc("check topology.kind=mesh topology.disabled_routers=5 router.vcs=1 "
                        "router.dimension_order=y,x")
                    .err,
                HasSubstr("follow no dimension order"));
}

TEST_F(Chips, KeepALongWrapLinkAndNoLinkIsBusierThanAlways) {
    const std::string ring =
        "run topology.k=4 topology.n=1 topology.dies=2 die_link.latency_cycles=2 ";
    const std::string flit =
        ring +
        "link.latency_cycles=6 traffic.collective=broadcast traffic.bytes=4 traffic.mapping=[0,3]";
    EXPECT_EQ(result(flit)["cycles"], 3 + 3 * 2 + 6);
    EXPECT_EQ(result(ring + "die_link.cycles_per_flit=16 traffic.load=0.5 run.warmup_cycles=100 "
                            "run.measure_cycles=500")["links"]["busiest"]["utilisation"],
              1);
}

}  // namespace
}  // namespace cubenoc::test
