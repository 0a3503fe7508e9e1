// The time that a buffer must cover for its VC to carry a flit in every cycle, and the queues with
// which a link between dies covers that time itself.
#pragma once

#include <cubenoc/routing.hpp>

#include "hw/base/arithmetic.hpp"
#include "hw/design/pipeline.hpp"
#include "hw/design/rates.hpp"

namespace cubenoc {

/// The part of a credit loop that lies in the two routers at its ends.
constexpr unsigned credit_loop_in_routers(const RouterParameters& router) {
    return body_stages(router) + traversal_cycles(router) + router.credit_cycles;
}

/// Cycles from spending a credit to spending it again, over a link without queues or, with 0, at a
/// core's port.
constexpr unsigned credit_loop(const RouterParameters& router, unsigned link_cycles) {
    return link_cycles == 0 ? 3 + body_stages(router) + router.credit_cycles
                            : credit_loop_in_routers(router) + 2 * link_cycles;
}

/// A link between dies has queues, unless it has the full rate and the routers' buffers cover it.
constexpr bool has_queues(const LinkParameters& link, const RouterParameters& router) {
    return link.cycles_per_flit > 1 ||
           (link.cycles_per_flit == 1 &&
            credit_loop(router, link.latency_cycles) > router.buffer_flits);
}

/// A router's loop over any link. If the link has queues, the loop ends there.
constexpr unsigned credit_loop_over(const RouterParameters& router, const LinkParameters& link) {
    return has_queues(link, router) ? credit_loop_in_routers(router)
                                    : credit_loop(router, link.latency_cycles);
}

/// For a long message alone on one lane, whose packets use the VCs of one class side by side.
inline double sustained_cycles_per_flit(const Design& design, const LinkParameters& link) {
    const double vcs = std::max(1U, design.router.vcs / design.routing->needs().classes);
    const unsigned loop = credit_loop_over(design.router, link);
    double of_one_vc = static_cast<double>(loop) / design.router.buffer_flits;
    if (design.router.vc_reuse == VcReuse::tail_credit) {
        const double packet = std::max(of_one_vc, 1.0) * (design.packet_flits - 1);
        of_one_vc = (packet + loop + head_cycles(design.router)) / design.packet_flits;
    }
    return std::max(link_rate(link).cycles_per_flit(), of_one_vc / vcs);
}

/// The depth of each queue at the far end of such a link, with which one VC keeps the link's rate.
constexpr unsigned far_queue_flits(const LinkParameters& link) {
    return ceil_div(2 * link.latency_cycles, link.cycles_per_flit) + 1;
}

/// The ports of `router` whose links have queues.
inline PortMask queued_ports(const Topology& topology, const RouterParameters& parameters,
                             RouterId router) {
    PortMask ports = 0;
    const std::vector<Edge>& edges = topology.edges(router);
    for (unsigned edge = 0; edge < edges.size(); ++edge) {
        if (edges[edge].connected &&
            has_queues(topology.link({router, edge * topology.link().lanes}), parameters)) {
            ports |= topology.edge_ports(edge);
        }
    }
    return ports;
}

}  // namespace cubenoc
