// Holds a router with credits to the contract's rules for any router, from what is on its pins
// alone.
#pragma once

#include "hw/pins/device.hpp"
#include "rtl/checks/network_watch.hpp"

namespace cubenoc {

/// The cycles that a credit may lag behind the flit whose slot it frees, beyond one for each slot
/// of its port.
inline constexpr Cycle kCreditGraceCycles = 64;

/// The same router; its `clock` throws ProtocolError with the cycle, the port and the rule.
std::unique_ptr<Device> with_protocol_checker(std::unique_ptr<Device> device,
                                              std::shared_ptr<NetworkWatch> watch,
                                              InstancePorts router);

}  // namespace cubenoc
