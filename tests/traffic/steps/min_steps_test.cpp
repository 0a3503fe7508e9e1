#include <rapidcheck/gtest.h>

#include <fstream>
#include <sstream>

#include "tests/hw/routing/networks.hpp"
#include "tests/support/refusal.hpp"
#include "tests/traffic/steps/cases.hpp"
#include "traffic/schedule/plan.hpp"
#include "traffic/steps/bounds.hpp"
#include "traffic/steps/congestion.hpp"
#include "traffic/steps/sat.hpp"
#include "traffic/steps/unfold.hpp"

namespace cubenoc::test {
namespace {

struct Optimum {
    std::string row;
    Request request;
    std::uint32_t steps = 0;
};

/// `shape` is a radix for each dimension, the dimensions of a hypercube, or a K-ring's routers and
/// strides.
Graph graph_of(const std::string& kind, std::string shape) {
    std::ranges::replace(shape, 'x', ' ');
    std::istringstream stream(shape);
    const std::vector<unsigned> numbers{std::istream_iterator<unsigned>(stream), {}};
    if (kind == "kring") {
        return kring(numbers[0], {numbers.begin() + 1, numbers.end()});
    }
    if (kind == "hypercube") {
        return hypercube(numbers[0]);
    }
    return kind == "mesh" ? mesh(numbers) : torus(numbers);
}

/// Each row's steps are a lower bound, from the formulas, that some schedule is known to meet.
std::vector<Optimum> known_optima() {
    std::ifstream file(CUBENOC_SOURCE_DIR "/tests/traffic/steps/optima.csv");
    std::vector<Optimum> optima;
    std::string row;
    for (std::getline(file, row); std::getline(file, row);) {
        std::ranges::replace(row, ',', ' ');
        std::string kind;
        std::string shape;
        std::string collective;
        NodeParameters node;
        LinkParameters link;
        std::uint32_t root = 0;
        std::uint32_t steps = 0;
        std::istringstream(row) >> kind >> shape >> node.cores >> node.ports >> node.shared >>
            link.lanes >> collective >> root >> steps;
        optima.push_back(
            {row, request_for(graph_of(kind, shape), collective_kind(collective), node, link, root),
             steps});
    }
    EXPECT_EQ(optima.size(), 100);
    return optima;
}

/// Plays the plan, expects the right data, and returns the cycles that flits lost to other packets.
std::uint64_t play(const Plan& plan) {
    Fabric fabric(plan.design());
    const Player player(plan, fabric);
    constexpr Cycle kFarTooLong = 200'000;
    while (!player.finished() && fabric.now() < kFarTooLong) {
        fabric.step();
    }
    EXPECT_TRUE(player.verified()) << player.wrong_data();
    const Topology& topology = *plan.design().topology;
    std::uint64_t waits = 0;
    for (std::uint32_t channel = 0; channel < topology.channels(); ++channel) {
        const PortCounters counters = fabric.counters(topology.port_of(channel));
        waits += counters.vc_busy_stalls + counters.vc_arbitration_stalls + counters.switch_stalls +
                 counters.credit_stalls;
    }
    return waits;
}

void expect_to_run(Schedule schedule, const Request& request) {
    schedule.sync = Sync::barrier;
    EXPECT_EQ(play(Plan(schedule, request.design, request.mapping)), 0);

    schedule.sync = Sync::dataflow;
    Design design = request.design;
    design.router.vcs = 1;
    for (const Transfer& transfer : schedule.transfers) {
        design.router.vcs = std::max(design.router.vcs, transfer.path.size - 1);
    }
    const Plan overlapped(schedule, design, request.mapping);
    EXPECT_LE(overlapped.vcs_needed(), design.router.vcs);
    EXPECT_TRUE(check_deadlock(overlapped).deadlock_free);
    play(overlapped);
}

TEST(MinSteps, ReachesEveryKnownOptimumAndRunsWithoutWaits) {
    for (const Optimum& optimum : known_optima()) {
        SCOPED_TRACE(optimum.row);
        const Generated generated = checked("min_steps", optimum.request);
        EXPECT_EQ(step_count(generated.schedule), optimum.steps);
        EXPECT_EQ(generated.schedule.bound_steps, optimum.steps);
        EXPECT_EQ(generated.optimal, true);
        expect_to_run(generated.schedule, optimum.request);
    }
}

/// A holder reaches at most 4 more ranks in a step, so one step is too few for 16.
TEST(MinSteps, BroadcastsFromTheRimOfAMeshInTwoSteps) {
    const Request request =
        request_for(mesh({4, 4}), CollectiveKind::broadcast, {.ports = 4}, {}, 1);
    EXPECT_EQ(step_count(checked("min_steps", request).schedule), 2);
}

TEST(MinSteps, StepsThatOverlapDoWait) {
    const Request request = request_for(torus({4, 4}), CollectiveKind::alltoall, {.ports = 4});
    EXPECT_GT(play(Plan(checked("min_steps", request).schedule, request.design)), 0);
}

TEST(MinSteps, GossipWithAPortForEachLinkOverlapsWithoutWaits) {
    const Request request = request_for(torus({5, 5}), CollectiveKind::allgather, {.ports = 4});
    EXPECT_EQ(play(Plan(checked("gossip", request).schedule, request.design)), 0);
}

TEST(MinSteps, AlltoallOnLargeCubesMeetsTheBisectionWithoutSearch) {
    for (const bool wraps : {false, true}) {
        Request request =
            request_for(wraps ? torus({8, 8}) : mesh({8, 8}), CollectiveKind::alltoall);
        request.effort = [] { return 0.0; };
        EXPECT_EQ(step_count(checked("min_steps", request).schedule), 32 * 32 / (wraps ? 16 : 8));
    }
}

Request any_request(unsigned most_routers) {
    const unsigned family = draw(0, 3);
    const std::vector<unsigned> sides{draw(1, most_routers / 2), draw(1, 2)};
    Graph graph = family == 0   ? mesh(sides)
                  : family == 1 ? torus(sides)
                                : random_graph(draw(0, 9999), draw(2, most_routers), draw(0, 6));
    const bool shared = draw(0, 3) == 0;
    Request request =
        request_for(std::move(graph), kStepCollectives[draw(0, 4)],
                    {.cores = draw(1, 2), .ports = shared ? 1 : draw(1, 3), .shared = shared},
                    {.lanes = draw(1, 2), .duplex = draw(0, 1) == 0 ? Duplex::full : Duplex::half});
    // Some of the cores, in any order.
    Random(draw(0, 9999)).shuffle(request.mapping);
    request.mapping.resize(request.ranks() - draw(0, request.ranks() / 3));
    request.root = draw(0, request.ranks() - 1);
    request.seed = draw(0, 9999);
    return request;
}

RC_GTEST_PROP(MinSteps, IsValidOnAnyNetworkAtAnyEffort, ()) {
    Request request = any_request(10);
    request.effort = [effort = draw(0, 2) * 0.002] { return effort; };
    const bool gossip = request.kind == CollectiveKind::allgather && draw(0, 1) == 0;
    const Generated generated = checked(gossip ? "gossip" : "min_steps", request);
    RC_ASSERT(step_count(generated.schedule) >= *generated.schedule.bound_steps);
    expect_to_run(generated.schedule, request);
    RC_ASSERT(!testing::Test::HasFailure());
}

/// The SAT solver shares no reasoning with the bounds, so each checks the other.
RC_GTEST_PROP(MinSteps, SatFindsTheBestKnownAndNothingBelowABound, ()) {
    Request request = any_request(4);
    RC_PRE(request.ranks() > 1U && request.ranks() <= 6U);
    request.effort = [] { return 0.01; };
    const Generated best = checked("min_steps", request);
    const steps::Problem problem =
        steps::make_problem(request.topology(), request.mapping, request.kind, request.root);
    steps::Paths paths(problem);
    steps::FoldedProblem folded(problem, paths, {steps::identity(problem)});
    constexpr std::uint64_t kWork = 1U << 28U;
    steps::Effort effort(4 * kWork, [](auto, auto) {});
    steps::Choices choices;
    const std::uint32_t count = step_count(best.schedule);
    const steps::Verdict as_many = steps::solve_exactly(folded, choices, count, kWork, effort);
    RC_ASSERT(as_many != steps::Verdict::impossible);
    RC_PRE(as_many == steps::Verdict::found);
    check(steps::unfold(folded, choices), request.topology(), request.mapping);

    const std::uint32_t floor = std::max(
        *best.schedule.bound_steps, steps::congestion_bound(problem, count + 1, kWork, effort));
    RC_ASSERT(floor <= count);
    RC_ASSERT(floor == 1U || steps::solve_exactly(folded, choices, floor - 1, kWork / 4, effort) !=
                                 steps::Verdict::found);
}

TEST(MinSteps, WithoutEffortItSaysHowFarItIsFromTheBound) {
    Request request = request_for(mesh({5, 5}), CollectiveKind::alltoall, {.ports = 4});
    request.effort = [] { return 0.0; };
    const Generated generated = checked("min_steps", request);
    const std::uint32_t excess = step_count(generated.schedule) - 10 * 15 / 5;
    ASSERT_GT(excess, 0);
    EXPECT_EQ(generated.optimal, false);
    EXPECT_THAT(generated.notes[0],
                testing::HasSubstr(std::to_string(excess) + " above the lower bound of 30"));
}

TEST(MinSteps, ASeedFixesTheSchedule) {
    Request request = request_for(mesh({3, 5}), CollectiveKind::alltoall, {.ports = 2});
    const std::string first = schedule_json(checked("min_steps", request).schedule);
    EXPECT_EQ(schedule_json(checked("min_steps", request).schedule), first);
    request.seed = 2;
    EXPECT_NE(schedule_json(checked("min_steps", request).schedule), first);
}

TEST(MinSteps, RefusesWhatIsPastItsLimits) {
    const auto building = [](const Graph& graph, CollectiveKind kind) {
        return [request = request_for(graph, kind)] { checked("min_steps", request); };
    };
    EXPECT_THAT(building(torus({65, 64}), CollectiveKind::scatter), Refuses("4096", "4160"));
    EXPECT_THAT(building(torus({33, 32}), CollectiveKind::alltoall), Refuses("1024", "1056"));
    EXPECT_THAT(building(mesh({257}), CollectiveKind::scatter), Refuses("256 links", "255"));
}

}  // namespace
}  // namespace cubenoc::test
