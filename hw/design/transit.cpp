#include "hw/design/transit.hpp"

#include "hw/design/pipeline.hpp"
#include "hw/design/port_vcs.hpp"
#include "hw/design/rates.hpp"

namespace cubenoc {

Cycle longest_transit(const Design& design) {
    constexpr Cycle kPipelineCycles = 16;
    const Topology& topology = *design.topology;
    Cycle longest = 0;
    Cycle slowest = core_port_rate(topology).cycles_for(1);
    for (const GraphRouter& router : topology.graph().routers) {
        for (const Edge& edge : router.edges) {
            longest = std::max<Cycle>(longest, edge.latency_cycles);
            slowest = std::max<Cycle>(slowest, edge.cycles_per_flit);
        }
    }
    const RouterParameters& router = design.router;
    // On a slow link or port, every other VC may have its turn first.
    Cycle transit = kPipelineCycles + 2 * longest + (slowest - 1) * (port_vcs(router) + 1);
    if (topology.link().duplex == Duplex::half) {
        // The FIFOs at both ends may be full, and the link may turn after each flit.
        transit += Cycle{2} * port_vcs(router) * router.buffer_flits *
                   (1 + topology.link().turnaround_cycles);
    }
    return transit + credit_registers(router) + (router.trees > 0 ? router.reduce_cycles : 0);
}

}  // namespace cubenoc
