#include "traffic/collectives/transfer_bound.hpp"

#include "hw/analysis/paths.hpp"
#include "hw/base/bits.hpp"
#include "hw/design/tree_table.hpp"
#include "traffic/collectives/cuts.hpp"
#include "traffic/collectives/distances.hpp"
#include "traffic/schedule/plan_checks.hpp"
#include "traffic/schedule/pools.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cubenoc {
namespace {

CoreId source_of(const Plan& plan, TransferId id) {
    return plan.mapping()[index(plan.schedule().transfers[id].src)];
}

/// In flits, one for each pair of cores and virtual network that has messages outside the trees.
std::vector<CoreFlow> merged_flows(const Plan& plan) {
    std::vector<CoreFlow> flows = demand_of(plan).flows;
    const auto ends = [](const CoreFlow& flow) {
        return std::tuple(flow.source, flow.destination, flow.vnets);
    };
    std::ranges::sort(flows, {}, ends);
    std::vector<CoreFlow> merged;
    for (const CoreFlow& flow : flows) {
        if (!merged.empty() && ends(merged.back()) == ends(flow)) {
            merged.back().weight += flow.weight;
        } else {
            merged.push_back(flow);
        }
    }
    return merged;
}

ChannelLoads source_route_loads(const Plan& plan) {
    const Topology& topology = *plan.design().topology;
    const unsigned lanes = topology.link().lanes;
    ChannelLoads loads = channel_loads(plan.design(), {});
    loads.routers_choose = false;
    for (TransferId id = 0; id < plan.schedule().transfers.size(); ++id) {
        RouterId router = topology.router_of(source_of(plan, id));
        for (const Hop& hop : plan.route(id)) {
            const unsigned edge = hop.port / lanes;
            for (unsigned lane = 0; lane < lanes; ++lane) {
                loads.out[topology.channel({router, edge * lanes + lane})] +=
                    message_flits(plan, id) / lanes;
            }
            router = topology.edges(router)[edge].peer;
        }
    }
    return loads;
}

/// A mean over random routes is no bound, so flows whose route is drawn are left out.
ChannelLoads fixed_route_loads(const Design& design, std::vector<CoreFlow> flows) {
    std::erase_if(flows, [&](const CoreFlow& flow) {
        const unsigned vnet = lowest(flow.vnets);
        const RoutingNeeds needs = routing_of(design, vnet)->needs();
        return needs.intermediate ||
               (needs.random_ties &&
                path(design, flow.source, flow.destination, {.ties = 0}, vnet) !=
                    path(design, flow.source, flow.destination, {.ties = 0xffff}, vnet));
    });
    return channel_loads(design, {.flows = std::move(flows)});
}

/// Sums are left to the bound of their collectives.
void add_tree_multicasts(const Plan& plan, Cut& cut) {
    for (TransferId id = 0; id < plan.schedule().transfers.size(); ++id) {
        const Transfer& transfer = plan.schedule().transfers[id];
        if (plan.tree(id) != kNoTree && transfer.op != Op::combine) {
            cut.add_multicast(source_of(plan, id), trees_of(plan.design())[plan.tree(id)].members,
                              message_flits(plan, id));
        }
    }
}

Bound longest_chain(const Plan& plan) {
    const Schedule& schedule = plan.schedule();
    LoneFlitTimes times(plan.design());
    std::vector<Cycle> done(schedule.transfers.size());
    Bound bound;
    for (const TransferId id : plan.order()) {
        const Transfer& transfer = schedule.transfers[id];
        Cycle start = transfer.cycle;
        for (const TransferId earlier : plan.dependencies(id)) {
            start = std::max(start, done[earlier]);
        }
        done[id] = start + transfer.delay_cycles;
        if (is_message(transfer)) {
            Cycle farthest = 0;
            each_destination(schedule, transfer, [&](Rank dst) {
                farthest = std::max(farthest,
                                    times.between(source_of(plan, id), plan.mapping()[index(dst)]));
            });
            done[id] += schedule.costs.start_cycles + farthest +
                        static_cast<Cycle>(message_flits(plan, id)) - 1;
        }
        bound.cycles = std::max(bound.cycles, done[id]);
    }
    bound.by = "the longest chain of transfers";
    return bound;
}

}  // namespace

Bound transfer_bound(const Plan& plan) {
    const Design& design = plan.design();
    const std::vector<CoreFlow> flows = merged_flows(plan);
    const Bottleneck busiest = bottleneck(
        design, plan.source_routed() ? source_route_loads(plan) : fixed_route_loads(design, flows));
    const Cycle of_busiest = whole_cycles(busiest.load);
    Bound bound{of_busiest, busiest.name};
    for (Cut& cut : cuts_of(*design.topology, plan.mapping())) {
        for (const CoreFlow& flow : flows) {
            cut.add_flow(flow.source, flow.destination, flow.weight);
        }
        add_tree_multicasts(plan, cut);
        bound.raise(cut.bound(1));
    }
    bound.raise(longest_chain(plan));
    bound.holds_for = fmt::format("these transfers on {}",
                                  bound.cycles == of_busiest ? holds_for(busiest) : "any routes");
    return bound;
}

}  // namespace cubenoc
