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

/// Calls `visit` for every turn that the demand takes under `design.routing`; under adaptive
/// routing, on the escape paths. A turn's weight may come in many parts. Returns whether some
/// router may choose between neighbours.
bool for_each_turn(const Design& design, const Demand& demand,
                   const std::function<void(const Turn&)>& visit);

/// The same for a weight of 1 from each of `cores` to each of them.
void for_each_turn_among(const Design& design, std::span<const CoreId> cores,
                         const std::function<void(const Turn&)>& visit);

/// What uniform demand costs `for_each_turn`: the pairs of source and destination that it follows.
double uniform_pairs_followed(const Design& design);

}  // namespace cubenoc
