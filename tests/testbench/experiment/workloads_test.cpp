// Several named workloads on one network.
#include <cubenoc/testbench.hpp>

#include <fmt/core.h>

#include <regex>

#include "hw/kernel/datapath.hpp"
#include "tests/support/refusal.hpp"
#include "tests/testbench/experiment/runs.hpp"

namespace cubenoc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kRing = workload("ring", "algorithm=ring bytes=16KiB");
const std::string kExchange = workload("exchange", "collective=alltoall bytes=16KiB");
const std::string kControl = workload("control", "load=0.01 packet_flits=1");

TEST(NamedWorkloads, OneGivenByNameIsTheSameRunAsUnderTraffic) {
    const Scratch folder;
    const std::string flows = folder.write("flows.csv", "src,dst,load\n0,5,0.3\n7,2,0.1\n");
    const std::string examples = CUBENOC_SOURCE_DIR "/examples/";
    const std::string chip = "run.warmup_cycles=100 run.measure_cycles=500 seed=7 router.vnets=2 ";
    for (const std::string& keys :
         {std::string("bytes=4KiB"), std::string("collective=alltoall bytes=4KiB mapping=random"),
          std::string("pattern=randperm packets=5 packet_flits=3"),
          std::string("load=0.2 injection=onoff"), std::string("load=0.3 throttle=true vnet=1"),
          std::string("algorithm=gossip collective=allgather bytes=1KiB"), "flows=" + flows,
          "file=" + examples + "pipeline.csv", "layers=" + examples + "layers.csv ranks=4",
          std::string("memory=m requests=20 read_share=0.5")}) {
        const std::string memory = keys.starts_with("memory") ? "memory.m.routers=[3,9] " : "";
        const Json plain = run(chip + memory + in_table("traffic", keys));
        // Notes name the workload's own keys.
        const Json named =
            Json::parse(std::regex_replace(run(chip + memory + workload("one", keys)).dump(),
                                           std::regex(R"(workload\.one\.)"), "traffic."));
        EXPECT_EQ(named["status"], "ok") << keys;
        for (const char* field : {"digest", "cycles", "latency", "throughput", "collective"}) {
            EXPECT_EQ(named[field], plain[field]) << keys << ": " << field;
        }
        EXPECT_EQ(named["workloads"]["one"]["latency"], plain["latency"]) << keys;
    }
}

TEST(NamedWorkloads, TwoThatOverlapAreBothVerifiedAndSlowEachOther) {
    const Json both = run(kRing + kExchange);
    for (const auto& [name, keys] : {std::pair("ring", kRing), {"exchange", kExchange}}) {
        const Json& own = both["workloads"][name];
        EXPECT_EQ(own["collective"]["verified"], true);
        EXPECT_EQ(own["start"], 0);
        EXPECT_GT(own["done"], run(keys)["cycles"]) << name;
    }
    EXPECT_EQ(both["cycles"],
              std::max(both["workloads"]["ring"]["done"], both["workloads"]["exchange"]["done"]));
    EXPECT_EQ(number(both, "flits.delivered"),
              number(run(kRing), "flits.delivered") + number(run(kExchange), "flits.delivered"));
}

TEST(NamedWorkloads, WrongDataFailsTheRun) {
    const RunOptions flipped{.prepare = [](Fabric& fabric) {
        fabric.datapath().tamper([seen = 0](PortId, const Header&, auto payload) mutable {
            payload[0] ^= ++seen == 500 ? std::byte{1} : std::byte{0};
            return true;
        });
    }};
    const Json result = run(kRing + kExchange, flipped);
    EXPECT_EQ(result["status"], "wrong_data");
    EXPECT_EQ(result["workloads"]["ring"]["collective"]["verified"], false);
    EXPECT_EQ(result["workloads"]["exchange"]["collective"]["verified"], false);
}

TEST(NamedWorkloads, InOrderTheyTakeTheSumOfTheirTimes) {
    const Json result = run(kRing + kExchange + "workload.exchange.after=ring");
    const double sum = number(run(kRing), "cycles") + number(run(kExchange), "cycles");
    EXPECT_NEAR(number(result, "cycles"), sum, 0.05 * sum);
    EXPECT_EQ(result["workloads"]["exchange"]["start"], result["workloads"]["ring"]["done"]);
}

TEST(NamedWorkloads, AWorkloadStartsAtTheLatestOfItsConditions) {
    const std::string third = workload("last", "collective=barrier after=[\"ring\",\"exchange\"]");
    const Json waits = run(kRing + kExchange + third + "workload.last.not_before_cycle=5");
    EXPECT_EQ(waits["workloads"]["last"]["start"], run(kRing + kExchange)["cycles"]);
    const Json late = run(kRing + kExchange + third + "workload.last.not_before_cycle=1000000000");
    EXPECT_EQ(late["workloads"]["last"]["start"], 1000000000);
}

