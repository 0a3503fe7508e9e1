// The keys that describe the hardware.
#include <cubenoc/registry.hpp>
#include <cubenoc/routing.hpp>

#include "hw/router/arbiter_policy.hpp"
#include "testbench/config/key.hpp"

namespace cubenoc {
namespace {

// clang-format off
const Keys kDesignKeys{
    {.name = "clock.period_ns", .type = KeyType::kReal, .fallback = "1", .low = 0.001, .high = 1e6,
     .unit = "ns", .help = "For times in ns, GB/s, waveforms and TLM. Cycles do not depend on it."},

    {.name = "topology.kind", .type = KeyType::kChoice, .fallback = "torus", .words = {"file"},
     .registered = &Registry<TopologyBuilder>::names,
     .help = "The network's graph. Setting topology.file makes it file.",
     .implied_by = {{"topology.file", {"file"}}}},
    {.name = "topology.k", .type = KeyType::kShape, .fallback = "4", .low = 1, .high = kMaxRouters,
     .help = "Radix of a torus, mesh or flattened butterfly, or one for each dimension: 8x4. "
             "topologies.md says what it counts in the other kinds.",
     .applies = "to topologies with a radix, which a hypercube and a graph file lack"},
    {.name = "topology.n", .fallback = "2", .low = 1, .high = kMaxDimensions,
     .help = "Dimensions; a listed topology.k sets it. BCube and n-tree: levels, for k^n hosts.",
     .applies = "to a torus, mesh, hypercube, flattened butterfly, BCube or n-tree"},
    {.name = "topology.strides", .list = true, .fallback = "[1,3]", .low = 1, .high = kMaxRouters,
     .help = "K-ring: router u links to u + stride and u - stride. A stride of k/2 is one link.",
     .applies = "with topology.kind=kring"},
    {.name = "topology.file", .type = KeyType::kPath,
     .help = "Any graph, as a CSV list of links or as BookSim's anynet listing.",
     .applies = "with topology.kind=file"},
    {.name = "topology.columns", .fallback = "auto", .low = 1, .high = kMaxRouters, .words = {"auto"},
     .help = "The routers lie on the chip in rows of so many. auto: the radix of dimension 0.",
     .applies = "to other topologies than a torus, mesh or hypercube, and with traffic.numbering=tiles"},

    {.name = "topology.folded", .type = KeyType::kBoolean, .fallback = "false",
     .help = "Lay each ring out as 0, k-1, 1, k-2 and so on. Wires then span at most two tiles, "
             "and the wrap links are like the others.",
     .applies = "to a torus"},
    {.name = "topology.dies", .type = KeyType::kShape, .fallback = "1", .low = 1,
     .high = kMaxRouters,
     .help = "Cuts a torus, mesh or hypercube into equal dies: 2x2. One number cuts dimension 0."},
    {.name = "topology.disabled_nodes", .list = true, .high = kMaxRouters - 1,
     .help = "Routers whose cores are off. They still forward."},
    {.name = "topology.disabled_routers", .list = true, .high = kMaxRouters - 1,
     .help = "Routers that are gone, with their cores and links. The others keep their numbers."},
    {.name = "topology.disabled_links", .type = KeyType::kPair, .list = true,
     .high = kMaxRouters - 1,
     .help = "Pairs of routers whose links are gone: [[1,2],[5,9]]."},
    {.name = "topology.random_disabled_routers", .fallback = "0", .high = kMaxRouters - 1,
     .help = "So many more routers are gone. They are drawn from seed, and leave the network "
             "connected."},
    {.name = "topology.random_disabled_links", .fallback = "0", .high = kMaxRouters * kMaxPorts,
     .help = "The same for links."},

    {.name = "node.cores", .fallback = "1", .low = 1, .high = kMaxPorts,
     .help = "Cores on a router; on a fat tree or in a graph file, on each of its hosts."},
    {.name = "node.ports", .fallback = "1", .low = 1, .high = kMaxPorts,
     .help = "Injection ports, and as many ejection ports, of each core."},
    {.name = "node.shared", .type = KeyType::kBoolean, .fallback = "false",
     .help = "All cores of a router use one port. Messages between them go beside it."},
    {.name = "node.bytes_per_cycle", .type = KeyType::kReal, .fallback = "0", .high = kMaxFlitBytes,
     .unit = "bytes/cycle",
     .help = "The rate at which each port of a core can send, and receive. 0 is a flit a cycle, "
             "which is also the most."},

    {.name = "link.latency_cycles", .fallback = "1", .low = 1, .high = kMaxLatencyCycles,
     .unit = "cycles", .help = "Register stages of a link that has no latency of its own."},
    {.name = "link.wrap_latency_cycles", .fallback = "auto", .low = 1, .high = kMaxLatencyCycles,
     .unit = "cycles", .words = {"auto"},
     .help = "The same for the wrap links of a torus. auto: link.latency_cycles.",
     .applies = "to a torus that is not folded"},
    {.name = "link.global_latency_cycles", .fallback = "auto", .low = 1, .high = kMaxLatencyCycles,
     .unit = "cycles", .words = {"auto"},
     .help = "The same for the links between the groups of a dragonfly. auto: link.latency_cycles.",
     .applies = "to a dragonfly"},
    {.name = "link.latency_by_length", .type = KeyType::kBoolean, .fallback = "false",
     .help = "A link takes link.latency_cycles for each row and each column between its routers.",
     .applies = "to other topologies than a torus, mesh or hypercube"},
    {.name = "link.lanes", .fallback = "1", .low = 1, .high = kMaxPorts,
     .help = "Parallel links in each edge."},
    {.name = "link.flit_bytes", .fallback = "16", .low = 4, .high = kMaxFlitBytes, .unit = "bytes",
     .help = "Payload of a flit; a multiple of 4."},
    {.name = "link.duplex", .type = KeyType::kChoice, .fallback = "full", .words = {"full", "half"},
     .help = "A half-duplex link admits one flit a cycle, from either end."},
    {.name = "link.turnaround_cycles", .fallback = "0", .low = 0, .high = kMaxLatencyCycles,
     .unit = "cycles", .help = "Lost each time that a half-duplex link reverses.",
     .applies = "with link.duplex=half"},
    {.name = "link.burst_flits", .fallback = "8", .low = 1, .high = kMaxBufferFlits, .unit = "flits",
     .help = "What a half-duplex link admits from one end while the other waits.",
     .applies = "with link.duplex=half"},

    {.name = "die_link.latency_cycles", .fallback = "auto", .low = 1, .high = kMaxLatencyCycles,
     .unit = "cycles", .words = {"auto"},
     .help = "The latency of a link between dies. auto: link.latency_cycles.",
     .applies = "where topology.dies makes several dies"},
    {.name = "die_link.cycles_per_flit", .fallback = "1", .low = 1, .high = kMaxCyclesPerFlit,
     .unit = "cycles", .help = "The time that a link between dies takes to send each flit.",
     .applies = "where topology.dies makes several dies"},

    {.name = "router.vcs", .fallback = "4", .low = 1, .high = kMaxVcs,
     .help = "Virtual channels of a port, for each virtual network."},
    {.name = "router.vnets", .fallback = "1", .low = 1, .high = kMaxVnets,
     .help = "Virtual networks. Unless it is set, it rises to what node.interface needs, and to what "
             "the workloads and [vnet.N] name."},
    {.name = "router.buffer_flits", .fallback = "8", .low = 1, .high = kMaxBufferFlits,
     .unit = "flits", .help = "Depth of a virtual channel."},
    {.name = "router.stages", .fallback = "3", .low = 1, .high = kMaxStages,
     .help = "Cycles that a head spends in a router."},
    {.name = "router.route_cycles", .high = kMaxStages - 1, .unit = "cycles",
     .help = "So many of the stages compute a head's route. If it is not set, one does from 4 "
             "stages on, and else none."},
    {.name = "router.pipelined", .type = KeyType::kBoolean, .fallback = "true",
     .help = "false: route computation and switch traversal each work on one batch at a time.",
     .applies = "where route computation or switch traversal takes several cycles"},
    {.name = "router.credit_cycles", .fallback = "1", .high = kMaxCreditCycles, .unit = "cycles",
     .help = "From a credit's arrival at a router until the router can spend it."},
    {.name = "router.vc_reuse", .type = KeyType::kChoice, .fallback = "tail_sent",
     .words = {"tail_sent", "tail_credit"},
     .help = "An output VC can take its next packet once the tail has been sent, or only once the "
             "tail's credit is back."},
    {.name = "router.vc_allocator", .type = KeyType::kChoice, .fallback = "separable",
     .words = {"separable", "islip", "wavefront"}, .help = "How heads get their output VCs."},
    {.name = "router.switch_allocator", .type = KeyType::kChoice, .fallback = "separable",
     .words = {"separable", "islip", "wavefront"},
     .help = "How input ports are matched to output ports in each cycle."},
    {.name = "router.trees", .fallback = "0", .high = kMaxVcs - 1,
     .help = "Slots for trees, on which the routers multicast and reduce."},
    {.name = "router.reduce_cycles", .fallback = "1", .low = 1, .high = kMaxReduceCycles,
     .unit = "cycles", .help = "Pipeline stages of the adder in each slot.",
     .applies = "with router.trees above 0"},
    {.name = "router.arbiter", .type = KeyType::kChoice, .fallback = "round_robin",
     .registered = &Registry<ArbiterPolicy>::names,
     .help = "A matrix arbiter favours the requester that won longest ago."},
    {.name = "router.routing", .type = KeyType::kChoice, .fallback = "auto", .words = {"auto"},
     .registered = &Registry<RoutingBuilder>::names,
     .help = "auto: dor on a torus, mesh or hypercube; table elsewhere, round disabled "
             "routers and links, and with router.table.",
     .implied_by = {{"router.table", {"table"}}}},
    {.name = "router.direction", .type = KeyType::kChoice, .fallback = "shortest",
     .words = {"shortest", "plus", "minus"},
     .help = "Which way packets go round a torus. plus and minus make it a one-way torus.",
     .applies = "to dor, duato and valiant on a torus, and to the routes round its holes"},
    {.name = "router.dimension_order", .list = true, .high = kMaxDimensions - 1,
     .numerals = {"x", "y", "z"},
     .help = "The order in which a packet corrects its coordinates; rising if it is not set. "
             "[1,0] goes along y first.",
     .applies = "to the routing functions of a torus, mesh or hypercube, and to the routes round "
                "its holes"},
    {.name = "router.ties", .type = KeyType::kChoice, .fallback = "parity",
     .words = {"parity", "random", "both"},
     .help = "The way half round a torus. parity: + from an even coordinate and - from an odd one. "
             "random: drawn at the source. both: as parity, but the two links of a dimension of "
             "radix 2 serve as lanes.",
     .applies = "to dor, duato and valiant on a two-way torus with an even radix"},
    {.name = "router.table", .type = KeyType::kPath,
     .help = "A routing table as CSV, in place of the generated one.",
     .applies = "with router.routing=table"},

    {.name = "vnet.N.priority", .fallback = "0", .high = 255,
     .help = "Wherever flits of two virtual networks compete, the higher priority wins.",
     .applies = "to a virtual network below router.vnets"},
    {.name = "vnet.N.ordered", .type = KeyType::kBoolean, .fallback = "false",
     .help = "Packets between two cores keep one path, lane, port and VC, and so their order.",
     .applies = "to a virtual network below router.vnets"},

    {.name = "vnet.N.routing", .type = KeyType::kChoice, .words = {"auto"},
     .registered = &Registry<RoutingBuilder>::names,
     .help = "This virtual network's own router.routing.",
     .applies = "to a virtual network below router.vnets"},
    {.name = "vnet.N.direction", .type = KeyType::kChoice, .words = {"shortest", "plus", "minus"},
     .help = "This virtual network's own router.direction.",
     .applies = "to a virtual network below router.vnets, where router.direction would apply"},
    {.name = "vnet.N.dimension_order", .list = true, .high = kMaxDimensions - 1,
     .numerals = {"x", "y", "z"},
     .help = "This virtual network's own router.dimension_order.",
     .applies = "to a virtual network below router.vnets, where router.dimension_order would "
                "apply"},

    {.name = "traffic.packet_flits", .fallback = "8", .low = 1, .high = kMaxPacketFlits,
     .unit = "flits", 
     .help = "The largest packet. Longer messages are cut up. The value in [traffic] is also the "
             "default of named workloads."},
    {.name = "run.force", .type = KeyType::kBoolean, .fallback = "false",
     .help = "Run although the deadlock check fails.",
     .applies = "where the deadlock check fails"},
};
// clang-format on

}  // namespace
}  // namespace cubenoc
