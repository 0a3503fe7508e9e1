// Route computation: the output ports and VCs that a head may ask for, from its source route, the
// routing function, or its destination endpoint.
#pragma once

#include <cubenoc/routing.hpp>

#include <vector>

namespace cubenoc {

/// One virtual network's routing function, and how that divides the virtual network's VCs.
struct VcClasses {
    VcClasses(const Design& design, unsigned vnet);

    const Routing* routing;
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

private:
    Candidates all_candidates(unsigned in_port, const Header& head, Cycle now) const;
    Candidates narrowed_candidates(unsigned in_port, const Header& head, Cycle now) const;
    Candidates follow_source_route(const Header& head) const;
    Candidates eject(const Header& head) const;
    [[noreturn]] void reject(const Header& head, const Route& route, Cycle now) const;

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

}  // namespace cubenoc
