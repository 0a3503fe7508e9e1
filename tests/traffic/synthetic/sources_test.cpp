#include "traffic/synthetic/sources.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "traffic/synthetic/burst.hpp"

namespace cubenoc {
namespace {

struct Sent : Observer {
    void on_sent(const Message& message, MessageSlot slot, Cycle now) override {
        packets.emplace_back(message.source, message.id, message.destination, message.created);
        queues.emplace(message.injection_port.value(), message.vnet);
        highest_slot = std::max(highest_slot, slot);
        longest_wait = std::max(longest_wait, now - message.created);
    }

    std::vector<std::tuple<CoreId, std::uint32_t, CoreId, Cycle>> packets;
    std::set<std::pair<unsigned, unsigned>> queues;
    MessageSlot highest_slot = 0;
    Cycle longest_wait = 0;
};

Sent send_uniform(const Design& design, InjectionParameters injection) {
    const SyntheticTraffic traffic = pattern_traffic(
        Destinations::uniform(design.topology->cores()), design.packet_flits, injection);
    Fabric fabric(design);
    Sources sources(fabric, traffic);
    sources.pacer().start(0);
    Sent sent;
    fabric.attach_owner(sources);
    fabric.attach(sent);
    fabric.run();
    std::ranges::sort(sent.packets);
    return sent;
}

/// The packets of one core in each of `parts` stretches of `cycles`.
std::vector<double> packets_by_part(InjectionParameters parameters, Cycle cycles, Cycle parts) {
    parameters.end = cycles * parts;
    const InjectionProcess process(parameters);
    std::vector<double> counts(parts);
    for (InjectionState at = process.start(Random(1)); at.next != kNever; process.advance(at)) {
        ++counts[at.next / cycles];
    }
    return counts;
}

std::pair<double, double> mean_and_variance(const std::vector<double>& samples) {
    double sum = 0;
    double squares = 0;
    for (const double sample : samples) {
        sum += sample;
        squares += sample * sample;
    }
    const auto count = static_cast<double>(samples.size());
    return {sum / count, squares / count - sum * sum / (count * count)};
}

TEST(Geometric, InvertsTheDistributionAsTheLibrarysLogarithmDoes) {
    for (const double chance : {1e-6, 0.01, 0.24, 0.26, 0.9}) {
        Random ours(3);
        Random theirs(3);
        for (int draw = 0; draw < 2000; ++draw) {
            const double exact = std::log(1 - theirs.unit()) / std::log1p(-chance);
            ASSERT_NEAR(static_cast<double>(Geometric(chance).draw(ours)), exact - 0.5, 0.501);
        }
    }
}

TEST(Injection, BernoulliCountsAreBinomial) {
    for (const double chance : {0.02, 0.5}) {
        const auto [mean, variance] = mean_and_variance(packets_by_part({chance}, 100, 4000));
        const double expected_variance = 100 * chance * (1 - chance);
        EXPECT_NEAR(mean, 100 * chance, 4 * std::sqrt(expected_variance / 4000));
        EXPECT_NEAR(variance, expected_variance, 0.1 * expected_variance);
    }
    EXPECT_THAT(packets_by_part({1}, 100, 2), testing::Each(100));
    EXPECT_THAT(packets_by_part({0}, 100, 2), testing::Each(0));
}

TEST(Injection, OnOffKeepsTheMeanAndBunchesThePackets) {
    const InjectionParameters onoff{.packets_per_cycle = 0.1, .on_cycles = 20, .off_cycles = 60};
    const auto [mean, variance] = mean_and_variance(packets_by_part(onoff, 2000, 2000));
    // A two-state chain that is on a share s of the time, whose correlation falls by r each cycle.
    const double s = 0.25;
    const double r = 1 - 1.0 / 20 - 1.0 / 60;
    const double expected_variance = 2000 * (0.1 * 0.9 + 2 * 0.4 * 0.4 * s * (1 - s) * r / (1 - r));
    EXPECT_NEAR(mean, 200, 4 * std::sqrt(expected_variance / 2000));
    EXPECT_NEAR(variance, expected_variance, 0.12 * expected_variance);
}

TEST(Sources, ThePacketsDoNotDependOnTheRouter) {
    const InjectionParameters overload{.packets_per_cycle = 0.1, .end = 500};
    const Sent reference = send_uniform(make_design(Topology(torus({4, 4}))), overload);
    EXPECT_GT(reference.longest_wait, 0);
    for (const Design& other :
         {make_design(Topology(torus({4, 4})), "valiant", {.buffer_flits = 2}, Ties::random),
          make_design(Topology(mesh({4, 4})), "duato", {.vnets = 2, .stages = 1}),
          make_design(Topology(torus({4}), {.cores = 4, .ports = 2}))}) {
        EXPECT_EQ(send_uniform(other, overload).packets, reference.packets);
    }
}

TEST(Sources, ABacklogTakesNoMemory) {
    const Sent sent =
        send_uniform(make_design(Topology(mesh({2}))), {.packets_per_cycle = 1, .end = 2000});
    EXPECT_EQ(sent.packets.size(), 2 * 2000);
    EXPECT_LT(sent.highest_slot, 32);
}

TEST(Sources, RarePacketsLeaveInTheCycleOfTheirCreation) {
    const Sent sent = send_uniform(make_design(Topology(mesh({2, 2}))),
                                   {.packets_per_cycle = 1e-5, .end = 2'000'000});
    EXPECT_NEAR(static_cast<double>(sent.packets.size()), 80, 4 * std::sqrt(80));
    EXPECT_EQ(sent.longest_wait, 0);
}

TEST(Sources, EveryPortCarriesEveryVirtualNetwork) {
    const Design design = make_design(Topology(mesh({2}), {.ports = 2}), "dor", {.vnets = 2});
    EXPECT_EQ(send_uniform(design, {.packets_per_cycle = 0.1, .end = 200}).queues.size(), 4);
}

TEST(Burst, EachCoreSendsItsPacketsByThePattern) {
    const Design design = make_design(Topology(torus({4})));
    const auto next = Destinations::fixed(4, [](std::uint32_t core) { return (core + 1) % 4; });
    const Schedule burst = burst_schedule(design, next, {{.flits = design.packet_flits}}, 3, 1);
    ASSERT_EQ(burst.transfers.size(), 12);
    EXPECT_EQ(burst.transfers[11].src, Rank{3});
    EXPECT_EQ(burst.transfers[11].dst, Rank{0});
    EXPECT_EQ(burst.transfers[11].bytes, 8 * 16);
    EXPECT_THROW(burst_schedule(design, next, PacketMix(1), kMaxTransfers, 1), InvalidInput);
}

TEST(Throttle, HearsOfCongestionLateAndHasHysteresis) {
    Throttle throttle({.stop_below = 0.3, .resume_at = 0.6, .delay_cycles = 2});
    std::vector<bool> open;
    for (const double mobility : {0.5, 0.2, 0.5, 0.6, 0.5, 0.5, 0.5}) {
        open.push_back(throttle.admits(open.size(), mobility));
    }
    EXPECT_THAT(open, testing::ElementsAre(true, true, true, false, false, true, true));
    EXPECT_EQ(throttle.closed_cycles(), 2);
}

TEST(Throttle, SkippedCyclesCountAsAnEmptyNetwork) {
    Throttle throttle({.stop_below = 0.3, .resume_at = 0.6, .delay_cycles = 2});
    EXPECT_TRUE(throttle.admits(0, 0));
    EXPECT_FALSE(throttle.admits(2, 1));
    EXPECT_TRUE(throttle.admits(1000, 1));
}

TEST(SinkStalls, HappenAtTheAskedRate) {
    const SinkStall stall = random_sink_stalls(0.25, 1);
    int both = 0;
    for (Cycle now = 0; now < 16000; ++now) {
        both += stall(CoreId{0}, 0, now) && stall(CoreId{0}, 1, now) ? 1 : 0;
    }
    EXPECT_NEAR(both, 1000, 4 * std::sqrt(1000));
}

}  // namespace
}  // namespace cubenoc
