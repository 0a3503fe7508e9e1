// Verilated instances behind the interfaces that the model's devices have.
#pragma once

#include "hw/pins/device.hpp"
#include "rtl/cosim/bundles.hpp"

namespace cubenoc {

/// A router or a link. It throws ProtocolError if an output is valid after the reset, or follows
/// an input within a cycle.
std::unique_ptr<Device> rtl_device(std::shared_ptr<Instance> instance, unsigned ports,
                                   const FlitShape& shape);

/// Of a module that holds `interfaces` interfaces: cubenoc_network_interface, or cubenoc_fat_node.
std::vector<PinDeclaration> interface_pins(const InterfaceParameters& parameters,
                                           unsigned interfaces, const FlitShape& shape);

/// The interfaces in such an instance. The first has the router's port, and its `clock` and
/// `reset` act on all. The others are bypasses, whose router side cannot be seen.
std::vector<std::unique_ptr<InterfaceDevice>> rtl_interfaces(std::shared_ptr<Instance> instance,
                                                             const InterfaceParameters& parameters,
                                                             unsigned interfaces,
                                                             const FlitShape& shape,
                                                             SharedCycle now);

}  // namespace cubenoc
