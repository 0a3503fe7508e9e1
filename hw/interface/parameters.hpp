// The parameters and the delays of a network interface.
#pragma once

#include <cubenoc/topology.hpp>

#include "hw/design/port_vcs.hpp"
#include "hw/design/rates.hpp"
#include "hw/design/tree_table.hpp"
#include "hw/design/vnet_classes.hpp"

namespace cubenoc {

struct InterfaceParameters {
    unsigned cores = 1;
    unsigned vcs = 4;
    unsigned vnets = 1;
    unsigned buffer_flits = 8;
    unsigned packet_flits = 8;
    /// With the sideband.
    unsigned flit_bytes = 16;
    VnetClasses classes;
    /// The network's, if it has one. An ordered virtual network hashes the routers' addresses.
    const Cube* cube = nullptr;
    /// Of injection, and of ejection.
    Rate rate;
    unsigned trees = 0;
    /// Its router's, if several cores share the port. They are the design's.
    std::span<const TreeStrap> shared_straps;
    VcReuse vc_reuse = VcReuse::tail_sent;
};

/// The cores among which an interface forks and joins in a slot. None if it serves only one core.
inline PortMask shared_cores(std::span<const TreeStrap> straps, unsigned slot) {
    return slot < straps.size() ? straps[slot].shared_cores : 0;
}

/// The depth of the one VC of each virtual network in a bypass.
inline constexpr unsigned kBypassBufferFlits = 8;

/// From injecting a flit until it is on the pins.
inline constexpr unsigned kInjectionCycles = 1;
/// From a flit on the pins until it is in the ejection buffer.
inline constexpr unsigned kEjectionCycles = 2;
/// From a flit's arrival until its credit is on the pins.
inline constexpr unsigned kEjectionCreditCycles = 2;

}  // namespace cubenoc
