// The time that a buffer must cover for its VC to carry a flit in every cycle, and the queues with
// which a link between dies covers that time itself.
#pragma once

#include <cubenoc/routing.hpp>

#include "hw/design/rates.hpp"

#include "hw/base/arithmetic.hpp"

namespace cubenoc {

/// Cycles from spending a credit to spending it again, over a link without queues or, with 0, at a
/// core's port.
constexpr unsigned credit_loop(const RouterParameters& router, unsigned link_cycles) {
    const bool short_pipeline = router.stages == 1;
    return link_cycles == 0 ? (short_pipeline ? 5 : 6) : (short_pipeline ? 2 : 4) + 2 * link_cycles;
}

/// A link between dies has queues, unless it has the full rate and the routers' buffers cover it.
constexpr bool has_queues(const LinkParameters& link, const RouterParameters& router) {
    return link.cycles_per_flit > 1 ||
           (link.cycles_per_flit == 1 &&
            credit_loop(router, link.latency_cycles) > router.buffer_flits);
}

/// A router's loop over any link. If the link has queues, the loop ends there.
constexpr unsigned credit_loop_over(const RouterParameters& router, const LinkParameters& link) {
    return has_queues(link, router) ? (router.stages == 1 ? 2 : 4)
                                    : credit_loop(router, link.latency_cycles);
}

/// For a long message alone on one lane, whose packets use the VCs of one class side by side.
inline double sustained_cycles_per_flit(const Design& design, const LinkParameters& link) {
    const double vcs = std::max(1U, design.router.vcs / design.routing->needs().classes);
    return std::max(link_rate(link).cycles_per_flit(),
                    credit_loop_over(design.router, link) / (vcs * design.router.buffer_flits));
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
