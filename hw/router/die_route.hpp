// Keeps adaptive routing off the links that have queues. A router cannot see whether such a link's
// queues are empty, so a head could wait behind another packet there, away from its escape VC.
#pragma once

#include "hw/router/route_computer.hpp"

namespace cubenoc {

/// `escape` is from `escape_vcs`.
inline Candidates die_route(Candidates route, VcMask escape, PortMask queued_ports) {
    route.adaptive_ports &= ~queued_ports;
    route.vcs = (route.ports & ~queued_ports) == 0 ? escape : route.vcs;
    return route;
}

}  // namespace cubenoc
