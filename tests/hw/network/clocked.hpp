// A StructuralNetwork under a free-running clock of 1 ns, in reset until it is released.
#pragma once

#include <cubenoc/structural_network.hpp>

namespace cubenoc::test {

struct ClockedNetwork {
    explicit ClockedNetwork(const Design& design, bool running = false)
        : network("noc", design), rst_n("rst_n", running) {
        network.clk_i(clock);
        network.rst_ni(rst_n);
    }

    void simulate(Cycle cycles) const {
        sc_core::sc_start(clock.period() * static_cast<double>(cycles));
    }

    StructuralNetwork network;
    sc_core::sc_clock clock{"clock", 1, sc_core::SC_NS};
    sc_core::sc_signal<bool> rst_n;
};

}  // namespace cubenoc::test
