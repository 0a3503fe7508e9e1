// Follows a demand through the routers, for whoever adds up its loads.
#pragma once

#include "hw/analysis/paths.hpp"

#include <functional>

namespace cubenoc {

/// Traffic that crosses one router's switch. Both ports may be a link's or an endpoint's.
struct Turn {
    PortId input;
    unsigned output = 0;
    /// The classes of the VCs that it holds and asks for; 0 at a core's port.
    std::uint8_t input_class = 0;
    std::uint8_t output_class = 0;
    double weight = 0;
};

/// Calls `visit` for every turn that the demand takes under `design.routing`, once for each
/// destination and draw; under adaptive routing, on the escape paths. Uniform demand costs routers
/// times destinations. Returns whether some router may choose between neighbours.
bool for_each_turn(const Design& design, const Demand& demand,
                   const std::function<void(const Turn&)>& visit);

}  // namespace cubenoc
