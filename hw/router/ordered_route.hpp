// Narrows the route of a head on an ordered virtual network to one port and one VC.
#pragma once

#include "hw/flit/pair_hash.hpp"
#include "hw/router/route_computer.hpp"

namespace cubenoc {

/// No packet of that virtual network adapts, so its adaptive VCs can serve the escape route: of C
/// classes, class c also has VCs c + C, c + 2C and so on.
inline Candidates ordered_route(const Design& design, const Header& head, const Candidates& route) {
    VcMask vcs = route.vcs;
    if (route.adaptive_ports != 0) {
        const unsigned classes = design.routing->needs().classes;
        for (unsigned shift = classes; shift < design.router.vcs; shift += classes) {
            vcs |= route.vcs << shift & route.adaptive_vcs;
        }
    }
    const PairHash hash(cube_of(*design.topology), head);
    return {.ports = bit<PortMask>(hash.port(route.ports)),
            .vcs = bit<VcMask>(hash.vc(vcs)),
            .update = route.update};
}

}  // namespace cubenoc
