// Where and when: congestion trees, the stalls of routers, steps, link load over time, and hops.
#include <set>

#include "testbench/cli/summary.hpp"
#include "tests/testbench/explain/explained.hpp"

namespace cubenoc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kTranspose =
    "topology.kind=mesh topology.k=8x8 traffic.pattern=transpose run.warmup_cycles=2000 "
    "run.measure_cycles=4000 ";

class Places : public Explained {
protected:
    /// The links and ports of the tree with that root, but for the root.
    std::set<std::string> victims_of(const std::string& root) const {
        std::set<std::string> names;
        for (Cells& link : rows_of("links.csv")) {
            if (link["congestion"] == "victim" && link["congestion_root"] == root) {
                names.insert(link["name"]);
            }
        }
        return names;
    }

    /// The sum of a column for each output, where `ends` names the columns of its router and port.
    std::map<std::string, double> by_output(const std::string& table, const std::string& router,
                                            const std::string& port,
                                            const std::string& name) const {
        std::map<std::string, double> sums;
        for (Cells& row : rows_of(table)) {
            if (const double value = name.empty() ? 1 : std::stod(row[name]); value > 0) {
                sums[row[router] + "." + row[port]] += value;
            }
        }
        return sums;
    }
    std::map<std::string, double> flits_by_output() const {
        auto flits = by_output("links.csv", "from", "port", "flits");
        flits.merge(by_output("ports.csv", "router", "port", "flits"));
        return flits;
    }
};

// Seven flows of row 0 meet on its last link, and as many of row 7 on that row's.
TEST_F(Places, UnderTransposeTrafficTheRootIsTheLinkThatSetsTheBound) {
    const Json result = stored(kTranspose + "traffic.load=0.2");
    const Json& worst = result["congestion"][0];
    EXPECT_THAT(worst["root"], testing::AnyOf("1 (1,0) -> 0 (0,0)", "62 (6,7) -> 63 (7,7)"));
    EXPECT_GT(worst["utilisation"], 0.99);
    EXPECT_THAT(victims_of("1 (1,0) -> 0 (0,0)"),
                ElementsAre("2 (2,0) -> 1 (1,0)", "3 (3,0) -> 2 (2,0)", "4 (4,0) -> 3 (3,0)",
                            "5 (5,0) -> 4 (4,0)", "6 (6,0) -> 5 (5,0)", "7 (7,0) -> 6 (6,0)"));
    // The root's own router always has credits, while its victims lack them.
    EXPECT_LT(number(worst, "stalls.credit"),
              0.05 * number(worst, "stalls." + worst["cause"].get<std::string>()));
    EXPECT_GT(number(result, "stalls.credit"), 0.2 * number(result, "stalls.switch"));
    EXPECT_THAT(run_summary(result),
                HasSubstr("Flits queue for " + worst["root"].get<std::string>()));
}

TEST_F(Places, ALightLoadHasNoCongestionTree) {
    EXPECT_EQ(stored(kTranspose + "traffic.load=0.05")["congestion"], Json::array());
}

TEST_F(Places, TheSummarySaysHowMoreThanTheBoundCanBeAccepted) {
    const Json result = run(kTranspose + "traffic.load=0.5");
    ASSERT_GT(number(result, "throughput.accepted"), number(result, "throughput.bound"));
    EXPECT_THAT(run_summary(result), HasSubstr("above the bound, which is for equal sources"));
}

TEST_F(Places, ACoresPortIsTheRootWhereAllSendToIt) {
    const Json result =
        stored(kLine + "traffic.file=" + trace({"0,3,16384", "6,3,16384", "7,3,16384"}));
    EXPECT_EQ(result["congestion"][0]["root"], "3 -> core 3");
    EXPECT_THAT(victims_of("3 -> core 3"),
                ElementsAre("0 -> 1", "1 -> 2", "2 -> 3", "4 -> 3", "5 -> 4", "6 -> 5", "7 -> 6"));
    EXPECT_THAT(numbers("ports.csv", "injected_flits"),
                ElementsAre(1024, 0, 0, 0, 0, 0, 1024, 1024));
}

TEST_F(Places, PacketsThatOnlyLoseTheSwitchFormATreeToo) {
    const Json result = stored(
        kLine + "traffic.packet_flits=1024 traffic.file=" + trace({"0,5,16384", "3,6,16384"}));
    EXPECT_EQ(result["congestion"][0]["root"], "3 -> 4");
    EXPECT_EQ(result["congestion"][0]["cause"], "switch");
}

TEST_F(Places, TheStallsOfTheRoutersAddUpToTheNetworks) {
    const Json result = stored(kTranspose + "traffic.load=0.2");
    for (const auto& cause : result["stalls"].items()) {
        EXPECT_EQ(sum_of(numbers("routers.csv", cause.key() + "_stalls")), cause.value());
    }
}

