// The model's link between dies, at its pins.
#pragma once

#include "hw/pins/device.hpp"

namespace cubenoc {

/// For a link that `has_queues`. It throws ProtocolError for inputs that break the contract.
std::unique_ptr<Device> model_die_link(const LinkParameters& link, const RouterParameters& router);

}  // namespace cubenoc
