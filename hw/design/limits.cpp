#include "hw/design/limits.hpp"

#include "hw/base/bits.hpp"
#include "hw/base/require.hpp"
#include "hw/design/credit_loop.hpp"
#include "hw/design/port_vcs.hpp"
#include "hw/design/tree_table.hpp"
#include "hw/router/arbiter_policy.hpp"

namespace cubenoc {
namespace {

/// Of all VC allocators together, where an arbiter keeps state for each requester.
constexpr std::uint64_t kMaxRequesters = 1U << 28U;

/// Of one VC in all links together.
std::uint64_t link_queue_flits(const Design& design) {
    const Topology& topology = *design.topology;
    std::uint64_t flits = 0;
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        for (const unsigned port : Bits{queued_ports(topology, design.router, router)}) {
            flits += design.router.buffer_flits + far_queue_flits(topology.link({router, port}));
        }
    }
    return flits;
}

}  // namespace

void validate(const Design& design) {
    if (!design.topology || !design.routing) {
        refuse("a design needs a topology and a routing function");
    }
    validate(design.router);
    require_slots(design);
    require_range("traffic.packet_flits", design.packet_flits, 1, kMaxPacketFlits);
    const Topology& topology = *design.topology;
    const std::uint64_t vcs = port_vcs(design.router);
    const std::uint64_t flits = topology.channels() * vcs * design.router.buffer_flits;
    if (const std::uint64_t queued = vcs * link_queue_flits(design);
        queued > kMaxNetworkBufferFlits) {
        refuse(
            "the queues of the links between dies would hold {} flits, and the limit is {}. Lower "
            "die_link.latency_cycles or router.vcs",
            queued, kMaxNetworkBufferFlits);
    }
    if (flits > kMaxNetworkBufferFlits) {
        refuse(
            "{} router ports with {} VCs of router.buffer_flits={} hold {} flits; the limit is {}",
            topology.channels(), vcs, design.router.buffer_flits, flits, kMaxNetworkBufferFlits);
    }
    std::uint64_t requesters = 0;
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        require_range("the number of cores on one router", topology.cores(router), 0, kMaxPorts);
        requesters += topology.ports(router) * vcs * topology.ports(router) * vcs;
    }
    if (arbiter_policy(design.router.arbiter).state_per_requester && requesters > kMaxRequesters) {
        refuse("with router.arbiter={} the VC allocators have {} requesters; the limit is {}",
               arbiter_name(design.router.arbiter), requesters, kMaxRequesters);
    }
}

}  // namespace cubenoc
