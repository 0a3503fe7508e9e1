#include "rtl/power/router_blocks.hpp"

#include <cubenoc/parameters.hpp>

#include <algorithm>

namespace cubenoc {
namespace {

/// Empty for a gate that is no flip-flop of a cubenoc_memory.
std::string memory_of(const Gate& gate) {
    const std::size_t at = gate.name.find(".u_memory.data_q");
    return at == std::string::npos ? "" : gate.name.substr(0, at);
}

/// By gate.
std::vector<bool> feeding_only_memories(const Netlist& netlist) {
    std::vector<bool> used_elsewhere(netlist.nets);
    const auto use = [&](Net net) { used_elsewhere[net] = true; };
    for (const auto& output : netlist.outputs) {
        std::ranges::for_each(output.second, use);
    }
    for (const Gate& gate : netlist.gates) {
        if (gate.cell->flip_flop && memory_of(gate).empty()) {
            gate.for_each_net(false, use);
        }
    }
    std::vector<bool> feeds(netlist.gates.size());
    for (std::size_t number = feeds.size(); number-- > 0;) {
        const Gate& gate = netlist.gates[number];
        feeds[number] = !gate.cell->flip_flop || !memory_of(gate).empty();
        if (!gate.cell->flip_flop) {
            gate.for_each_net(
                true, [&](Net net) { feeds[number] = feeds[number] && !used_elsewhere[net]; });
        }
        if (!feeds[number]) {
            gate.for_each_net(false, use);
        }
    }
    return feeds;
}

constexpr int kNoMemory = 0;
constexpr int kSeveralMemories = -1;

/// By gate: the number of the one memory whose data passes it, or one of those two.
std::vector<int> memories_read(const Netlist& netlist) {
    std::map<std::string, int> numbers;
    std::vector<int> of_net(netlist.nets);
    std::vector<int> of_gate(netlist.gates.size());
    // Each pass takes the data through one more register.
    for (unsigned pass = 0; pass < kMaxStages; ++pass) {
        for (std::size_t number = 0; number < of_gate.size(); ++number) {
            const Gate& gate = netlist.gates[number];
            int& memory = of_gate[number];
            if (const std::string own = memory_of(gate); !own.empty()) {
                memory = numbers.try_emplace(own, numbers.size() + 1).first->second;
            } else {
                gate.for_each_net(false, [&](Net net) {
                    if (of_net[net] != kNoMemory) {
                        memory = memory == kNoMemory || memory == of_net[net] ? of_net[net]
                                                                              : kSeveralMemories;
                    }
                });
            }
            gate.for_each_net(true, [&](Net net) { of_net[net] = memory; });
        }
    }
    return of_gate;
}

}  // namespace

std::vector<RouterBlock> router_blocks(const Netlist& netlist) {
    const std::vector<bool> writes = feeding_only_memories(netlist);
    std::vector<RouterBlock> blocks;
    for (const int memory : memories_read(netlist)) {
        blocks.push_back(writes[blocks.size()]        ? RouterBlock::buffer_write
                         : memory == kSeveralMemories ? RouterBlock::crossbar
                         : memory == kNoMemory        ? RouterBlock::allocation
                                                      : RouterBlock::buffer_read);
    }
    return blocks;
}

}  // namespace cubenoc
