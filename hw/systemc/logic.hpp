// What stands behind the pins of each SystemC part.
#pragma once

#include <cubenoc/parts.hpp>

#include "hw/pins/device.hpp"

namespace cubenoc {

class Part::Logic : public Device {
public:
    virtual unsigned ports() const = 0;
    /// Only parts with cores take messages.
    virtual void send(const Message& /*message*/) {}
};

/// It is given a design that outlives the device, and a router that the design has.
using RouterMaker = std::function<std::unique_ptr<Device>(const Design&, RouterId)>;

std::unique_ptr<Part::Logic> router_logic(const Design& design, RouterId router,
                                          const RouterMaker& make = model_router);
std::unique_ptr<Part::Logic> link_logic(const LinkParameters& link);
/// `hooks` is first read at a clock edge.
std::unique_ptr<Part::Logic> interface_logic(const Design& design, CoreId core, unsigned port,
                                             const CoreHooks* hooks);
std::unique_ptr<Part::Logic> node_logic(const Design& design, RouterId router,
                                        const CoreHooks* hooks);

}  // namespace cubenoc
