// Which ports carry something is as good as random. A loop over the set bits of a mask has one
// branch that the processor cannot predict, where a test of each port has one for each port.
#pragma once

#include <cubenoc/routing.hpp>

#include <span>

#include "hw/base/bits.hpp"

namespace cubenoc {

struct ValidPorts {
    PortMask flits = 0;
    PortMask credits = 0;
};

inline ValidPorts valid_ports(std::span<const PortPins> ports) {
    ValidPorts valid;
    for (unsigned port = 0; port < ports.size(); ++port) {
        valid.flits |= static_cast<PortMask>(ports[port].flit.valid) << port;
        valid.credits |= static_cast<PortMask>(ports[port].credit.valid) << port;
    }
    return valid;
}

}  // namespace cubenoc
