#include "traffic/steps/bounds.hpp"

#include "hw/base/arithmetic.hpp"
#include "traffic/steps/cuts.hpp"
#include "traffic/steps/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace cubenoc::steps {

namespace {

/// On a tie the earlier, simpler reason stays.
template <class... Args>
void raise(StepBound& bound, std::uint64_t steps, fmt::format_string<Args...> why, Args&&... args) {
    if (steps > bound.steps) {
        bound = {static_cast<std::uint32_t>(steps), fmt::format(why, std::forward<Args>(args)...)};
    }
}

/// The steps until `goal` hold the data, if the first holder adds `first` a step and the others
/// `rest` each.
std::uint32_t spreading_steps(std::uint64_t goal, std::uint64_t first, std::uint64_t rest) {
    std::uint32_t steps = 0;
    for (std::uint64_t holders = 1; holders < goal; holders += first + (holders - 1) * rest) {
        ++steps;
    }
    return steps;
}

void bound_broadcast(const Problem& problem, StepBound& bound) {
    const auto fan_out = [&](std::uint32_t router) {
        const auto others = static_cast<std::uint32_t>(problem.ranks_at[router].size()) - 1;
        return std::min(problem.ports, node_capacity(problem, router) + others);
    };
    const auto hosts = nodes(problem);
    std::uint32_t rank_reach = 0;
    std::uint32_t node_reach = 0;
    for (const std::uint32_t router : hosts) {
        rank_reach = std::max(rank_reach, fan_out(router));
        node_reach = std::max(node_reach, node_capacity(problem, router));
    }
    const std::uint32_t home = problem.router_of[problem.root];
    raise(bound, ceil_log(problem.ports + 1, problem.ranks()),
          "a port: each rank that has the data reaches {} more a step", problem.ports);
    raise(bound, spreading_steps(problem.ranks(), fan_out(home), rank_reach),
          "a cut: the root's links let it reach {} more a step, and others {}", fan_out(home),
          rank_reach);
    raise(bound, spreading_steps(hosts.size(), node_capacity(problem, home), node_reach),
          "a cut: a node's links let it reach {} more of the {} nodes a step", node_reach,
          hosts.size());
}

/// What must cross a boundary, and the steps that takes.
struct Crossing {
    std::uint64_t messages = 0;
    std::uint64_t steps = 0;
};

/// `capacity` messages a step can enter the side; with `two_way`, those that leave count too.
Crossing crossing(const Problem& problem, const Cut& side, std::uint64_t capacity, bool two_way) {
    const std::uint64_t inside = side.ranks;
    const std::uint64_t outside = problem.ranks() - inside;
    if (inside == 0 || outside == 0) {
        return {};
    }
    std::uint64_t messages = side.has_root ? outside : inside;
    if (problem.kind == CollectiveKind::alltoall) {
        messages = inside * outside * (two_way ? 2 : 1);
    } else if (problem.kind == CollectiveKind::allgather && two_way) {
        messages = inside + outside;
    } else if (problem.kind == CollectiveKind::allgather) {
        // A token that first enters in the last step must enter once for each rank inside.
        const std::uint64_t last = std::min(outside, capacity / inside);
        return {outside, 1 + ceil_div(outside - last, capacity)};
    }
    return {messages, ceil_div(messages, capacity)};
}

void bound_by_cut(const Problem& problem, const Cut& side, StepBound& bound) {
    for (const bool two_way : {false, problem.half_duplex}) {
        const Crossing load = crossing(problem, side, side.lanes, two_way);
        if (load.steps > bound.steps) {
            const bool late = load.steps > ceil_div(load.messages, side.lanes);
            raise(bound, load.steps,
                  "a cut: {} messages cross the {} links around {} of the {} routers{}",
                  load.messages, side.lanes, side.routers, problem.routers(),
                  late ? ", and then spread" : "");
        }
    }
}

void bound_by_cuts(const Problem& problem, StepBound& bound) {
    for (const std::uint32_t router : nodes(problem)) {
        const Cut node{1, static_cast<std::uint32_t>(problem.ranks_at[router].size()),
                       lanes_at(problem, router), router == problem.router_of[problem.root]};
        const std::uint32_t ports = (problem.shared ? 1 : node.ranks) * problem.ports;
        const Crossing load = crossing(problem, node, ports, false);
        raise(bound, load.steps, "a port: {} messages pass the ports of router {}, {} a step",
              load.messages, router, ports);
        bound_by_cut(problem, node, bound);
    }
    for_each_cut(problem, [&](const Cut& side) {
        bound_by_cut(problem, side, bound);
        bound_by_cut(problem,
                     {problem.routers() - side.routers, problem.ranks() - side.ranks, side.lanes,
                      !side.has_root},
                     bound);
    });
}

void bound_by_total_distance(const Problem& problem, StepBound& bound) {
    const auto hosts = nodes(problem);
    if (hosts.size() < 2) {
        return;
    }
    // A token enters every other node at least once; a message of an alltoall goes all its way.
    std::uint64_t hops = std::uint64_t{problem.ranks()} * (hosts.size() - 1);
    if (problem.kind == CollectiveKind::alltoall) {
        hops = 0;
        for (const std::uint32_t from : hosts) {
            const auto distance = distances(problem, from);
            for (const std::uint32_t router : problem.router_of) {
                hops += problem.ranks_at[from].size() * distance[router];
            }
        }
    }
    std::uint64_t lanes = 0;
    for (const Arc& arc : problem.arcs) {
        lanes += problem.half_duplex && arc.from > arc.to ? 0 : arc.lanes;
    }
    raise(bound, ceil_div(hops, lanes), "the total distance: {} hops share {} links", hops, lanes);
}

/// The most rounds that a token needs to get anywhere. It passes a switch in no time.
std::uint32_t longest_relay(const Problem& problem, std::uint32_t from) {
    std::vector<std::uint8_t> reached(problem.routers());
    std::vector<std::uint32_t> front{from};
    reached[from] = 1;
    for (std::uint32_t rounds = 0;; ++rounds) {
        std::vector<std::uint32_t> next;
        while (!front.empty()) {
            const std::uint32_t router = front.back();
            front.pop_back();
            for (const Arc& arc : problem.arcs_from(router)) {
                if (std::exchange(reached[arc.to], 1) == 0) {
                    (problem.ranks_at[arc.to].empty() ? front : next).push_back(arc.to);
                }
            }
        }
        if (next.empty()) {
            return rounds;
        }
        front = std::move(next);
    }
}

}  // namespace

