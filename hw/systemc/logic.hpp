// What stands behind the pins of each SystemC part.
#pragma once

#include <cubenoc/parts.hpp>

#include "hw/pins/device.hpp"

namespace cubenoc {

class Part::Logic {
public:
    virtual ~Logic() = default;

    virtual unsigned ports() const = 0;
    /// Called once, while the part is constructed. Modules that are made here become its children.
    virtual void elaborate(Part& part) = 0;
    /// Whether the process is sensitive to the clock. If not, it runs when the simulation starts,
    /// and then for the triggers that it asks for, so that an edge costs nothing while it sleeps.
    virtual bool follows_every_edge() const { return true; }
    /// The part's process.
    virtual void run() = 0;
    /// Throws InvalidInput, unless the part has cores of its own.
    virtual void send(const Message& message);
};

/// It is given a design that outlives the device, and a router that the design has.
using RouterMaker = std::function<std::unique_ptr<Device>(const Design&, RouterId)>;

/// With `make`, that device takes the place of the model's router.
std::unique_ptr<Part::Logic> router_logic(const Design& design, RouterId router,
                                          const RouterMaker& make = {});

}  // namespace cubenoc