TEST(NamedWorkloads, RepeatsRunInARow) {
    const Json once = run(kRing);
    const double cycles = number(once, "cycles");
    const Json thrice = run(kRing + "workload.ring.repeat=3");
    EXPECT_THAT(thrice["workloads"]["ring"]["repeats"].get<std::vector<double>>(),
                ElementsAre(cycles, 2 * cycles, 3 * cycles));
    EXPECT_EQ(number(thrice, "flits.delivered"), 3 * number(once, "flits.delivered"));
    EXPECT_EQ(thrice["workloads"]["ring"]["collective"]["verified"], true);
}

TEST(NamedWorkloads, AnOpenOneIsMeasuredFromCycleZeroUntilTheFiniteOnesEnd) {
    const Json result = run(kRing + kControl);
    const Json& control = result["workloads"]["control"];
    EXPECT_EQ(control["start"], 0);
    EXPECT_EQ(control["done"], result["cycles"]);
    EXPECT_EQ(result["cycles"], result["workloads"]["ring"]["done"]);
    const double expected = 0.01 * 16 * number(result, "cycles");
    EXPECT_NEAR(number(control, "packets.measured"), expected, 4 * std::sqrt(expected));
}

TEST(NamedWorkloads, OpenOnesAloneHaveTheUsualMeasurement) {
    const Json result = run("run.warmup_cycles=300 run.measure_cycles=4000 " + kControl +
                            workload("bulk", "load=0.2"));
    EXPECT_EQ(result["workloads"]["bulk"]["done"], 4300);
    EXPECT_NEAR(number(result, "workloads.bulk.throughput.accepted"), 0.2, 0.02);
    // A packet's other seven flits take a cycle each.
    EXPECT_GT(number(result, "workloads.bulk.latency.packet.mean"),
              number(result, "workloads.control.latency.packet.mean") + 4);
    EXPECT_EQ(number(result, "packets.measured"),
              number(result, "workloads.bulk.packets.measured") +
                  number(result, "workloads.control.packets.measured"));
}

TEST(NamedWorkloads, AnOverloadBesideAFiniteOneIsFlaggedAndTheRunEnds) {
    const Json result = run(kRing + workload("flood", "pattern=hotspot hotspot_share=1 load=0.9"));
    EXPECT_EQ(result["status"], "ok");
    EXPECT_EQ(result["workloads"]["flood"]["saturated"], true);
    EXPECT_EQ(result["workloads"]["flood"]["latency"]["packet"]["mean"], nullptr);
    EXPECT_EQ(result["workloads"]["ring"]["collective"]["verified"], true);
}

TEST(NamedWorkloads, OneThatPriorityStarvesEndsTheRun) {
    const auto beside = [](const std::string& load) {
        return run("topology.k=2x1 vnet.1.priority=1 " + workload("sum", "bytes=1KiB") +
                   workload("flood", "pattern=neighbor packet_flits=1 vnet=1 load=" + load));
    };
    const Json starved = beside("1");
    EXPECT_EQ(starved["status"], "deadlock");
    EXPECT_THAT(message_of(starved), testing::AllOf(testing::HasSubstr("sum is starved"),
                                                    testing::HasSubstr("flood had priority")));
    EXPECT_EQ(beside("0.99")["status"], "ok");
}

TEST(NamedWorkloads, ALongComputeIsNoStarvation) {
    const Scratch folder;
    const std::string late =
        folder.write("late.csv", "cycle,src,dst,bytes\n0,0,1,4\n250000,0,1,4\n");
    EXPECT_EQ(run("topology.k=2x1 vnet.1.priority=1 " + workload("late", "file=" + late) +
                  workload("control", "vnet=1 load=0.01"))["status"],
              "ok");
}

TEST(NamedWorkloads, ALateStartHidesNoSaturation) {
    const std::string keys = "topology.kind=mesh run.warmup_cycles=0 run.measure_cycles=8000 ";
    const auto from = [&](const std::string& cycle, const std::string& load) {
        return run(keys + workload("late", "not_before_cycle=" + cycle + " load=" + load));
    };
    EXPECT_EQ(from("4100", "0.9")["status"], "saturated");
    EXPECT_EQ(from("7990", "0.5")["status"], "ok");
    EXPECT_THAT([&] { from("8000", "0.5"); }, Refuses("late would never start"));
}