const std::vector<CollectiveKind>& step_collectives() {
    static const std::vector<CollectiveKind> kinds{
        CollectiveKind::broadcast, CollectiveKind::scatter, CollectiveKind::gather,
        CollectiveKind::allgather, CollectiveKind::alltoall};
    return kinds;
}

StepBound step_bound(const Problem& problem) {
    StepBound bound{0, "a port: one rank has nothing to send"};
    if (problem.kind == CollectiveKind::broadcast) {
        bound_broadcast(problem, bound);
        return bound;
    }
    raise(bound, ceil_div(problem.ranks() - 1, problem.ports),
          "a port: {} {} {} messages, {} a step", problem.rooted() ? "the root" : "each rank",
          problem.kind == CollectiveKind::scatter ? "sends" : "receives", problem.ranks() - 1,
          problem.ports);
    bound_by_cuts(problem, bound);
    if (!problem.rooted()) {
        bound_by_total_distance(problem, bound);
    }
    if (problem.neighbours_only) {
        for (const std::uint32_t router : nodes(problem)) {
            const std::uint32_t rounds = longest_relay(problem, router);
            raise(bound, rounds, "the longest distance: a token is passed on {} times", rounds);
        }
    }
    return bound;
}

std::optional<StepBound> step_bound(const Schedule& schedule, const Topology& topology,
                                    const Mapping& mapping) {
    if (!schedule.conflict_free || schedule.collectives.size() != 1 ||
        topology.routers() > kMostRouters) {
        return std::nullopt;
    }
    const Collective& collective = schedule.collectives.front();
    const bool usual = chunk_count(collective, schedule.ranks) ==
                       chunk_count({.kind = collective.kind}, schedule.ranks);
    if (!usual || !collective.members.empty() || !collective.sizes.empty() ||
        std::ranges::count(step_collectives(), collective.kind) == 0) {
        return std::nullopt;
    }
    return step_bound(make_problem(topology, mapping, collective.kind, collective.root));
}

}  // namespace cubenoc::steps
