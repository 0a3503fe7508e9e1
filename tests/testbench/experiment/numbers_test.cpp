// The figures of a result, against formulas and against each other.
#include <cubenoc/testbench.hpp>

#include <cmath>
#include <numeric>

#include "testbench/monitors/histogram.hpp"
#include "tests/support/refusal.hpp"
#include "tests/testbench/experiment/runs.hpp"

namespace cubenoc::test {
namespace {

const std::string kShort = " run.warmup_cycles=500 run.measure_cycles=2000 ";

double sum_of(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

TEST(Histogram, PercentilesAreNearestRank) {
    Histogram histogram;
    for (Cycle value = 1; value <= 201; ++value) {
        histogram.add(value * 1000);
    }
    EXPECT_EQ(histogram.percentile(50), 101'000);
    EXPECT_EQ(histogram.percentile(99), 199'000);
    EXPECT_EQ(histogram.max(), 201'000);
    EXPECT_EQ(histogram.mean(), 101'000);
}

TEST(Histogram, CountsOfLongLatenciesStayExactWhenTheyAreLargeOrMerged) {
    Histogram histogram;
    for (int sample = 0; sample < 70'000; ++sample) {
        histogram.add(100'000);
        histogram.add(sample < 30'000 ? 10 : 9'000'000);
    }
    Histogram twice = histogram;
    twice += histogram;
    EXPECT_EQ(twice.count(), 280'000);
    EXPECT_EQ(twice.percentile(71), 100'000);
    EXPECT_EQ(twice.percentile(72), 9'000'000);
    EXPECT_DOUBLE_EQ(twice.mean(), (7 * 100'000 + 3 * 10 + 4 * 9'000'000) / 14.0);
}

TEST(Histogram, HugeValuesAreRoundedUpButMeanAndMaximumAreExact) {
    constexpr Cycle kHuge = 123'456'789'012;
    Histogram histogram;
    for (const Cycle value : {Cycle{0}, kHuge, 2 * kHuge}) {
        histogram.add(value);
    }
    EXPECT_GE(histogram.percentile(50), kHuge);
    EXPECT_LE(histogram.percentile(50), kHuge + kHuge / 65536);
    EXPECT_EQ(histogram.percentile(99), 2 * kHuge);
    EXPECT_EQ(histogram.mean(), kHuge);
}

TEST(Numbers, GeneratedPacketsMatchTheLoad) {
    for (const int flits : {1, 8}) {
        const Json result =
            run("traffic.load=0.2 traffic.packet_flits=" + std::to_string(flits) + kShort);
        const double chance = 0.2 / flits;
        const double trials = 16 * 2000;
        const double packets = number(result, "packets.measured");
        EXPECT_NEAR(packets, chance * trials, 4 * std::sqrt(trials * chance * (1 - chance)));
        EXPECT_DOUBLE_EQ(number(result, "throughput.offered"), packets * flits / trials);
        EXPECT_NEAR(number(result, "throughput.accepted"), packets * flits / trials, 0.005);
        EXPECT_EQ(result["flits"]["injected"], result["flits"]["delivered"]);
    }
}

TEST(Numbers, WithoutContentionLatencyIsTheFormula) {
    const Json result =
        run("topology.k=5 topology.n=1 traffic.pattern=neighbor traffic.load=0.3 "
            "traffic.packet_flits=1 link.latency_cycles=2" +
            kShort);
    EXPECT_EQ(number(result, "latency.packet.mean"), lone_latency(3, 1, 2, 1));
    EXPECT_EQ(number(result, "latency.flit.max"), lone_latency(3, 1, 2, 1));
    EXPECT_EQ(number(result, "latency.queueing.max"), 0);
    EXPECT_EQ(result["flits"]["hops"], result["flits"]["delivered"]);
    EXPECT_NEAR(number(result, "links.mean_utilisation"), 0.3 / 2, 0.01);
    // Each flit spends two cycles in the buffers of each of two routers, which have three ports.
    EXPECT_NEAR(number(result, "buffers.mean_flits"), 0.3 * 2 * 2 / 3, 0.02);
    EXPECT_EQ(number(result, "stalls.credit"), 0);
}

TEST(Numbers, TheTablesAddUpToTheResult) {
    const Scratch out;
    const Json result =
        run("topology.kind=mesh traffic.load=0.4" + kShort, {.out = out.path(), .flits = true});
    EXPECT_EQ(sum_of(column(out.read("links.csv"), "flits")), number(result, "flits.hops"));
    EXPECT_EQ(sum_of(column(out.read("ports.csv"), "flits")), number(result, "flits.delivered"));
    EXPECT_EQ(sum_of(column(out.read("latency.csv"), "packet")),
              number(result, "packets.measured"));
    EXPECT_EQ(sum_of(column(out.read("links.csv"), "switch_stalls")) +
                  sum_of(column(out.read("ports.csv"), "switch_stalls")),
              number(result, "stalls.switch"));
    EXPECT_NEAR(number(result, "latency.queueing.mean") + number(result, "latency.network.mean"),
                number(result, "latency.packet.mean"), 1e-9);

    const std::string flits = out.read("flits.csv");
    const auto sources = column(flits, "src_core");
    const auto sinks = column(flits, "dst_core");
    const auto measured = column(flits, "measured");
    const auto latencies = column(flits, "latency");
    double hops = 0;
    std::vector<double> sample;
    for (std::size_t row = 0; row < sources.size(); ++row) {
        const auto from = static_cast<int>(sources[row]);
        const auto to = static_cast<int>(sinks[row]);
        hops += std::abs(from % 4 - to % 4) + std::abs(from / 4 - to / 4);
        if (measured[row] == 1) {
            sample.push_back(latencies[row]);
        }
    }
    std::ranges::sort(sample);
    EXPECT_EQ(hops, number(result, "flits.hops"));
    EXPECT_EQ(sample[(sample.size() * 99 + 99) / 100 - 1], number(result, "latency.flit.p99"));
    EXPECT_EQ(sample.back(), number(result, "latency.flit.max"));
}

TEST(Numbers, TheBoundIsThatOfTheBusiestChannel) {
    const std::string mesh =
        "topology.kind=mesh topology.k=8 run.warmup_cycles=0 "
        "run.measure_cycles=1 traffic.pattern=";
    EXPECT_NEAR(number(run(mesh + "uniform"), "throughput.bound"), 4.0 / 8, 1e-9);
    EXPECT_NEAR(number(run(mesh + "transpose"), "throughput.bound"), 1.0 / 7, 1e-9);
    EXPECT_NEAR(number(run(mesh + "hotspot"), "throughput.bound"), 1 / (0.9 + 64 * 0.1), 1e-9);
}

TEST(Saturation, ALoadAboveCapacityEndsPromptlyAndHasNoLatency) {
    // 0.47 is below the bound of 0.5, so only the growing backlog can tell.
    for (const std::string load : {"0.47", "1"}) {
        const Json result = run("topology.kind=mesh topology.k=8 traffic.load=" + load + kShort);
        EXPECT_EQ(result["status"], "saturated");
        EXPECT_TRUE(result["latency"]["packet"]["mean"].is_null());
        EXPECT_LT(number(result, "cycles"), 2 * 2500);
        EXPECT_LT(number(result, "throughput.accepted"), 0.45);
        EXPECT_LE(number(result, "throughput.slowest_source"),
                  number(result, "throughput.accepted"));
    }
}

TEST(Saturation, AHighLoadBelowItIsOk) {
    for (const std::string source : {"bernoulli", "onoff"}) {
        const Json result =
            run("topology.kind=mesh topology.k=8 traffic.load=0.3 "
                "traffic.injection=" +
                source + kShort);
        EXPECT_EQ(result["status"], "ok") << source;
    }
}

TEST(Saturation, SlowSinksAreNoDeadlock) {
    const Json result = run("run.sink_stall=0.99 traffic.load=0.1" + kShort);
    EXPECT_EQ(result["status"], "saturated");
    EXPECT_NEAR(number(result, "throughput.accepted"), 0.01, 0.007);
}

TEST(Keys, BadTrafficIsRefusedByItsKey) {
    EXPECT_THAT([] { run("traffic.load=2 traffic.packet_flits=1"); },
                Refuses("traffic.load", "is 1"));
    EXPECT_THAT([] { run("traffic.load=5 traffic.injection=onoff"); },
                Refuses("while it is on", "4"));
    EXPECT_THAT([] { run("traffic.pattern=hotspot traffic.hotspots=16"); }, Refuses("0 to 15"));
    EXPECT_THAT([] { run("traffic.pattern=hotspot traffic.hotspots=-1"); }, Refuses("hotspots"));
    EXPECT_EQ(run("traffic.pattern=hotspot traffic.hotspots=15" + kShort)["status"], "ok");
    EXPECT_THAT([] { run("traffic.load=0.1 traffic.throttle=true traffic.throttle_stop=0.9"); },
                Refuses("traffic.throttle_resume"));
    EXPECT_TRUE(run("traffic.load=0")["latency"]["packet"]["mean"].is_null());
}

TEST(Repeatability, SystemCAndAPlainFabricAgreeAndTheSeedMatters) {
    const std::string settings = "traffic.load=0.3 run.sink_stall=0.2 router.ties=random" + kShort;
    const Json plain = run(settings);
    EXPECT_EQ(run_experiment(config_of(settings)), plain);
    EXPECT_NE(run(settings + "seed=2")["digest"], plain["digest"]);
}

TEST(Repeatability, ARecordedRunReplaysInTheSameCycles) {
    for (const std::string network : {"router.routing=valiant", "router.vnets=2 node.ports=2",
                                      "node.cores=2 node.shared=true"}) {
        const Scratch first;
        const Scratch second;
        run(network + " traffic.load=0.5 run.warmup_cycles=0 run.measure_cycles=200",
            {.out = first.path(), .flits = true, .record = true});
        Config replay = config_of(network);
        replay.set("traffic.file", (first.path() / "trace.csv").string());
        run_experiment(replay, {.out = second.path(), .flits = true, .plain = true});
        for (const char* name : {"src_core", "dst_core", "injected", "arrived"}) {
            EXPECT_EQ(column(second.read("flits.csv"), name), column(first.read("flits.csv"), name))
                << network;
        }
    }
}

TEST(Throttling, SpeedsUpACongestedBurstAndIsHarmlessWhileOpen) {
    const std::string burst = "topology.k=8 traffic.pattern=tornado traffic.packets=16 ";
    const Json unthrottled = run(burst);
    const Json throttled = run(burst + "traffic.throttle=true");
    EXPECT_LT(throttled["cycles"], unthrottled["cycles"]);
    EXPECT_GT(number(throttled, "throttle.closed_cycles"), 0);
    EXPECT_EQ(run(burst + "traffic.throttle=true traffic.throttle_stop=0")["digest"],
              unthrottled["digest"]);
}

TEST(Throttling, RaisesWhatAnOverloadedTorusAccepts) {
    const std::string overload = "topology.k=8 traffic.pattern=tornado traffic.load=0.5" + kShort;
    EXPECT_GT(number(run(overload + "traffic.throttle=true"), "throughput.accepted"),
              number(run(overload), "throughput.accepted"));
}

TEST(Embedding, MonitorsMeasureAHostsOwnMessages) {
    const Config config = config_of("topology.kind=mesh");
    Fabric fabric(load_design(config));
    const Monitors monitors(fabric, config);
    fabric.send({.source = CoreId{0}, .destination = CoreId{15}, .bytes = 64});
    fabric.run();
    const Result result = monitors.result(config);
    EXPECT_EQ(result.status(), "ok");
    EXPECT_EQ(result.number("latency.packet.mean"), lone_latency(3, 6, 6, 4));
    EXPECT_EQ(result.text("config.topology.kind"), "mesh");
    EXPECT_EQ(result.number("throughput.accepted"), std::nullopt);
    EXPECT_THAT([&] { result.number("latency.paket.mean"); }, Refuses("latency.paket.mean"));
    EXPECT_EQ(simulate(config_of("traffic.bytes=1KiB")).number("collective.verified"), 1);
}

TEST(Timeline, HoldsEveryStepAndTransferOnTracksThatDoNotOverlap) {
    const Scratch out;
    const Json result = run("topology.k=2 traffic.algorithm=direct traffic.bytes=1KiB",
                            {.out = out.path(), .timeline = true});
    std::map<int, double> free_from;
    std::size_t slices = 0;
    double last = 0;
    const Json timeline = Json::parse(out.read("timeline.json"));
    for (const Json& event : timeline.at("traceEvents")) {
        if (event["ph"] == "X") {
            EXPECT_GE(number(event, "ts"), free_from[event["tid"]]);
            free_from[event["tid"]] = number(event, "ts") + number(event, "dur");
            last = std::max(last, free_from[event["tid"]]);
            ++slices;
        }
    }
    const auto steps_done = column(out.read("steps.csv"), "done");
    EXPECT_EQ(slices, column(out.read("transfers.csv"), "done").size() + steps_done.size());
    EXPECT_EQ(Json(steps_done), result["collective"]["step_done"]);
    EXPECT_EQ(last, number(result, "cycles"));
}

}  // namespace
}  // namespace cubenoc::test
