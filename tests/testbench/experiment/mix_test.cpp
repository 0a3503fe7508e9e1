// Synthetic traffic and bursts with several kinds of packet, and with replies.
#include "tests/support/refusal.hpp"
#include "tests/testbench/experiment/runs.hpp"

namespace cubenoc::test {
namespace {

Json run_mix(const std::string& mix, const std::string& settings) {
    Config config = config_of(settings);
    config.set("traffic.mix", mix);
    return run_experiment(config, {.plain = true});
}

const std::string kTwoCores =
    "topology.kind=mesh topology.k=2 topology.n=1 traffic.pattern=bitcomp ";

TEST(Mix, OffersItsLoadInPacketsOfEachSizeByTheirWeights) {
    const Json result = run_mix("[flits=1 weight=3, flits=13]", "traffic.load=0.2");
    EXPECT_NEAR(number(result, "throughput.accepted"), 0.2, 0.01);
    // There are 16 cores and 20000 measured cycles.
    EXPECT_NEAR(0.2 * 16 * 20000 / number(result, "packets.measured"), (3 * 1 + 13) / 4.0, 0.1);
}

TEST(Mix, CountsTheRepliesIntoItsLoadAndItsBound) {
    const Json result = run_mix(
        "flits=1 reply_flits=4",
        "topology.kind=crossbar traffic.load=0.1 traffic.pattern=hotspot traffic.hotspot_share=1");
    EXPECT_NEAR(number(result, "throughput.accepted"), 0.1, 0.01);
    EXPECT_EQ(result["config"]["router"]["vnets"], 2);
    // Core 0 injects the replies for all 4 cores, and its own requests.
    EXPECT_NEAR(number(result, "throughput.bound"), 1 / (4 * 0.8 + 0.2), 1e-9);
    EXPECT_EQ(result["throughput"]["bound_by"], "injection at core 0");
}

TEST(Mix, SendsAReplyInTheCycleAfterItsRequestHasArrived) {
    const Json result = run_mix("flits=1 reply_flits=4", kTwoCores + "traffic.load=0.001");
    EXPECT_EQ(number(result, "latency.packet.max"), 1 + lone_latency(3, 1, 1, 4));
    EXPECT_NEAR(number(result, "latency.packet.mean"),
                (lone_latency(3, 1, 1, 1) + 1 + lone_latency(3, 1, 1, 4)) / 2.0, 0.1);
}

TEST(Mix, DrainsFromOverloadOnOneVirtualNetworkOrSeveralPorts) {
    for (const std::string settings :
         {"router.vcs=2", "node.ports=2", "node.cores=2 node.shared=true"}) {
        const Json result =
            run_mix("[flits=2 reply_flits=5 reply_vnet=0, flits=3 vnet=1]",
                    settings + " traffic.load=1.9 run.warmup_cycles=100 run.measure_cycles=400");
        EXPECT_EQ(result["status"], "saturated");
        EXPECT_EQ(result["flits"]["delivered"], result["flits"]["injected"]);
    }
}

TEST(Mix, MakesABurstWaitForItsReplies) {
    const Json result =
        run_mix("flits=2 reply_flits=12", kTwoCores + "traffic.packets=1 router.buffer_flits=16");
    EXPECT_EQ(number(result, "cycles"), lone_latency(3, 1, 1, 2) + lone_latency(3, 1, 1, 12));
    EXPECT_EQ(number(result, "flits.delivered"), 2 * (2 + 12));
}

TEST(Mix, IsRefusedWithTheKindAndTheCause) {
    const auto refused = [](const char* mix, const char* settings = "") {
        return [=] { run_mix(mix, settings); };
    };
    EXPECT_THAT(refused("[flits=1, size=2]"), Refuses("kind 2", "'size=2'", "reply_flits="));
    EXPECT_THAT(refused("flits=0"), Refuses("kind 1", "flits"));
    EXPECT_THAT(refused("flits=1 weight=0"), Refuses("weight above 0"));
    EXPECT_THAT(refused("reply_vnet=1"), Refuses("no reply_flits"));
    EXPECT_THAT(refused("reply_flits=1", "router.vnets=1"), Refuses("needs 2 virtual networks"));
    EXPECT_THAT(refused("vnet=3 reply_flits=1"), Refuses("needs 5 virtual networks"));
}

}  // namespace
}  // namespace cubenoc::test