TEST_F(Places, EachStepNamesItsBusiestLinkAndPort) {
    // Recursive halving sends a half, a quarter and an eighth of 256 flits. Over a distance of d, d
    // flows share the busiest link.
    const Json result =
        stored(kLine +
               "traffic.collective=reducescatter traffic.algorithm=halving_doubling "
               "traffic.bytes=4KiB traffic.sync=barrier");
    EXPECT_THAT(numbers("steps.csv", "busiest_port_cycles"), ElementsAre(128, 64, 32));
    EXPECT_THAT(numbers("steps.csv", "busiest_link_cycles"), ElementsAre(1 * 128, 2 * 64, 4 * 32));
    EXPECT_EQ(rows_of("steps.csv")[2]["busiest_link"], "3 -> 4");
}

TEST_F(Places, AStepLastsFromItsFirstFlitAndTheSlowestIsNamed) {
    const Json result =
        stored(kLine + "traffic.collective=alltoall traffic.algorithm=direct traffic.bytes=8KiB");
    const std::vector<double> sent = numbers("steps.csv", "sent");
    std::vector<double> cycles = numbers("steps.csv", "done");
    for (std::size_t step = 0; step < sent.size(); ++step) {
        // Each port first sends the 64 flits of every earlier step.
        EXPECT_GE(sent[step], 64 * step);
        cycles[step] -= sent[step];
    }
    const auto slowest = std::ranges::max_element(cycles) - cycles.begin();
    EXPECT_EQ(number(result, "collective.slowest_step.step"), slowest);
    EXPECT_THAT(run_summary(result), HasSubstr(fmt::format("the slowest is step {},", slowest)));
}

TEST_F(Places, LinkLoadOverTimeShowsWhenEachLinkSent) {
    const Json result = stored(kLine + "traffic.file=" + trace({"0,1,16384", "5,4,16384,0,20000"}));
    EXPECT_EQ(by_output("link_load.csv", "router", "port", "flits"), flits_by_output());
    for (Cells& row : rows_of("link_load.csv")) {
        const bool first = std::stoi(row["router"]) < 2;
        EXPECT_TRUE(first ? std::stoi(row["from_cycle"]) < 1040
                          : std::stoi(row["to_cycle"]) > 21030);
    }
    EXPECT_EQ(std::ranges::max(numbers("link_load.csv", "utilisation")), 1);
    EXPECT_EQ(std::ranges::max(numbers("link_load.csv", "to_cycle")), number(result, "cycles"));
}

TEST_F(Places, ALonePacketsHopsFollowThePipeline) {
    stored(kMesh + "link.latency_cycles=2 traffic.file=" + trace({"0,6,64"}), {.hops = true});
    EXPECT_THAT(numbers("hops.csv", "router"), ElementsAre(0, 1, 2, 6));
    EXPECT_THAT(numbers("hops.csv", "hop"), ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(numbers("hops.csv", "in_port"), ElementsAre(4, 1, 1, 3));
    EXPECT_THAT(numbers("hops.csv", "out_port"), ElementsAre(0, 0, 2, 4));
    // A router takes 3 cycles from pin to pin, and a link 2.
    EXPECT_THAT(numbers("hops.csv", "cycle"), ElementsAre(1, 6, 11, 16));
    EXPECT_THAT(numbers("hops.csv", "out_cycle"), ElementsAre(4, 9, 14, 19));
    EXPECT_THAT(numbers("hops.csv", "dst_core"), testing::Each(6));
}

TEST_F(Places, HopsUnderAdaptiveRoutingAreThoseThatTheLinksCounted) {
    const std::string keys =
        kMesh + "router.routing=duato traffic.packets=20 traffic.packet_flits=1 ";
    const Json result = stored(keys, {.hops = true});
    EXPECT_EQ(by_output("hops.csv", "router", "out_port", ""), flits_by_output());
    EXPECT_EQ(result, run(keys));

    std::map<std::string, std::string> vc_on_link;
    for (Cells& row : rows_of("hops.csv")) {
        std::string& vc = vc_on_link[row["src_core"] + "." + row["message"] + "." + row["offset"]];
        EXPECT_TRUE(row["hop"] == "0" || row["in_vc"] == vc);
        vc = row["out_vc"];
    }
    const std::vector<Cells> fast = rows_of("hops.csv");
    stored(keys + "run.structural=true", {.hops = true});
    EXPECT_EQ(std::set(fast.begin(), fast.end()), [&] {
        const std::vector<Cells> rows = rows_of("hops.csv");
        return std::set(rows.begin(), rows.end());
    }());
}

TEST_F(Places, WatchingTheHopsChangesNoResult) {
    for (const std::string keys :
         {"traffic.collective=alltoall traffic.algorithm=direct traffic.bytes=4KiB",
          "traffic.load=0.7 run.warmup_cycles=100 run.measure_cycles=500"}) {
        EXPECT_EQ(stored(kMesh + keys, {.hops = true}), run(kMesh + keys));
    }
}

TEST_F(Places, HopsOfADeadlockEndWhereThePacketsAreStuck) {
    const Json result = stored(
        "topology.k=8x1 router.vcs=1 run.force=true traffic.pattern=tornado "
        "traffic.load=1",
        {.hops = true});
    ASSERT_EQ(result["status"], "deadlock");
    EXPECT_EQ(rows_of("hops.csv").back()["out_cycle"], "");
}

}  // namespace
}  // namespace cubenoc::test
