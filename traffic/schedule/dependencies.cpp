#include "traffic/schedule/dependencies.hpp"

#include "traffic/schedule/blame.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// `left` is above zero for the nodes that could not be ordered. Each of those waits for another.
[[noreturn]] void refuse_cycle(const Schedule& schedule, const Lists& followers,
                               const std::vector<std::uint32_t>& left) {
    std::vector<WaitNode> waits_for(left.size(), kNoIndex);
    WaitNode start = 0;
    for (WaitNode node = 0; node < left.size(); ++node) {
        if (left[node] > 0) {
            start = node;
            for (const WaitNode follower : followers[node]) {
                waits_for[follower] = node;
            }
        }
    }
    // As many hops as there are nodes must end on the cycle.
    for (std::size_t hop = 0; hop < left.size(); ++hop) {
        start = waits_for[start];
    }
    std::vector<TransferId> cycle;
    WaitNode node = start;
    do {
        if (node < schedule.transfers.size()) {
            cycle.push_back(node);
        }
        node = waits_for[node];
    } while (node != start);
    std::rotate(cycle.begin(), std::ranges::min_element(cycle), cycle.end());

    constexpr std::size_t kShown = 6;
    std::string chain;
    for (std::size_t at = 1; at < std::min(cycle.size(), kShown); ++at) {
        chain += describe(schedule, cycle[at]) + ", which waits for ";
    }
    if (cycle.size() > kShown) {
        chain += fmt::format("{} more, of which the last waits for ", cycle.size() - kShown);
    }
    refuse_transfer(schedule, cycle.front(), "dependency cycle: it waits for {}{}", chain,
                    cycle.size() == 1 ? "itself" : "it");
}

}  // namespace

Lists transfers_by_step(const Schedule& schedule) {
    return {step_count(schedule), [&](const auto& emit) {
                for (TransferId id = 0; id < schedule.transfers.size(); ++id) {
                    emit(schedule.transfers[id].step, id);
                }
            }};
}

WaitGraph sort_dependencies(const Schedule& schedule, Lists followers) {
    const std::uint32_t nodes = followers.keys();
    WaitGraph graph{std::move(followers), std::vector<std::uint32_t>(nodes), {}};
    for (WaitNode node = 0; node < nodes; ++node) {
        for (const WaitNode follower : graph.followers[node]) {
            ++graph.waits[follower];
        }
    }
    std::vector<std::uint32_t> left = graph.waits;
    graph.order.reserve(nodes);
    for (WaitNode node = 0; node < nodes; ++node) {
        if (left[node] == 0) {
            graph.order.push_back(node);
        }
    }
    for (std::size_t next = 0; next < graph.order.size(); ++next) {
        for (const WaitNode follower : graph.followers[graph.order[next]]) {
            if (--left[follower] == 0) {
                graph.order.push_back(follower);
            }
        }
    }
    if (graph.order.size() < nodes) {
        refuse_cycle(schedule, graph.followers, left);
    }
    return graph;
}

WaitGraph after_graph(const Schedule& schedule) {
    return sort_dependencies(schedule, {schedule.transfers.size(),
                                        [&](const auto& emit) { each_after(schedule, emit); }});
}

void number_steps_by_depth(Schedule& schedule) {
    // The most messages on any chain that ends with this transfer.
    std::vector<std::uint32_t> depth(schedule.transfers.size());
    const WaitGraph graph = after_graph(schedule);
    for (const TransferId id : graph.order) {
        Transfer& transfer = schedule.transfers[id];
        for (const TransferId earlier : after(schedule, transfer)) {
            depth[id] = std::max(depth[id], depth[earlier]);
        }
        depth[id] += is_message(transfer) ? 1 : 0;
        transfer.step = std::max(depth[id], 1U) - 1;
    }
}

}  // namespace cubenoc
