// Routing functions: which ports, and which class of VCs, a head may ask for at a router.
#pragma once

#include <cubenoc/flit.hpp>
#include <cubenoc/topology.hpp>

#include <functional>
#include <memory>

namespace cubenoc {

/// The answer for one head at one router.
struct Route {
    /// The router takes the one with most free VCs of `vc_class`. No ports: eject here.
    PortMask ports = 0;
    /// Ports whose adaptive VCs the head prefers; `ports` is then its escape.
    PortMask adaptive_ports = 0;
    /// These two replace the header's fields when the head leaves.
    std::uint8_t vc_class = 0;
    std::uint8_t phase = 0;
};

/// What a routing function needs from the VCs and from the source.
struct RoutingNeeds {
    unsigned classes = 1;
    /// Each class is then a single escape VC, and the VCs above them are adaptive.
    bool adaptive = false;
    /// The source draws Header::ties.
    bool random_ties = false;
    /// The source draws Header::intermediate.
    bool intermediate = false;
};

/// The fewest VCs for each virtual network with which the classes stay apart.
constexpr unsigned vcs_needed(const RoutingNeeds& needs) {
    return needs.classes + (needs.adaptive ? 1 : 0);
}

/// The VCs of a class, out of the `vcs` of one virtual network. Classes divide the VCs as evenly as
/// they can. With too few VCs, as in a forced run, they overlap.
VcMask class_vcs(const RoutingNeeds& needs, unsigned vcs, unsigned vc_class);
VcMask adaptive_vcs(const RoutingNeeds& needs, unsigned vcs);

/// A pure function of the router, the input port and the header, as combinational logic would be.
/// Routers ask it at the destination too, and about a source-routed packet only there.
class Routing {
public:
    virtual ~Routing() = default;
    virtual RoutingNeeds needs() const = 0;
    virtual Route route(PortId input, const Header& header) const = 0;
};

/// `both` is `parity`, but a head may take either link of a dimension of radix 2.
enum class Ties : std::uint8_t { parity, random, both };

/// Which way round a torus packets go.
enum class Direction : std::uint8_t { shortest, plus, minus };

struct RoutingOptions {
    /// `router.vcs`: a generated table uses no more classes than this, where it can.
    unsigned vcs = 4;
    /// `router.ties`. A builder calls it only where ties occur.
    std::function<Ties()> ties = [] { return Ties::parity; };
    /// `router.direction`. A builder calls it only on a torus.
    std::function<Direction()> direction = [] { return Direction::shortest; };
    /// `router.dimension_order`: each dimension once, or nothing for the rising order.
    std::function<std::vector<unsigned>()> dimension_order = [] { return std::vector<unsigned>(); };
};

/// Register one with `Registration<RoutingBuilder>` to add a value of `router.routing`.
struct RoutingBuilder {
    /// Throws InvalidInput for a topology that it cannot route. The topology outlives the result.
    std::function<std::unique_ptr<Routing>(const Topology&, const RoutingOptions&)> build;
};

class TreeTable;

/// Everything that fixes the hardware.
struct Design {
    std::shared_ptr<const Topology> topology;
    std::shared_ptr<const Routing> routing;
    RouterParameters router;
    /// The interfaces cut messages into packets of at most this size.
    unsigned packet_flits = 8;
    /// The routing function of each virtual network that has its own; null where `routing` serves.
    std::array<std::shared_ptr<const Routing>, kMaxVnets> vnet_routing{};
    /// What `add_trees` has put into the routers' slots; null for nothing. Not an installed class.
    std::shared_ptr<const TreeTable> trees;
    /// The width of the header's opaque field `sideband`. The model keeps that field behind the
    /// payload, in words of 32 bits, and fills it with further bytes of the message.
    unsigned sideband_bits = 0;
};

inline const std::shared_ptr<const Routing>& routing_of(const Design& design, unsigned vnet) {
    return design.vnet_routing.at(vnet) ? design.vnet_routing.at(vnet) : design.routing;
}

/// A design with the registered routing function `routing`.
Design make_design(Topology topology, const std::string& routing = "dor",
                   RouterParameters router = {}, Ties ties = Ties::parity);

/// Cycles from a lone message's creation to its tail's arrival, with buffers that cover the credit
/// loop and links and ports of full rate. `link_cycles` is the sum of the latencies of its `links`.
constexpr Cycle lone_latency(unsigned stages, unsigned links, Cycle link_cycles, Cycle flits) {
    return 3 + Cycle{stages} * (links + 1) + link_cycles + (flits - 1);
}

/// The same between two cores that share a port.
constexpr Cycle bypass_latency(Cycle flits) { return 2 + flits; }

}  // namespace cubenoc
