// Whether workloads that are each free of deadlock are so together.
#include <fmt/core.h>

#include "testbench/workload/memory_bounds.hpp"
#include "testbench/workload/workloads.hpp"
#include "traffic/schedule/plan_checks.hpp"

namespace cubenoc {
namespace {

bool follows_source_routes(const Workload& workload) {
    return workload.plan() != nullptr && workload.plan()->source_routed();
}

/// The pairs that the routing function has to serve. The weights mean nothing.
Demand routed_demand(const Workloads& workloads) {
    Demand all;
    for (const Workload& workload : workloads.list) {
        if (follows_source_routes(workload)) {
            continue;
        }
        const Demand own =
            workload.offered() != nullptr ? workload.offered()->demand
            : workload.plan() != nullptr
                ? demand_of(*workload.plan())
                : demand_of(std::get<MemoryWorkload>(workload.traffic), workloads.design);
        add_demand(all, own);
    }
    return all;
}

/// The classes of a schedule's source routes keep only its own packets from waiting in a circle.
/// Empty if no other packet can meet them.
std::string rival_of_source_routes(const Workloads& workloads, std::size_t place) {
    const Workload& routed = workloads.list[place];
    const RouterParameters& router = workloads.design.router;
    if (router.route_classes > std::max(router.vcs, routed.plan()->vcs_needed())) {
        return fmt::format(
            "the source routes of {} were laid out for fewer classes than another "
            "workload's",
            routed.name);
    }
    for (std::size_t other = 0; other < workloads.list.size(); ++other) {
        const Workload& rival = workloads.list[other];
        if (other != place && !workloads.precedes(place, other) &&
            !workloads.precedes(other, place) &&
            (routed.vnets(workloads.design) & rival.vnets(workloads.design)) != 0) {
            return fmt::format(
                "{0} follows source routes, and can meet {1} on one virtual network. Give {0} a "
                "vnet of its own, or put the two in order with after",
                routed.name, rival.name);
        }
    }
    return "";
}

}  // namespace

JointVerdict check_deadlock(const Workloads& workloads, std::uint64_t graph_journeys) {
    JointVerdict joint;
    for (std::size_t place = 0; place < workloads.list.size(); ++place) {
        if (!follows_source_routes(workloads.list[place])) {
            continue;
        }
        const Plan& plan = *workloads.list[place].plan();
        joint = {plan.design(), check_deadlock(plan)};
        if (std::string rival = rival_of_source_routes(workloads, place);
            joint.verdict.deadlock_free && !rival.empty()) {
            joint.verdict = {false, std::move(rival)};
        }
        if (!joint.verdict.deadlock_free) {
            return joint;
        }
    }
    if (!std::ranges::all_of(workloads.list, follows_source_routes)) {
        joint.design = workloads.design;
        joint.design.router.route_hops = 0;
        joint.verdict = narrow_to_demand(check_deadlock(joint.design, graph_journeys), joint.design,
                                         [&] { return routed_demand(workloads); });
    }
    return joint;
}

}  // namespace cubenoc
