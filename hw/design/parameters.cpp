#include <cubenoc/parameters.hpp>

#include "hw/base/require.hpp"
#include "hw/design/pipeline.hpp"
#include "hw/design/port_vcs.hpp"

namespace cubenoc {
namespace {

void validate_pipeline(const RouterParameters& router) {
    require_range("router.stages", router.stages, 1, kMaxStages);
    if (route_cycles(router) >= router.stages) {
        refuse("router.route_cycles is {}; it is part of router.stages, and so must be below {}",
               route_cycles(router), router.stages);
    }
    require_range("router.credit_cycles", router.credit_cycles, 0, kMaxCreditCycles);
    if (bypasses_credits(router) && traversal_cycles(router) == 0) {
        refuse(
            "router.credit_cycles is 0; a router that switches a flit in one stage needs 1 or "
            "more, or its outputs would follow its inputs within a cycle");
    }
}

}  // namespace

void validate(const NodeParameters& node) {
    require_range("node.cores", node.cores, 1, kMaxPorts);
    require_range("node.ports", node.ports, 1, kMaxPorts);
    if (!(node.bytes_per_cycle >= 0)) {
        refuse("node.bytes_per_cycle is {}; it must be 0 or more", node.bytes_per_cycle);
    }
    if (node.shared && node.ports != 1) {
        refuse("node.ports is {}, but with node.shared=true a node has one port", node.ports);
    }
}

void validate(const LinkParameters& link) {
    require_range("link.latency_cycles", link.latency_cycles, 1, kMaxLatencyCycles);
    require_range("link.lanes", link.lanes, 1, kMaxPorts);
    require_range("link.flit_bytes", link.flit_bytes, 4, kMaxFlitBytes);
    if (link.flit_bytes % 4 != 0) {
        refuse("link.flit_bytes is {}; it must be a multiple of 4", link.flit_bytes);
    }
    require_range("link.turnaround_cycles", link.turnaround_cycles, 0, kMaxLatencyCycles);
    require_range("link.burst_flits", link.burst_flits, 1, kMaxBufferFlits);
    require_range("die_link.cycles_per_flit", link.cycles_per_flit, 0, kMaxCyclesPerFlit);
    require_range("a link's back_latency_cycles", link.back_latency_cycles, 0, kMaxLatencyCycles);
    if (link.cycles_per_flit > 0 && link.back_latency_cycles != 0) {
        refuse("a link between dies must have the same latency in both directions");
    }
}

void validate(const RouterParameters& router) {
    require_range("router.vcs", router.vcs, 1, kMaxVcs);
    require_range("router.vnets", router.vnets, 1, kMaxVnets);
    if (unicast_vcs(router) > kMaxVcs) {
        refuse("router.vcs={} times router.vnets={} is more than the {} VCs that a port can have",
               router.vcs, router.vnets, kMaxVcs);
    }
    if (router.trees > kMaxVcs - unicast_vcs(router)) {
        refuse("router.trees is {}, but a port has {} VCs, and the limit for both together is {}",
               router.trees, unicast_vcs(router), kMaxVcs);
    }
    require_range("router.reduce_cycles", router.reduce_cycles, 1, kMaxReduceCycles);
    require_range("router.buffer_flits", router.buffer_flits, 1, kMaxBufferFlits);
    validate_pipeline(router);
    require_range("the length of a source route", router.route_hops, 0, kMaxRouteHops);
    require_range("the number of source-route classes", router.route_classes, 1, kMaxVcs);
    constexpr unsigned kMaxPriority = 255;
    for (unsigned vnet = 0; vnet < kMaxVnets; ++vnet) {
        require_range(fmt::format("vnet.{}.priority", vnet), router.vnet[vnet].priority, 0,
                      kMaxPriority);
    }
}

}  // namespace cubenoc
