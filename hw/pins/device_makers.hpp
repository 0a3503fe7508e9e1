// How to put devices with pins into every place of a network, as co-simulation does.
#pragma once

#include <cubenoc/fabric.hpp>

#include "hw/node/sites.hpp"
#include "hw/pins/device.hpp"

namespace cubenoc {

using Interfaces = std::vector<std::unique_ptr<InterfaceDevice>>;

/// Only a router may share state with other devices.
struct DeviceMakers {
    std::function<std::unique_ptr<Device>(RouterId)> router;
    std::function<std::unique_ptr<Device>(PortId end_a)> link;
    /// For one port of a router: its interface, and then the bypasses of a node that shares it.
    std::function<Interfaces(std::span<const InterfaceSite>, const SharedCycle&)> interfaces;
};

/// The model's interfaces for those sites. A bypass has its router side wired to itself.
Interfaces model_interfaces(std::span<const InterfaceSite> sites);

/// Replaces the datapath of an empty fabric by a network of those devices.
void wire_from_devices(Fabric& fabric, const DeviceMakers& make);

}  // namespace cubenoc
