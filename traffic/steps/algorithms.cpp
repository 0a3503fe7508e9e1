// `traffic.algorithm=gossip` and `min_steps`, and what they tell the user about their result.
#include "hw/base/require.hpp"
#include "hw/routing/properties.hpp"
#include "traffic/steps/request_problem.hpp"
#include "traffic/steps/solver.hpp"

#include <cubenoc/algorithm.hpp>

namespace cubenoc::steps {

namespace {

/// The work allowed at `traffic.effort=1`. Gossip has fewer choices, and gains less from search.
constexpr double kMinStepsWork = 6e9;
constexpr double kGossipWork = 2e9;
constexpr double kMostWork = 1e18;

Problem two_way_problem(const Request& request) {
    if (direction_of(request.design) != Direction::shortest) {
        refuse("its routes use both directions of a link, and this torus is one way");
    }
    return problem_of(request);
}

std::string verdict(const Problem& problem, const Solution& solution) {
    const std::uint32_t steps = step_count(solution.schedule);
    const std::uint32_t excess = steps - solution.bound.steps;
    const std::string how = solution.symmetry == 1
                                ? fmt::format("Found by {}.", solution.method)
                                : fmt::format("Found by {}, with {}-fold symmetry.",
                                              solution.method, solution.symmetry);
    switch (solution.proof) {
        case Proof::bound:
            return "Proved optimal: it meets the lower bound. " + how;
        case Proof::paths:
            return fmt::format("Proved optimal {}, though {} above the lower bound. {}",
                               problem.neighbours_only ? "between neighbours" : "on shortest paths",
                               excess, how);
        default:
            return fmt::format(
                "Not proved optimal: {} above the lower bound of {}, which may be out of reach. A "
                "higher traffic.effort searches longer. {}",
                excess, solution.bound.steps, how);
    }
}

Generated generate(const Request& request, const Problem& problem, double work) {
    Effort effort(static_cast<std::uint64_t>(std::clamp(work * request.effort(), 0.0, kMostWork)),
                  request.progress);
    Solution solution = solve(problem, request.seed, effort);
    Generated generated{.notes = {verdict(problem, solution)},
                        .bound_steps_by = solution.bound.by,
                        .optimal = solution.proof != Proof::none};
    generated.schedule = std::move(solution.schedule);
    generated.schedule.collectives[0].bytes = request.bytes;
    generated.schedule.bound_steps = solution.bound.steps;
    return generated;
}

/// A sentence if the node's ports, and not the links, are what holds gossip back.
std::optional<std::string> port_shortage(Problem problem, const Schedule& schedule) {
    std::uint32_t links = 0;
    for (const std::uint32_t router : nodes(problem)) {
        links = std::max(links, lanes_at(problem, router));
    }
    if (!problem.shared && problem.ports >= links) {
        return std::nullopt;
    }
    const std::string setting =
        problem.shared ? "node.shared=true" : fmt::format("node.ports={}", problem.ports);
    problem.ports = std::max(links, 1U);
    problem.shared = false;
    const std::uint32_t all_port = step_bound(problem).steps;
    if (step_count(schedule) <= all_port) {
        return std::nullopt;
    }
    return fmt::format(
        "Too few ports: {} {} gossip from the all-port bound of {} rounds, which assumes "
        "node.ports={}, one for each link of a router.",
        setting, schedule.bound_steps > all_port ? "keeps" : "may keep", all_port, problem.ports);
}

Generated build_gossip(const Request& request) {
    Problem problem = two_way_problem(request);
    problem.neighbours_only = true;
    Generated generated = generate(request, problem, kGossipWork);
    if (auto note = port_shortage(std::move(problem), generated.schedule)) {
        generated.notes.push_back(std::move(*note));
    }
    return generated;
}

Generated build_min_steps(const Request& request) {
    const Problem problem = two_way_problem(request);
    if (const std::optional<std::string> reason = path_past_a_source_route(problem)) {
        throw InvalidInput(*reason);
    }
    return generate(request, problem, kMinStepsWork);
}

const Registration<Algorithm> gossip_registration{
    "gossip",
    {.collectives = {CollectiveKind::allgather}, .build = build_gossip, .sync = Sync::barrier}};
const Registration<Algorithm> min_steps_registration{
    "min_steps",
    {.collectives = step_collectives(), .build = build_min_steps, .sync = Sync::barrier}};

}  // namespace

}  // namespace cubenoc::steps
