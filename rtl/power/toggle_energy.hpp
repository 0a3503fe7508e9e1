// Weighs the toggles of a netlist's nets with the library's tables.
#pragma once

#include "rtl/power/netlist.hpp"

namespace cubenoc {

/// What one gate takes for the toggles at its pins.
struct GateEnergy {
    /// Half of C V^2 for each toggle of an input, where C is that pin's capacitance. Wires have
    /// none.
    double switching_pj = 0;
    /// From the internal_power tables. A toggle takes the mean of a rise and a fall. For an output,
    /// the tables of its related pins count in proportion to those pins' toggles.
    double internal_pj = 0;

    double total_pj() const { return switching_pj + internal_pj; }
};

/// `toggles` is by net, and the result by gate. The netlist's inputs, and so its clock, have ideal
/// edges.
std::vector<GateEnergy> weigh_toggles(const Netlist& netlist, double volts,
                                      std::span<const double> toggles);

}  // namespace cubenoc
