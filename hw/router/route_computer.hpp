// Route computation: the output ports and VCs that a head may ask for, from its source route, the
// routing function, or its destination endpoint.
#pragma once

#include <cubenoc/routing.hpp>

#include <vector>

namespace cubenoc {

/// How a design divides the VCs of virtual network 0.
struct VcClasses {
    explicit VcClasses(const Design& design);

    /// By class of the routing function.
    std::vector<VcMask> routed;
    /// By class of a source route's hop.
    std::vector<VcMask> source_routed;
    VcMask adaptive;
};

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

class RouteComputer {
public:
    /// The design and the classes outlive it.
    RouteComputer(const Design& design, const VcClasses& classes, RouterId router);

    RouterId router() const { return router_; }
    /// Throws ProtocolError, naming the cycle, if the routing function's answer is illegal.
    Candidates compute(unsigned in_port, const Header& head, Cycle now) const;

private:
    Candidates all_candidates(unsigned in_port, const Header& head, Cycle now) const;
    Candidates one_candidate(unsigned in_port, const Header& head, Cycle now) const;
    Candidates follow_source_route(const Header& head) const;
    Candidates eject(const Header& head) const;
    [[noreturn]] void reject(const Header& head, const Route& route, Cycle now) const;

    const Design* design_;
    const VcClasses* classes_;
    PortMask linked_ports_ = 0;
    RouterId router_;
    /// The endpoints' ports follow these.
    std::uint8_t link_ports_;
    /// A Header::core from this number on names a memory.
    std::uint8_t cores_;
    /// A bit for each ordered virtual network.
    std::uint8_t ordered_;
};

}  // namespace cubenoc
