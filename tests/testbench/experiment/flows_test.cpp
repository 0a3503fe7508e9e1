// Steady flows from a file, and the table of each pair's latency and throughput.
#include <numeric>

#include "tests/support/refusal.hpp"
#include "tests/testbench/experiment/runs.hpp"

namespace cubenoc::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

class SteadyFlows : public testing::Test {
protected:
    Json run_flows(const std::string& text, const std::string& keys = "") const {
        return run("topology.kind=mesh traffic.flows=" + folder_.write("in.csv", text).string() +
                       " " + keys,
                   {.out = folder_.path(), .flows = true});
    }
    std::vector<double> pairs(const std::string& name) const {
        return column(folder_.read("flows.csv"), name);
    }
    const Scratch& folder() const { return folder_; }

private:
    Scratch folder_;
};

TEST_F(SteadyFlows, EachPairGetsItsLoadAndTheLatencyOfItsPath) {
    run_flows("src,dst,load,packet_flits\n0,3,0.02,1\n12,13,0.5,\n12,8,0.1,2\n");
    EXPECT_THAT(pairs("dst"), ElementsAre(3, 8, 13));
    EXPECT_THAT(pairs("throughput"),
                ElementsAre(DoubleNear(0.02, 0.004), DoubleNear(0.1, 0.01), DoubleNear(0.5, 0.05)));
    // Nothing shares the first flow's three links, and a lone flit takes 6 cycles and 4 a link.
    EXPECT_EQ(pairs("latency_p50")[0], 18);
    EXPECT_NEAR(pairs("flits")[1] / pairs("packets")[1], 2, 0.01);
}

TEST_F(SteadyFlows, TheBoundNamesTheLinkThatTwoFlowsOverload) {
    const Json result = run_flows("src,dst,load\n0,2,0.6\n1,3,0.6\n");
    EXPECT_EQ(result["status"], "saturated");
    EXPECT_DOUBLE_EQ(number(result, "throughput.bound"), 0.5);
    EXPECT_EQ(result["throughput"]["bound_by"], "link 1 (1,0) -> 2 (2,0)");
}

TEST_F(SteadyFlows, OnlyThoseThatFallBehindHaveNoLatency) {
    run_flows("src,dst,load,packet_flits\n0,1,0.9,\n0,2,0.9,\n12,13,0.01,1\n");
    // A lone flit takes 10 cycles to a neighbour.
    EXPECT_THAT(
        folder().read("flows.csv"),
        testing::MatchesRegex(".*\n[^\n]*,,,,,\n[^\n]*,,,,,\ntraffic,12,13,.*,10,10,10,10\n"));
}

TEST_F(SteadyFlows, TheMappingPlacesTheGraphOnTheCores) {
    run_flows("src,dst,load\n0,1,0.1\n", "traffic.mapping=[9,4]");
    EXPECT_THAT(pairs("src"), ElementsAre(9));
    EXPECT_THAT(pairs("dst"), ElementsAre(4));
}

TEST_F(SteadyFlows, AFileAsASpreadsheetSavesItIsTheSameRun) {
    const std::string keys = "run.warmup_cycles=0 run.measure_cycles=500";
    EXPECT_EQ(
        run_flows("Decoder\r\n\r\nLoad;SRC;Dst\r\n0,25;0;5\r\n;;\r\n0;1;2\r\n", keys)["digest"],
        run_flows("src,dst,load\n0,5,0.25\n", keys)["digest"]);
}

TEST_F(SteadyFlows, ABadRowIsRefusedWithItsLine) {
    EXPECT_THAT([&] { run_flows("src,dst,load\n0,1,0.1\n0,99,0.1\n"); }, Refuses("in.csv:3", "99"));
    EXPECT_THAT([&] { run_flows("src,dst,load\n0,1,362\n"); },
                Refuses("in.csv:2", "flits a cycle"));
    EXPECT_THAT([&] { run_flows("src,dst,load\n0,1,nan\n"); }, Refuses("in.csv:2"));
    EXPECT_THAT([&] { run_flows("src,dst,load\n"); }, Refuses("no row"));
}

TEST_F(SteadyFlows, ThePairsAddUpToTheResultOfAnyWorkload) {
    const Json result =
        run(workload("a", "collective=alltoall bytes=4KiB") + workload("b", "packets=3"),
            {.out = folder().path(), .flows = true});
    const auto sum = [](const std::vector<double>& all) {
        return std::reduce(all.begin(), all.end());
    };
    const std::vector<double> packets = pairs("packets");
    EXPECT_EQ(sum(pairs("flits")), number(result, "flits.delivered"));
    EXPECT_EQ(sum(packets), number(result, "packets.measured"));
    EXPECT_NEAR(
        std::inner_product(packets.begin(), packets.end(), pairs("latency_mean").begin(), 0.0) /
            sum(packets),
        number(result, "latency.packet.mean"), 1e-6);
    EXPECT_EQ(std::ranges::max(pairs("latency_max")), number(result, "latency.packet.max"));
}

}  // namespace
}  // namespace cubenoc::test
