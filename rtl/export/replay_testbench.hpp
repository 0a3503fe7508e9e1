// Writes a testbench that replays stimulus files into cubenoc_network, with a protocol checker at
// each router.
#pragma once

#include "rtl/cosim/bundles.hpp"
#include "rtl/export/stimulus.hpp"
#include "rtl/own/instance_ports.hpp"

namespace cubenoc {

struct Replay {
    /// The testbench's module, and the folder of its files.
    std::string top;
    std::string folder;
    const Stimulus& stimulus;
    unsigned stall_percent = 0;
};

std::string replay_testbench(const Design& design, const FlitShape& shape, const PinChoice& pins,
                             std::span<const InstancePorts> instances, const Replay& replay);

}  // namespace cubenoc