TEST(NamedWorkloads, NoneWaitsAtAPortForTheWholeBacklogOfAnother) {
    const Scratch folder;
    const std::string bulk = folder.write("bulk.csv", "cycle,src,dst,bytes\n0,0,1,160000\n");
    const std::string word = folder.write("word.csv", "cycle,src,dst,bytes\n100,0,4,16\n");
    const Json result = run(workload("bulk", "file=" + bulk) + workload("word", "file=" + word));
    // A lone flit takes 10 cycles to a neighbour. It may wait for one packet of 8 flits.
    EXPECT_LE(number(result, "workloads.word.done"), 100 + 10 + 8 + 2);
    EXPECT_GE(number(result, "workloads.bulk.done"), 10000);
}

TEST(NamedWorkloads, VirtualNetworksRiseToWhatTheyNeedUnlessTheKeyIsSet) {
    const std::string keys = kRing + kControl + "workload.control.vnet=2 ";
    EXPECT_EQ(run(keys)["config"]["router"]["vnets"], 3);
    EXPECT_THAT([&] { run(keys + "router.vnets=2"); },
                Refuses("workload.control.vnet", "router.vnets is 2"));
}

TEST(NamedWorkloads, AnOrderThatCannotBeKeptIsRefused) {
    const std::string all = kRing + kExchange + kControl;
    EXPECT_THAT([&] { run(all + "workload.ring.after=exchange workload.exchange.after=ring"); },
                Refuses("exchange after ring after exchange"));
    EXPECT_THAT([&] { run(all + "workload.ring.after=control"); },
                Refuses("workload.ring.after", "open-ended"));
    EXPECT_THAT([&] { run(all + "workload.ring.after=rign"); },
                Refuses("'rign'", "control, exchange, ring"));
    EXPECT_THAT([&] { run(all + "workload.control.repeat=2"); }, Refuses("open-ended"));
}

TEST(NamedWorkloads, AKeyOfTrafficBesideThemIsAWorkloadOrIsRefused) {
    EXPECT_THAT([] { run(kRing + "traffic.bytes=1KiB"); }, Refuses("workload.NAME.bytes"));
    const Json result = run(kRing + "traffic.load=0.05");
    EXPECT_GT(number(result, "workloads.traffic.packets.measured"), 0);
    // 16 KiB in chunks of 64 flits, each sent 30 times.
    EXPECT_EQ(run(kRing + "traffic.packet_flits=4")["packets"]["measured"], 16 * 30 * 64 / 4);
}

TEST(NamedWorkloads, SourceRoutesMayNotMeetOtherPacketsOnTheirVirtualNetwork) {
    const std::string both =
        kRing + workload("gossip", "collective=allgather algorithm=gossip bytes=1KiB");
    EXPECT_THAT([&] { run(both); }, Refuses("gossip follows source routes", "ring"));
    EXPECT_EQ(run(both + "workload.gossip.vnet=1")["status"], "ok");
    EXPECT_EQ(run(both + "workload.gossip.after=ring")["status"], "ok");
}

TEST(NamedWorkloads, TheTimeOutLeavesTheFiguresOfThoseThatEnded) {
    const Json result = run(kRing + kExchange + "workload.exchange.not_before_cycle=50000 " +
                            "run.max_cycles=40000");
    EXPECT_EQ(result["status"], "timeout");
    EXPECT_EQ(result["workloads"]["ring"]["done"], run(kRing)["cycles"]);
    EXPECT_EQ(result["workloads"]["exchange"]["start"], nullptr);
}

TEST(NamedWorkloads, TheLibraryRunsThemAndBuildsTheirHardware) {
    const std::string keys =
        kRing + workload("reads", "memory=m requests=5") + "memory.m.routers=2";
    const Result result = simulate(config_of(keys));
    EXPECT_EQ(result.number("workloads.reads.reads"), 16 * 5);
    EXPECT_EQ(result.text("digest"), run(keys)["digest"]);
    const Design design = load_design(config_of(keys));
    EXPECT_EQ(design.router.vnets, 2);
    EXPECT_EQ(design.topology->memories(), 1);
}

TEST(WithoutData, TheCyclesAreTheSameAndNothingIsVerified) {
    for (const std::string& keys :
         {std::string("traffic.bytes=16KiB traffic.reduce_bytes_per_cycle=8"),
          std::string("traffic.collective=alltoall node.cores=2 run.sink_stall=0.2"),
          std::string("traffic.layers=" CUBENOC_SOURCE_DIR "/examples/layers.csv topology.k=2"),
          std::string("traffic.memory=m memory.m.routers=1 traffic.read_share=0.5 "
                      "traffic.requests=30")}) {
        const Json with = run(keys);
        const Json without = run(keys + " run.data=false");
        for (const char* field : {"cycles", "latency", "stalls", "flits"}) {
            EXPECT_EQ(without[field], with[field]) << keys;
        }
        EXPECT_EQ(with["collective"]["verified"], true);
        EXPECT_EQ(without["collective"]["verified"], nullptr);
    }
}

}  // namespace
}  // namespace cubenoc::test
