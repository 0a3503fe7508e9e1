#include "traffic/steps/unfold.hpp"

#include <algorithm>
#include <numeric>

namespace cubenoc::steps {

namespace {

std::uint32_t chunk_of(const Problem& problem, Need need) {
    switch (problem.kind) {
        case CollectiveKind::broadcast:
            return 0;
        case CollectiveKind::scatter:
            return need.rank;
        case CollectiveKind::alltoall:
            return need.origin * problem.ranks() + need.rank;
        default:
            return need.origin;
    }
}

/// Where a rank has its router to itself and a port for each link, every link keeps its port, so
/// that steps which overlap follow each other on it in order. Else the port is left open.
std::uint8_t port_towards(const Problem& problem, RouterId own, RouterId next) {
    const std::uint32_t router = index(own);
    const std::size_t links = problem.arcs_from(router).size();
    if (problem.ranks_at[router].size() > 1 || links > problem.ports ||
        lanes_at(problem, router) > links) {
        return kAny;
    }
    return static_cast<std::uint8_t>(arc_between(problem, router, index(next)) -
                                     problem.first_arc[router]);
}

}  // namespace

Schedule unfold(const FoldedProblem& folded, const Choices& choices) {
    const Problem& problem = folded.problem();
    Schedule schedule{.ranks = problem.ranks(),
                      .collectives = {{.kind = problem.kind, .root = problem.root}},
                      .conflict_free = true};
    schedule.transfers.reserve(choices.size() * folded.symmetry().size());
    std::vector<std::uint32_t> order(choices.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t number) { return choices[number].step; });
    std::uint32_t step = 0;
    std::vector<Waypoint> waypoints;
    for (std::size_t position = 0; position < order.size(); ++position) {
        const Choice& choice = choices[order[position]];
        step += position > 0 && choices[order[position - 1]].step != choice.step ? 1 : 0;
        const Need representative = folded.need(order[position]);
        for (const Permutation& element : folded.symmetry()) {
            const Need need{folded.moved(element, representative.rank),
                            folded.moved(element, representative.origin)};
            const std::uint32_t sender = folded.moved(element, choice.sender);
            waypoints.assign(1, {RouterId{problem.router_of[sender]}});
            for (const std::uint32_t arc : folded.arcs(choice.route)) {
                waypoints.push_back({RouterId{element[problem.arcs[arc].to]}});
            }
            Transfer transfer{.step = step,
                              .src = Rank{sender},
                              .dst = Rank{need.rank},
                              .chunk = chunk_of(problem, need)};
            if (const std::size_t links = waypoints.size() - 1; links > 0) {
                transfer.src_port = port_towards(problem, waypoints[0].router, waypoints[1].router);
                transfer.dst_port =
                    port_towards(problem, waypoints[links].router, waypoints[links - 1].router);
            }
            add(schedule, transfer, {}, waypoints);
        }
    }
    return schedule;
}

}  // namespace cubenoc::steps
