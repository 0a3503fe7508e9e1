// Route computation: the output ports and VCs that a head may ask for, from its source route, the
// routing function, or its destination endpoint.
#pragma once

#include <cubenoc/routing.hpp>

#include <vector>

#include "hw/base/bits.hpp"
#include "hw/routing/dor.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {

/// One virtual network's routing function, and how that divides the virtual network's VCs.
struct VcClasses {
    VcClasses(const Design& design, unsigned vnet);

    const Routing* routing;
    /// The same, if it is of this type.
    const DimensionOrder* dimension_order;
    /// By class of the routing function.
    std::vector<VcMask> routed;
    /// By class of a source route's hop.
    std::vector<VcMask> source_routed;
    /// By the class in which a packet arrives: its VCs on the way to its core.
    std::vector<VcMask> ejecting;
    VcMask adaptive;
};

/// By virtual network.
std::vector<VcClasses> vc_classes(const Design& design);

/// What changes in a head that leaves the router.
struct HeaderUpdate {
    std::uint8_t vc_class = 0;
    std::uint8_t phase = 0;

    /// It drops the first hop of a source route, or else writes the two fields.
    void apply(Header& head) const;
};

struct Candidates {
    PortMask ports = 0;
    /// The head prefers the `adaptive_vcs` of these ports; `ports` and `vcs` are then its escape.
    PortMask adaptive_ports = 0;
    VcMask vcs = 0;
    VcMask adaptive_vcs = 0;
    HeaderUpdate update;
};

/// Where no packet adapts, the adaptive VCs can serve the escape route: of C classes, class c then
/// also has VCs c + C, c + 2C and so on. `vcs` is the number of VCs of a virtual network.
inline VcMask escape_vcs(const Candidates& route, unsigned classes, unsigned vcs) {
    VcMask mask = route.vcs;
    for (unsigned shift = classes; route.adaptive_ports != 0 && shift < vcs; shift += classes) {
        mask |= route.vcs << shift & route.adaptive_vcs;
    }
    return mask;
}

class RouteComputer {
public:
    /// The design and the classes outlive it.
    RouteComputer(const Design& design, std::span<const VcClasses> classes, RouterId router);

    RouterId router() const { return router_; }
    /// Throws ProtocolError, naming the cycle, if the routing function's answer is illegal.
    Candidates compute(unsigned in_port, const Header& head, Cycle now) const;
    /// The number of routers in a row, from this one on, that are known to give the head the
    /// candidates that this one does.
    unsigned straight_routers(const Header& head) const {
        const DimensionOrder* const routing = classes_[head.vnet].dimension_order;
        return routing != nullptr && head.route.empty() && narrowed_ == 0
                   ? routing->straight_routers(router_, head)
                   : 1;
    }

private:
    Candidates all_candidates(unsigned in_port, const Header& head, Cycle now) const;
    Candidates narrowed_candidates(unsigned in_port, const Header& head, Cycle now) const;
    Candidates follow_source_route(const Header& head) const;
    Candidates eject(const Header& head) const;
    [[noreturn]] void reject(const Header& head, PortMask ports, PortMask adaptive_ports,
                             unsigned vc_class, Cycle now) const;

    const Design* design_;
    /// By virtual network.
    const VcClasses* classes_;
    PortMask linked_ports_ = 0;
    RouterId router_;
    /// The endpoints' ports follow these.
    std::uint8_t link_ports_;
    /// A Header::core from this number on names a memory.
    std::uint8_t cores_;
    /// A bit for each ordered virtual network.
    std::uint8_t ordered_;
    /// The same for those, and for the ones that could adapt onto a link that has queues.
    std::uint8_t narrowed_;
};

inline void HeaderUpdate::apply(Header& head) const {
    if (head.route.empty()) {
        head.vc_class = vc_class;
        head.phase = phase;
    } else {
        head.route = head.route.subspan(1);
    }
}

inline Candidates RouteComputer::compute(unsigned in_port, const Header& head, Cycle now) const {
    if (narrowed_ != 0 && (narrowed_ >> head.vnet & 1U) != 0) [[unlikely]] {
        return narrowed_candidates(in_port, head, now);
    }
    return all_candidates(in_port, head, now);
}

inline Candidates RouteComputer::all_candidates(unsigned in_port, const Header& head,
                                                Cycle now) const {
    if (!head.route.empty()) {
        return follow_source_route(head);
    }
    const VcClasses& classes = classes_[head.vnet];
    const Route route = classes.dimension_order != nullptr
                            ? classes.dimension_order->route({router_, in_port}, head)
                            : classes.routing->route({router_, in_port}, head);
    if (route.ports == 0 && head.destination == router_) {
        return eject(head);
    }
    if (route.ports == 0 || ((route.ports | route.adaptive_ports) & ~linked_ports_) != 0 ||
        route.vc_class >= classes.routed.size()) {
        reject(head, route.ports, route.adaptive_ports, route.vc_class, now);
    }
    return {.ports = route.ports,
            .adaptive_ports = route.adaptive_ports,
            .vcs = classes.routed[route.vc_class],
            .adaptive_vcs = classes.adaptive,
            .update = {route.vc_class, route.phase}};
}

inline Candidates RouteComputer::eject(const Header& head) const {
    const NodeParameters& node = design_->topology->node();
    const PortMask ports = head.eject != 0
                               ? bit<PortMask>(head.eject - 1U)
                               : low_bits<PortMask>(head.core < cores_ ? node.ports : 1);
    return {.ports = ports << (link_ports_ + first_port_offset(node, cores_, head.core)),
            .vcs = classes_[head.vnet].ejecting[head.vc_class],
            .update = {head.vc_class, head.phase}};
}

}  // namespace cubenoc
