// Writes a *shell*: a module that holds a user's, and has cubenoc's pins in cubenoc's order. It is
// only wires, unless it also holds credit adapters. Co-simulation and exports then treat all users'
// modules alike.
#pragma once

#include "rtl/own/router_recipe.hpp"

namespace cubenoc {

/// The recipe of the shell `name` round the module of `own`, which elaborates as `found`. The shell
/// has the straps that the module has, and an input for each pin that is tied to a number.
Recipe shell_recipe(const std::string& name, const Recipe& own, const Elaboration& found,
                    const Design& design, const FlitShape& shape, const PinChoice& pins,
                    const InstancePorts& instance);

inline std::string shell_file(const std::string& name) { return "sv/" + name + ".sv"; }

/// The values of those inputs at one instance. Throws InvalidInput for one that does not fit its
/// pin.
std::map<std::string, std::uint64_t> tied_values(std::span<const PinDeclaration> shell_pins,
                                                 const Topology& topology, const PinChoice& pins,
                                                 const InstancePorts& instance);

}  // namespace cubenoc
