// Writes cubenoc_network_tb, which holds an exported network to what the model did with the same
// random messages.
#pragma once

#include <string>

#include "rtl/export/stimulus.hpp"

namespace cubenoc {

struct TestbenchOptions {
    /// Draws the messages.
    std::uint64_t seed = 1;
    /// Each message must arrive in the model's cycle. A user's router may have a timing of its own.
    bool timed = true;
    unsigned reset_cycles = 4;
};

struct NetworkTestbench {
    std::string text;
    std::uint64_t messages = 0;
    std::uint64_t flits = 0;
    /// When the last flit arrives.
    Cycle last_cycle = 0;
};

/// Declares and drives `clk` and `rst_n`, for any testbench.
std::string clock_and_reset(unsigned reset_cycles);

/// Such messages for a network with valid/ready ports, of which there is no model to compare with.
void record_random_messages(const Design& design, std::uint64_t seed, Stimulus& stimulus);

/// Throws InvalidInput if the messages deadlock the model.
NetworkTestbench network_testbench(const Design& design, const HeaderLayout& layout,
                                   const TestbenchOptions& options);

}  // namespace cubenoc
