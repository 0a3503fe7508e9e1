// The hardware's parameters and their limits. Each field mirrors the configuration key of its name.
#pragma once

#include <cubenoc/types.hpp>

#include <array>
#include <optional>

namespace cubenoc {

inline constexpr std::uint32_t kMaxRouters = 1U << 18U;
/// Of cores and memories together.
inline constexpr std::uint32_t kMaxCores = 1U << 20U;
inline constexpr unsigned kMaxDimensions = 16;
/// Of one router: the ports of links, cores and memories together.
inline constexpr unsigned kMaxPorts = 64;
/// Of one port, over all virtual networks and tree slots.
inline constexpr unsigned kMaxVcs = 32;
inline constexpr unsigned kMaxVnets = 4;
inline constexpr unsigned kMaxBufferFlits = 1024;
/// Of all routers together.
inline constexpr std::uint64_t kMaxNetworkBufferFlits = 1U << 28U;
inline constexpr unsigned kMaxLatencyCycles = 4096;
/// Of a link between dies, and of a core's port.
inline constexpr unsigned kMaxCyclesPerFlit = 1024;
inline constexpr unsigned kMaxFlitBytes = 512;
inline constexpr unsigned kMaxPacketFlits = 65535;
inline constexpr unsigned kMaxRouteHops = 255;
inline constexpr unsigned kMaxReduceCycles = 64;
inline constexpr unsigned kMaxStages = 6;
inline constexpr unsigned kMaxCreditCycles = 64;

struct NodeParameters {
    unsigned cores = 1;
    /// Injection ports, and as many ejection ports, of each core.
    unsigned ports = 1;
    /// All cores of a node use one port.
    bool shared = false;
    /// What each port can send, and receive, to three decimals. 0 is a flit in every cycle.
    double bytes_per_cycle = 0;
};

enum class Duplex : std::uint8_t { full, half };

struct LinkParameters {
    /// For every link that has no latency of its own in the graph.
    unsigned latency_cycles = 1;
    unsigned lanes = 1;
    /// A multiple of 4.
    unsigned flit_bytes = 16;
    Duplex duplex = Duplex::full;
    unsigned turnaround_cycles = 0;
    /// Flits that a half-duplex link admits from one side while the other waits.
    unsigned burst_flits = 8;
    /// 0 for a link within a die. A link between dies takes this long for each flit, and is always
    /// full duplex.
    unsigned cycles_per_flit = 0;
    /// For one link: the latency from end B to end A, or 0 if that is `latency_cycles` too. A
    /// credit takes as long as its flit did.
    unsigned back_latency_cycles = 0;
};

enum class ArbiterKind : std::uint8_t { round_robin, matrix };
enum class AllocatorKind : std::uint8_t { separable, islip, wavefront };
/// When a VC can take its next packet: once the tail has been sent, or once its credit is back.
enum class VcReuse : std::uint8_t { tail_sent, tail_credit };

/// The keys `vnet.N.*`, which make a virtual network a class of traffic.
struct VnetParameters {
    /// From 0 to 255. Wherever flits of two virtual networks compete, the higher priority wins.
    unsigned priority = 0;
    /// Packets from one endpoint to another arrive in the order in which they were injected.
    bool ordered = false;
    /// An interface hands its cores one packet from head to tail before it begins another. No key
    /// sets it; the AXI bridges need it.
    bool whole_packets = false;
};

struct RouterParameters {
    /// Of one port, for each virtual network.
    unsigned vcs = 4;
    unsigned vnets = 1;
    unsigned buffer_flits = 8;
    unsigned stages = 3;
    ArbiterKind arbiter = ArbiterKind::round_robin;
    /// The longest source route, in links; 0 builds no source routing.
    unsigned route_hops = 0;
    /// The classes into which source routes divide the VCs.
    unsigned route_classes = 1;
    /// Only the first `vnets` count.
    std::array<VnetParameters, kMaxVnets> vnet{};
    /// The slots for trees, and the stages of each slot's adder.
    unsigned trees = 0;
    unsigned reduce_cycles = 1;
    /// Those of the `stages` that compute a head's route. Unset, it is 1 from 4 stages on, else 0.
    std::optional<unsigned> route_cycles;
    /// From a credit on the router's pins until it can be spent.
    unsigned credit_cycles = 1;
    VcReuse vc_reuse = VcReuse::tail_sent;
    AllocatorKind vc_allocator = AllocatorKind::separable;
    AllocatorKind switch_allocator = AllocatorKind::separable;
    /// If not, route computation and switch traversal each begin new work only when they are idle.
    bool pipelined = true;
};

/// Each throws InvalidInput, naming the key, for a value outside its limits.
void validate(const NodeParameters& node);
void validate(const LinkParameters& link);
void validate(const RouterParameters& router);

}  // namespace cubenoc
