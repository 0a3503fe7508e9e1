// Narrows the route of a head on an ordered virtual network to one port and one VC.
#pragma once

#include "hw/flit/pair_hash.hpp"
#include "hw/router/route_computer.hpp"

namespace cubenoc {

/// `escape` is from `escape_vcs`.
inline Candidates ordered_route(const Design& design, const Header& head, const Candidates& route,
                                VcMask escape) {
    const PairHash hash(cube_of(*design.topology), head);
    return {.ports = bit<PortMask>(hash.port(route.ports)),
            .vcs = bit<VcMask>(hash.vc(escape)),
            .update = route.update};
}

}  // namespace cubenoc
