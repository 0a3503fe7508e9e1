// phases: a scatter, gather or all-to-all in as few conflict-free steps as a short search finds,
// with the steps overlapped.
#include <cubenoc/player.hpp>

#include "hw/analysis/paths.hpp"
#include "hw/design/credit_loop.hpp"
#include "hw/routing/properties.hpp"
#include "hw/routing/up_down.hpp"
#include "hw/topology/faults.hpp"
#include "traffic/collectives/bound.hpp"
#include "traffic/collectives/builder.hpp"
#include "traffic/collectives/searches.hpp"
#include "traffic/steps/overlap.hpp"
#include "traffic/steps/request_problem.hpp"

namespace cubenoc::steps {
namespace {

/// The work allowed at `traffic.effort=1`.
constexpr double kWorkPerMessage = 2e6;
constexpr double kMostPhaseWork = 1.2e9;

using Routers = std::span<const std::uint32_t>;

bool in_dimension_order(const Cube& cube, Routers way) {
    unsigned dimension = 0;
    for (std::size_t hop = 0; hop + 1 < way.size(); ++hop) {
        while (dimension < cube.radix.size() &&
               coordinate(cube, RouterId{way[hop]}, dimension) ==
                   coordinate(cube, RouterId{way[hop + 1]}, dimension)) {
            ++dimension;
        }
    }
    return dimension < cube.radix.size();
}

bool climbs_at_most_twice(const std::vector<std::uint32_t>& ranks, Routers way) {
    unsigned leg = 0;
    for (std::size_t hop = 0; hop + 1 < way.size(); ++hop) {
        leg = leg_after(leg, ranks[way[hop + 1]] > ranks[way[hop]]);
    }
    return leg < 4;
}

/// Each further class leaves a message fewer VCs, and on one VC it loses a cycle for each packet.
/// The paths from one root, or to it, need only one class anyway.
void prefer_two_classes(Problem& problem, const Topology& topology) {
    if (problem.rooted()) {
        return;
    }
    if (problem.cube && problem.cube->wraps) {
        problem.prefers = std::bind_front(in_dimension_order, *problem.cube);
    } else {
        problem.heights = up_down_ranks(topology);
        problem.prefers = std::bind_front(climbs_at_most_twice, problem.heights);
    }
}

std::vector<std::uint32_t> routed_way(const Design& design, CoreId from, CoreId to) {
    const RouterId last = design.topology->router_of(to);
    std::vector<std::uint32_t> way;
    for (const PortId port : path(design, from, to, {.intermediate = last})) {
        way.push_back(index(port.router));
    }
    way.push_back(index(last));
    return way;
}

/// A router's first rank stands for the others.
void keep_to_the_routing_function(Problem& problem, const Request& request) {
    problem.only_path = [&](std::uint32_t from, std::uint32_t to) {
        return routed_way(request.design, request.mapping[problem.ranks_at[from].front()],
                          request.mapping[problem.ranks_at[to].front()]);
    };
    problem.prefers = [&](Routers way) {
        return std::ranges::equal(way, problem.only_path(way.front(), way.back()));
    };
}

bool follows_the_routing_function(const Schedule& schedule, const Request& request) {
    const auto routed = [&](const Transfer& transfer) {
        return std::ranges::equal(routed_way(request.design, request.mapping[index(transfer.src)],
                                             request.mapping[index(transfer.dst)]),
                                  path(schedule, transfer), {}, {},
                                  [](const Waypoint& point) { return index(point.router); });
    };
    return properties_of(*request.design.routing).oblivious &&
           std::ranges::all_of(schedule.transfers, routed);
}

/// A step lasts as long as a message needs on the slowest port or link, and a faster one has room
/// for more messages in that time. These take turns at a port part by part, which does not pay if
/// each part has a cost. Returns the cycles for a flit.
double share_out_by_rate(Problem& problem, const Request& request) {
    const Topology& topology = request.topology();
    const auto cycles_on = [&](const Arc& arc) {
        return sustained_cycles_per_flit(
            request.design, topology.link({RouterId{arc.from}, arc.edge * topology.link().lanes}));
    };
    const double at_ports = core_port_rate(topology).cycles_per_flit();
    double slowest = at_ports;
    for (const Arc& arc : problem.arcs) {
        slowest = std::max(slowest, cycles_on(arc));
    }
    for (Arc& arc : problem.arcs) {
        arc.lanes *= static_cast<std::uint32_t>(slowest / cycles_on(arc));
    }
    if (request.costs.start_cycles == 0) {
        problem.ports *= static_cast<std::uint32_t>(slowest / at_ports);
    }
    return slowest;
}

Solution solve_briefly(const Problem& problem, const Request& request) {
    const double messages = (request.ranks() - 1.0) * (problem.rooted() ? 1 : request.ranks());
    const double most = kMostPhaseWork * Request::Searches::work_share(request);
    Effort effort(
        static_cast<std::uint64_t>(request.effort() * std::min(kWorkPerMessage * messages, most)),
        request.progress);
    return solve(problem, request.seed, effort);
}

unsigned classes_needed(Schedule steps, const Request& request) {
    steps.conflict_free = false;
    for (Transfer& message : steps.transfers) {
        message.src_port = message.dst_port = kAny;
    }
    return Plan(std::move(steps), request.design, request.mapping).vcs_needed();
}

Phases find_phases(const Request& request, bool may_source_route) {
    Problem problem = problem_of(request);
    Phases phases{.cycles_per_flit = share_out_by_rate(problem, request)};
    phases.shares_ports = problem.ports > request.topology().node().ports;
    if (may_source_route && !path_past_a_source_route(problem)) {
        prefer_two_classes(problem, request.topology());
        phases.solution = solve_briefly(problem, request);
        if (follows_the_routing_function(phases.solution.schedule, request)) {
            return phases;
        }
        if (classes_needed(phases.solution.schedule, request) <= request.design.router.vcs) {
            phases.source_routed = true;
            return phases;
        }
    }
    keep_to_the_routing_function(problem, request);
    phases.solution = solve_briefly(problem, request);
    return phases;
}

Generated build_phases(const Request& request) {
    const bool may_source_route =
        direction_of(request.design) == Direction::shortest && request.source_routes();
    const auto phases = Request::Searches::remembered(
        request, "phases", [&] { return find_phases(request, may_source_route); });
    Generated generated = overlap(*phases, request);
    generated.schedule.bound_steps = phases->solution.bound.steps;
    generated.bound_steps_by = phases->solution.bound.by;
    if (phases->source_routed) {
        generated.notes.emplace_back(
            "The messages follow source routes. traffic.source_routes=false keeps them to the "
            "routing function.");
    }
    return generated;
}

const DefaultRegistration<Algorithm> kPhases{
    "phases",
    {.collectives = {CollectiveKind::scatter, CollectiveKind::gather, CollectiveKind::alltoall},
     .build = build_phases,
     .automatic = true,
     .least_cycles = least_cycles_of_any,
     .searches = true}};

}  // namespace
}  // namespace cubenoc::steps
