// A StructuralNetwork under a clock of its own, for a testbench that has nothing else to simulate.
// The clock leaves out the cycles in which the network is empty, and stops when all is done.
#pragma once

#include <cubenoc/fabric.hpp>

namespace cubenoc {

/// Elaborates the network, which a process can do once, and calls `use` with its fabric and with a
/// function that acts as Fabric::run does. Exceptions come out of that as they were thrown.
/// Throws InvalidInput if the process has SystemC modules of its own.
void with_structural_network(
    const Design& design,
    const std::function<void(Fabric& fabric, const std::function<void()>& run)>& use);

/// Throws the InvalidInput that `with_structural_network` would.
void require_structural_run(const Design& design);

}  // namespace cubenoc
