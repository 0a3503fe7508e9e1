// The queueing models, against closed forms and against the simulator.
#include <fmt/format.h>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

class Predictions : public ProgramTest {
protected:
    double latency(const std::string& command) const {
        return result(command)["latency"]["packet"]["mean"];
    }

    double error(const std::string& settings, const std::string& model = "channel") const {
        return latency(fmt::format("predict {} predict.model={}", settings, model)) /
                   latency("run run.warmup_cycles=1000 run.measure_cycles=6000 " + settings) -
               1;
    }
};

TEST_F(Predictions, AtZeroLoadItIsTheLatencyOfALonePacket) {
    // Uniform traffic crosses (k^2 - 1) / 3k links in each dimension of a mesh, and k / 4 of a
    // torus.
    const double mesh_hops = 2 * 63 / 24.0;
    EXPECT_NEAR(latency("predict topology.kind=mesh topology.k=8 traffic.load=0"),
                3 + 3 * (mesh_hops + 1) + mesh_hops + 7, 1e-9);
    const std::string torus =
        "predict topology.k=8 router.stages=2 link.latency_cycles=2 traffic.load=0";
    EXPECT_NEAR(latency(torus), 3 + 2 * 5 + 2 * 4 + 7, 1e-9);
    EXPECT_NEAR(latency(torus + " router.routing=duato predict.model=duato"), 3 + 2 * 5 + 2 * 4 + 7,
                1e-9);
    // Short buffers pace a packet; within a node that shares a port it goes beside the router.
    for (const char* settings :
         {"router.buffer_flits=3 link.latency_cycles=4 traffic.pattern=neighbor",
          "topology.k=1 node.cores=2 node.shared=true traffic.pattern=bitcomp"}) {
        EXPECT_NEAR(
            latency(fmt::format("predict {} traffic.load=0", settings)),
            result(fmt::format("run {} traffic.load=0.002", settings))["latency"]["packet"]["p50"],
            1e-9)
            << settings;
    }
}

TEST_F(Predictions, WithoutContentionOnlyTheSourceQueues) {
    // A Geo/D/1 queue at utilisation 0.5 with a service of 8 cycles waits 0.5 * 7 / (2 * 0.5).
    const std::string ring =
        "predict topology.k=8 topology.n=1 traffic.pattern=neighbor router.vcs=16 ";
    EXPECT_NEAR(latency(ring + "traffic.load=0.5") - latency(ring + "traffic.load=0"), 3.5, 0.5);
}

TEST_F(Predictions, TheChannelModelFollowsTheSimulator) {
    // The first three are at 80% of the load at which BookSim 2 saturates.
    const std::string reference = "topology.k=8 traffic.packet_flits=4 ";
    double sum = 0;
    const Words cases{reference + "topology.kind=mesh traffic.load=0.322",
                      reference + "topology.kind=mesh traffic.pattern=bitcomp traffic.load=0.185",
                      reference + "router.ties=random traffic.load=0.448",
                      "topology.kind=mesh router.vcs=1 traffic.load=0.25",
                      "topology.kind=fattree traffic.load=0.3",
                      "router.routing=valiant traffic.pattern=transpose traffic.load=0.25",
                      "link.duplex=half traffic.load=0.3"};
    for (const std::string& settings : cases) {
        const double off = std::abs(error(settings));
        EXPECT_LE(off, 0.15) << settings;
        sum += off;
    }
    EXPECT_LE(sum / static_cast<double>(cases.size()), 0.05);
}

TEST_F(Predictions, TheDuatoModelFollowsTheSimulator) {
    for (const char* load : {"0.1", "0.25"}) {
        EXPECT_NEAR(error(fmt::format("topology.k=8 router.routing=duato traffic.packet_flits=32 "
                                      "traffic.load={}",
                                      load),
                          "duato"),
                    0, 0.15);
    }
}

TEST_F(Predictions, SaturationIsTheLastLoadWithinThreeTimesTheLeastLatency) {
    const std::string mesh = "predict topology.kind=mesh topology.k=8 traffic.pattern=transpose ";
    const Json light = result(mesh);
    // Seven cores share the busiest link.
    EXPECT_NEAR(light["throughput"]["bound"].get<double>(), 1 / 7.0, 1e-9);
    EXPECT_LT(light["saturation_load"], 1 / 7.0);
    const Json& curve = light["curve"];
    for (std::size_t at = 1; at < curve.size(); ++at) {
        EXPECT_GT(curve[at]["latency"], curve[at - 1]["latency"]);
    }
    const double limit = 3 * light["zero_load_latency"].get<double>();
    EXPECT_LE(curve.back()["latency"], limit);
    const Json past = result(
        fmt::format("{}traffic.load={}", mesh, 1.001 * light["saturation_load"].get<double>()));
    EXPECT_TRUE(past["status"] == "saturated" || past["latency"]["packet"]["mean"] > limit);
    const Json heavy = result(mesh + "traffic.load=0.15");
    EXPECT_EQ(heavy["status"], "saturated");
    EXPECT_TRUE(heavy["latency"]["packet"]["mean"].is_null());
}

TEST_F(Predictions, OutsideItsAssumptionsAModelSaysSo) {
    const std::string duato = "predict.model=duato router.routing=duato ";
    for (const auto& [settings, part] : std::vector<std::pair<std::string, std::string>>{
             {"router.routing=duato", "predict.model=duato"},
             {"predict.model=duato", "router.routing=duato"},
             {duato + "topology.kind=mesh", "a torus"},
             {duato + "topology.k=8x4", "same radix"},
             {duato + "traffic.pattern=tornado", "uniform"},
             {"router.vcs=1", "needs 2"},
             {"traffic.collective=allreduce", "synthetic"},
             {"topology.k=21 router.routing=valiant", "routes"}}) {
        EXPECT_THAT(result("predict " + settings, 2)["error"]["message"], HasSubstr(part));
    }
    for (const auto& [settings, part] : std::vector<std::pair<std::string, std::string>>{
             {"traffic.load=0.6", "60% of its saturation load"},
             {"traffic.injection=onoff", "on and off"},
             {"link.lanes=2", "parallel ports"},
             {"router.buffer_flits=2", "credit loop"},
             {duato + "traffic.packet_flits=2", "longer than"},
             {duato + "topology.k=8 traffic.load=0.26", "25% channel utilisation"}}) {
        EXPECT_THAT(cubenoc("predict " + settings).err, HasSubstr(part));
    }
    EXPECT_EQ(cubenoc("predict").err, "");
}

}  // namespace
}  // namespace cubenoc::test
