#include "hw/analysis/paths.hpp"
#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/placement.hpp"
#include "traffic/schedule/plan.hpp"
#include "traffic/schedule/pools.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// A message without a path takes the one that the routing function would give it.
void append_routed_hops(Plan::Parts& plan, TransferId id) {
    const Topology& topology = *plan.design.topology;
    const Transfer& transfer = plan.schedule.transfers[id];
    if (transfer.more_dsts.size > 0) {
        refuse_transfer(plan.schedule, id,
                        "it has no tree, and its copies cannot travel among source routes. Give "
                        "each destination a transfer of its own, or raise router.trees");
    }
    const CoreId destination = plan.mapping[index(transfer.dst)];
    const std::vector<PortId> ports =
        path(plan.design, plan.mapping[index(transfer.src)], destination,
             {.intermediate = topology.router_of(destination)}, transfer.vnet);
    if (ports.size() > kMaxRouteHops) {
        refuse_transfer(plan.schedule, id, "it needs a source route of {} links; the limit is {}",
                        ports.size(), kMaxRouteHops);
    }
    for (const PortId port : ports) {
        plan.hops.push_back(
            {static_cast<std::uint8_t>(port.port), kAny, topology.link().lanes > 1});
    }
}

void append_path_hops(Plan::Parts& plan, const Transfer& transfer) {
    const Topology& topology = *plan.design.topology;
    const std::span<const Waypoint> way = path(plan.schedule, transfer);
    for (std::size_t hop = 0; hop + 1 < way.size(); ++hop) {
        const std::uint8_t lane = plan.resources.lanes[transfer.path.first + hop];
        const unsigned port = lane_port(
            links_between(topology, way[hop].router, way[hop + 1].router), lane == kAny ? 0 : lane);
        plan.hops.push_back({static_cast<std::uint8_t>(port), way[hop].vc_class,
                             lane == kAny && topology.link().lanes > 1});
    }
}

/// Returns the number of classes.
unsigned settle_classes(Plan::Parts& plan) {
    const auto open = static_cast<std::size_t>(std::ranges::count(plan.hops, kAny, &Hop::vc_class));
    if (open == 0) {
        return std::ranges::max(plan.hops, {}, &Hop::vc_class).vc_class + 1U;
    }
    if (open < plan.hops.size()) {
        refuse_schedule(plan.schedule,
                        "{} of {} hops have a class; give classes for all, or for none",
                        plan.hops.size() - open, plan.hops.size());
    }
    for (Hop& hop : plan.hops) {
        hop.vc_class = 0;
    }
    return std::max(1U, assign_classes(*plan.design.topology, plan.routes));
}

}  // namespace

void lay_source_routes(Plan::Parts& plan) {
    const std::vector<Transfer>& transfers = plan.schedule.transfers;
    if (std::ranges::none_of(transfers, [](const Transfer& one) { return one.path.size > 1; })) {
        return;
    }
    plan.first_hop.push_back(0);
    for (TransferId id = 0; id < transfers.size(); ++id) {
        if (transfers[id].path.size > 0) {
            append_path_hops(plan, transfers[id]);
        } else if (is_message(transfers[id]) && plan.tree(id) == kNoTree) {
            append_routed_hops(plan, id);
        }
        plan.first_hop.push_back(static_cast<std::uint32_t>(plan.hops.size()));
    }
    RouterParameters& router = plan.design.router;
    for (TransferId id = 0; id < transfers.size(); ++id) {
        const unsigned hops = plan.first_hop[id + 1] - plan.first_hop[id];
        if (hops > 0) {
            plan.routes.push_back(
                {plan.design.topology->router_of(plan.mapping[index(transfers[id].src)]),
                 std::span(plan.hops).subspan(plan.first_hop[id], hops),
                 plan.schedule.sync == Sync::barrier ? transfers[id].step : 0});
            router.route_hops = std::max(router.route_hops, hops);
        }
    }
    router.route_classes = settle_classes(plan);
}

DeadlockVerdict check_deadlock(const Plan& plan) {
    const Design& design = plan.design();
    return plan.source_routed()
               ? check_deadlock(design, plan.parts().routes)
               : narrow_to_demand(check_deadlock(design), design, [&] { return demand_of(plan); });
}

Demand demand_of(const Plan& plan) {
    Demand demand;
    for (TransferId id = 0; id < plan.schedule().transfers.size(); ++id) {
        const Transfer& transfer = plan.schedule().transfers[id];
        if (is_message(transfer) && plan.tree(id) == kNoTree) {
            each_destination(plan.schedule(), transfer, [&](Rank dst) {
                demand.flows.push_back({plan.mapping()[index(transfer.src)],
                                        plan.mapping()[index(dst)], message_flits(plan, id),
                                        only_vnet(transfer.vnet)});
            });
        }
    }
    return demand;
}

}  // namespace cubenoc
