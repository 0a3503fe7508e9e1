#include "traffic/tune/tuner.hpp"

#include <cubenoc/algorithm.hpp>

#include <gmock/gmock.h>

#include <atomic>

#include "tests/support/refusal.hpp"
#include "traffic/synthetic/burst.hpp"
#include "traffic/tune/encoding.hpp"
#include "traffic/tune/slots.hpp"

namespace cubenoc::test {
namespace {

Plan burst_on(const Design& design, const std::string& pattern, std::uint32_t packets) {
    const Destinations destinations = Registry<Pattern>::get(pattern).build(*design.topology, {});
    return {burst_schedule(design, destinations, {{.flits = design.packet_flits}}, packets, 1),
            design};
}

Plan torus_burst(unsigned radix, const std::string& pattern, std::uint32_t packets) {
    return burst_on(make_design(Topology(torus({radix, radix}))), pattern, packets);
}

Plan collective_on_a_mesh(const std::string& algorithm, CollectiveKind kind, Sync sync) {
    const Request request{.design = make_design(Topology(mesh({4, 4}))),
                          .kind = kind,
                          .bytes = 2048,
                          .mapping = linear_mapping(16)};
    Schedule schedule = Registry<Algorithm>::get(algorithm).build(request).schedule;
    schedule.sync = sync;
    return {std::move(schedule), request.design};
}

Tuning tuned(const Plan& plan, const TuneOptions& options) {
    return tune(
        plan, [&] { return simulated_fitness(plan, options.seed, options.stop); }, options);
}

struct Replay {
    Cycle cycles = 0;
    std::uint64_t stalls = 0;
};

/// Through the schedule file, on a new fabric, with the data, and with a seed of its own.
Replay replay(const Plan& plan, const Delays& delays) {
    const std::string file = schedule_json(tuned_schedule(plan, delays, 1));
    const Plan again(read_schedule(file, "tuned.json", 0), plan.design());
    Fabric fabric(again.design());
    const Player player(again, fabric, {.seed = 99});
    fabric.run();
    EXPECT_TRUE(player.verified());
    Replay result{player.cycles()};
    const Topology& topology = *plan.design().topology;
    for (std::uint32_t channel = 0; channel < topology.channels(); ++channel) {
        const PortCounters counters = fabric.counters(topology.port_of(channel));
        result.stalls += counters.vc_busy_stalls + counters.vc_arbitration_stalls +
                         counters.credit_stalls + counters.switch_stalls;
    }
    return result;
}

void expect_slots_to_hold(const Plan& plan) {
    std::vector<TimedPath> ways;
    for (TransferId id = 0; id < plan.schedule().transfers.size(); ++id) {
        ways.push_back(timed_path(plan, id, 1));
    }
    EXPECT_GT(replay(plan, Delays(ways.size())).stalls, 0);
    for (const SlotOrder order :
         {SlotOrder::longest, SlotOrder::busiest, SlotOrder::rounds, SlotOrder::listed}) {
        const Slots slots =
            place_in_slots(plan, ways, {.order = order, .passes = 3}, [] { return false; });
        const Replay run = replay(plan, slots.delays);
        EXPECT_EQ(run.cycles, slots.cycles);
        EXPECT_EQ(run.stalls, 0);
    }
}

TEST(Slots, NoFlitWaitsAndTheTimeIsAsComputed) {
    expect_slots_to_hold(torus_burst(6, "tornado", 4));
    expect_slots_to_hold(torus_burst(5, "uniform", 6));
    expect_slots_to_hold(burst_on(
        make_design(Topology(mesh({4, 4}), {}, {.latency_cycles = 2}), "dor", {.stages = 2}),
        "uniform", 6));
    expect_slots_to_hold(burst_on(make_design(Topology(fat_tree(4)), "table"), "uniform", 6));
}

TEST(Slots, FollowDependenciesAndBarriers) {
    for (const Sync sync : {Sync::dataflow, Sync::barrier}) {
        expect_slots_to_hold(collective_on_a_mesh("direct", CollectiveKind::allreduce, sync));
    }
}

TEST(Slots, ComeCloseToTheLinkBound) {
    const TuneOptions slots{.method = TuneMethod::slots};
    // The flows on the busiest link of an 8x8 torus.
    for (const auto& [pattern, flows] : std::vector<std::pair<std::string, Cycle>>{
             {"transpose", 4}, {"bitcomp", 2}, {"bitrev", 4}, {"shuffle", 3}, {"tornado", 3}}) {
        const Cycle bound = flows * 16 * 8;
        const Tuning tuning = tuned(torus_burst(8, pattern, 16), slots);
        EXPECT_GE(tuning.tuned_cycles, bound) << pattern;
        EXPECT_LE(tuning.tuned_cycles * 100, bound * 115) << pattern;
    }
}

TEST(Encoding, EachModelIsASmallerSearchThatTheNextCanExpress) {
    const Plan plan = torus_burst(4, "tornado", 6);
    const Encoding period(plan, DelayModel::period, 2);
    const Encoding pattern(plan, DelayModel::pattern, 2);
    const Encoding packet(plan, DelayModel::packet, 2);
    EXPECT_EQ(period.dimensions(), 16 + 1);
    EXPECT_EQ(pattern.dimensions(), 16 * (1 + 2));
    EXPECT_EQ(packet.dimensions(), 16 * 6);

    Position position(period.dimensions());
    position[1] = 3;
    position.back() = 10;
    const Delays delays = period.decode(position);
    EXPECT_THAT(std::span(delays).subspan(5, 4), testing::ElementsAre(50, 3, 13, 23));
    EXPECT_EQ(pattern.decode(pattern.encode(delays)), delays);
    EXPECT_EQ(packet.decode(packet.encode(delays)), delays);
}

TEST(Swarm, BeatsTheBurstAndOnAverageRandomSearch) {
    const Plan plan = torus_burst(6, "tornado", 4);
    Cycle swarm_cycles = 0;
    Cycle random_cycles = 0;
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        const Tuning swarm =
            tuned(plan, {.method = TuneMethod::pso, .evaluations = 450, .seed = seed});
        EXPECT_LT(swarm.tuned_cycles, swarm.burst_cycles);
        EXPECT_EQ(swarm.evaluations, 1 + 450);
        EXPECT_FALSE(swarm.slots_cycles);
        swarm_cycles += swarm.tuned_cycles;
        random_cycles +=
            tuned(plan, {.method = TuneMethod::random, .evaluations = 450, .seed = seed})
                .tuned_cycles;
    }
    EXPECT_LT(swarm_cycles, random_cycles);
}

TEST(Tuner, BestIsNeverWorseThanSlotsOrBurstAndReplaysExactly) {
    const std::vector<Plan> plans{
        burst_on(make_design(Topology(torus({4, 4})), "valiant"), "transpose", 4),
        burst_on(make_design(Topology(torus({4, 4})), "duato"), "bitcomp", 4),
        burst_on(make_design(Topology(torus({4, 4})), "dor", {.buffer_flits = 2}, Ties::random),
                 "uniform", 4),
        burst_on(make_design(Topology(mesh({3, 3}), {.cores = 2, .shared = true},
                                      {.lanes = 2, .duplex = Duplex::half})),
                 "uniform", 4),
        collective_on_a_mesh("halving_doubling", CollectiveKind::allreduce, Sync::dataflow),
        collective_on_a_mesh("min_steps", CollectiveKind::alltoall, Sync::barrier)};
    for (const Plan& plan : plans) {
        const Tuning best = tuned(plan, {.evaluations = 60});
        EXPECT_EQ(best.burst_cycles, replay(plan, Delays(best.delays.size())).cycles);
        EXPECT_LE(best.tuned_cycles, best.burst_cycles);
        EXPECT_LE(best.tuned_cycles, tuned(plan, {.method = TuneMethod::slots}).tuned_cycles);
        EXPECT_EQ(best.tuned_cycles, replay(plan, best.delays).cycles);
    }
}

TEST(Tuner, TheResultDependsOnTheSeedAndNotOnTheThreads) {
    const Plan plan = torus_burst(4, "uniform", 6);
    TuneOptions options{.method = TuneMethod::pso, .evaluations = 150};
    const Tuning alone = tuned(plan, options);
    ASSERT_LT(alone.tuned_cycles, alone.burst_cycles);
    options.threads = 3;
    EXPECT_EQ(tuned(plan, options).delays, alone.delays);
    options.seed = 2;
    EXPECT_NE(tuned(plan, options).delays, alone.delays);
}

TEST(Tuner, StoppedItReturnsTheBestSoFar) {
    const Plan plan = torus_burst(6, "tornado", 4);
    std::atomic<bool> stop = false;
    const Tuning tuning = tuned(
        plan, {.method = TuneMethod::pso,
               .threads = 2,
               .stop = [&] { return stop.load(); },
               .progress = [&](std::uint32_t evaluations, Cycle) { stop = evaluations > 40; }});
    EXPECT_EQ(tuning.evaluations, 1 + 2 * 20);
    EXPECT_LT(tuning.tuned_cycles, tuning.burst_cycles);
    EXPECT_EQ(replay(plan, tuning.delays).cycles, tuning.tuned_cycles);
}

TEST(Tuner, EndsAtTheBound) {
    const Plan plan = torus_burst(4, "neighbor", 4);
    EXPECT_EQ(tuned(plan, {.bound_cycles = lone_latency(3, 2, 2, 4 * 8)}).evaluations, 1);
}

TEST(Tuner, RefusesTooManyMessagesBeforeAnySimulation) {
    const Plan plan = torus_burst(2, "neighbor", kMaxSwarmMessages / 4 + 1);
    const auto never = []() -> Fitness { throw std::logic_error("simulated"); };
    EXPECT_THAT([&] { tune(plan, never, {}); }, Refuses("too large", "262148", "slots"));
}

}  // namespace
}  // namespace cubenoc::test
