// Congestion trees. Flits that wait for a busy link fill the buffers behind it, and so stall links
// that have capacity to spare. The busy link is the tree's root, and those links are its victims.
#pragma once

#include <map>

#include "testbench/monitors/channels.hpp"

namespace cubenoc {

class Congestion {
public:
    /// Both must outlive it. It covers the monitor's measurement.
    Congestion(const Topology& topology, const ChannelMonitor& channels);

    /// The root of the tree that an output port belongs to, which may be that port itself.
    std::optional<PortId> root_of(PortId output) const;
    /// The result's `congestion`: the worst trees, or null if the stalls are unknown.
    Json json() const;

private:
    struct Tree {
        std::uint32_t root = 0;
        std::uint64_t stall_cycles = 0;
        std::uint32_t victims = 0;
    };

    void find_stalled_inputs();
    std::uint32_t awaited_output(PortId input) const;
    /// The output that the flits at the far end of `output` wait for, if they are stalled.
    std::optional<std::uint32_t> ahead_of(std::uint32_t output) const;
    std::uint32_t find_root(std::uint32_t output);
    void gather_trees();

    struct StalledInput {
        std::uint64_t stall_cycles = 0;
        std::uint32_t awaited_output = 0;
    };

    const Topology& topology_;
    const ChannelMonitor& channels_;
    bool stalls_known_ = true;
    /// These two are by channel.
    std::map<std::uint32_t, StalledInput> stalled_;
    std::unordered_map<std::uint32_t, std::uint32_t> root_of_;
    /// The worst first.
    std::vector<Tree> trees_;
};

}  // namespace cubenoc
