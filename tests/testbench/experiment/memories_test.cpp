// Reads and writes of memories, against formulas.
#include <cubenoc/random.hpp>

#include <fmt/core.h>

#include "testbench/design/design.hpp"
#include "tests/support/refusal.hpp"
#include "tests/testbench/experiment/runs.hpp"
#include "traffic/memory/requests.hpp"

namespace cubenoc::test {
namespace {

Json run_requests(const std::string& network, const std::string& memory,
                  const std::string& requests) {
    return run(network + " " + in_table("memory.hbm", memory) +
               workload("w", "memory=hbm " + requests));
}

/// By the router contract, with links of one cycle.
unsigned lone_packet_cycles(unsigned stages, unsigned links, unsigned flits) {
    return 3 + stages * (links + 1) + links + flits - 1;
}

TEST(Memories, ALoneRequestTakesItsTwoPacketsAndTheLatency) {
    for (const unsigned stages : {1, 2, 3}) {
        for (const unsigned links : {0, 1, 3}) {
            for (const auto& [latency, read_share] : {std::pair(120, 1), {0, 1}, {1, 0}}) {
                const Json result = run_requests(
                    fmt::format("topology.kind=mesh router.stages={}", stages),
                    fmt::format("routers={} latency_cycles={} bytes_per_cycle=4", links, latency),
                    fmt::format("ranks=1 requests=1 read_share={}", read_share));
                const unsigned expected = lone_packet_cycles(stages, links, 1) + latency +
                                          lone_packet_cycles(stages, links, 64 / 16);
                EXPECT_EQ(result["workloads"]["w"]["round_trip"]["max"], expected);
                EXPECT_EQ(result["cycles"], expected);
            }
        }
    }
}

TEST(Memories, AFloodedOneDeliversItsBandwidth) {
    for (const auto& [bytes_per_cycle, read_share] :
         {std::pair(8.0, 1.0), {8.0, 0.0}, {2.5, 0.7}, {12.0, 0.5}}) {
        const std::string memory =
            fmt::format("routers=[5,10] latency_cycles=50 bytes_per_cycle={}", bytes_per_cycle);
        for (const char* amount : {"requests=300", "load=0.9"}) {
            const Json result =
                run_requests("run.warmup_cycles=1000 run.measure_cycles=8000", memory,
                             fmt::format("outstanding=32 read_share={} {}", read_share, amount));
            const double delivered = number(result, "workloads.w.bytes_per_cycle");
            EXPECT_GE(delivered, 0.97 * 2 * bytes_per_cycle) << memory << amount;
            // A window of time can hold one more reply of each controller than its bandwidth.
            const double margin = result["status"] == "saturated" ? 2 * 64 / 8000.0 : 0;
            EXPECT_LE(delivered, 2 * bytes_per_cycle + margin) << memory << amount;
        }
    }
}

TEST(Memories, AWindowOfRequestsObeysLittlesLaw) {
    for (const unsigned outstanding : {1, 4, 16}) {
        const Json result =
            run_requests("topology.kind=mesh run.warmup_cycles=2000 run.measure_cycles=30000",
                         "routers=[1,14] latency_cycles=80 bytes_per_cycle=12",
                         fmt::format("load=1 read_share=0.7 outstanding={}", outstanding));
        const double requests_per_cycle = number(result, "workloads.w.bytes_per_cycle") / 64;
        EXPECT_NEAR(requests_per_cycle * number(result, "workloads.w.round_trip.mean"),
                    16 * outstanding, 0.02 * 16 * outstanding);
    }
}

TEST(Memories, RequestsAndRepliesNeverDeadlockWithStallingCores) {
    Random random(15);
    for (int trial = 0; trial < 40; ++trial) {
        const auto pick = [&](std::initializer_list<const char*> choices) {
            return std::string(choices.begin()[random.below(choices.size())]) + " ";
        };
        std::string keys = fmt::format("seed={} topology.k=3 memory.m.routers=[0,4,4] ", trial);
        keys += pick({"topology.kind=mesh router.vcs=1", "router.vcs=2", "link.duplex=half"});
        keys += pick({"", "node.cores=2", "node.cores=2 node.shared=true", "node.ports=2"});
        keys += pick({"router.buffer_flits=1", "router.buffer_flits=4 router.stages=1"});
        keys += pick({"run.sink_stall=0.5", "run.sink_stall=0.9"});
        keys += pick({"memory.m.queue_requests=1", "memory.m.bytes_per_cycle=0.5"});
        keys += workload("a", "memory=m requests=12 outstanding=12 read_share=0.5 bytes=200");
        // The second's requests share a virtual network with the first's requests, or its replies.
        keys += workload("b", "memory=m requests=12 read_share=0.5 " + pick({"vnet=0", "vnet=1"}));
        keys +=
            workload("c", "collective=alltoall ranks=9 bytes=576 " + pick({"vnet=0", "vnet=1"}));
        const Json result = run(keys);
        ASSERT_EQ(result["status"], "ok") << keys << result["error"];
        EXPECT_EQ(number(result, "workloads.a.reads") + number(result, "workloads.a.writes"),
                  12 * number(result, "network.cores"));
        EXPECT_GE(result["workloads"]["a"]["done"],
                  result["workloads"]["a"]["collective"]["bound_cycles"]);
    }
}

TEST(Memories, AFullQueuePushesBackIntoTheNetwork) {
    const auto request_latency = [](const char* queue) {
        return number(run_requests("", std::string("routers=0 bytes_per_cycle=1 ") + queue,
                                   "requests=4 read_share=0 bytes=16"),
                      "latency.packet.max");
    };
    // Each of the 64 writes takes the controller 16 cycles, and its port 1.
    EXPECT_LT(request_latency("queue_requests=64"), 64 * 2);
    EXPECT_GT(request_latency("queue_requests=2"), (64 - 3) * 16);
}

TEST(Memories, NoPatternOrCollectiveCountsThemAsCores) {
    for (const std::string keys : {"traffic.bytes=4KiB", "traffic.packets=10"}) {
        EXPECT_EQ(run(keys + " memory.m.routers=[0,5]")["flits"], run(keys)["flits"]);
    }
}

TEST(Memories, AReadThatReturnsOtherBytesThanWereWrittenIsCaught) {
    const auto wrong_data = [](bool spoil) {
        const Design design = design_from(config_of("memory.m.routers=5 router.vnets=2"));
        Fabric fabric(design);
        MemoryController controller(CoreId{16}, {});
        const MemoryTraffic traffic{
            .sources = {{CoreId{0}, 4, {.batch = 30}}}, .outstanding = 1, .read_share = 0.5};
        Requests requests(fabric, {&controller, 1}, traffic, [&](const Completion& done, Cycle) {
            if (spoil && !done.read) {
                // The memory forgets the write.
                controller.write(0, line_contents(0, 0, traffic.bytes));
            }
        });
        requests.pacer().start(0);
        fabric.attach_owner(requests);
        fabric.run();
        return requests.wrong_data();
    };
    EXPECT_EQ(wrong_data(false), "");
    EXPECT_THAT(wrong_data(true), testing::HasSubstr("core 0 read other bytes"));
}

TEST(Memories, BadSettingsAreRefusedWithTheirKey) {
    EXPECT_THAT([] { run("traffic.memory=hbm"); }, Refuses("traffic.memory", "memory.hbm.routers"));
    EXPECT_THAT([] { run("traffic.memory=ddr memory.hbm.routers=0"); }, Refuses("ddr", "hbm"));
    EXPECT_THAT([] { run_requests("", "routers=16", ""); }, Refuses("hbm.routers", "0 to 15"));
    EXPECT_THAT([] { run_requests("", "latency_cycles=1", ""); }, Refuses("memory.hbm.routers"));
    EXPECT_THAT([] { run_requests("", "routers=0", "load=0.1 requests=5"); },
                Refuses("workload.w.requests", "workload.w.load"));
    EXPECT_THAT([] { run_requests("", "routers=0", "vnet=3"); }, Refuses("replies"));
    EXPECT_THAT([] { run_requests("", "routers=0", "bytes=16MiB outstanding=1000"); },
                Refuses("run.data=false"));
}

}  // namespace
}  // namespace cubenoc::test
