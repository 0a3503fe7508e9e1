// Tells to which block of a router each gate of its flat netlist belongs.
#pragma once

#include "rtl/power/netlist.hpp"

namespace cubenoc {

enum class RouterBlock : std::uint8_t { buffer_write, buffer_read, crossbar, allocation };
inline constexpr std::size_t kRouterBlocks = 4;

/// By gate. Synthesis keeps no hierarchy, so the blocks follow from the flow of the flits' data:
///
/// - `buffer_write` is the flip-flops of the memories, and the gates that feed nothing else.
/// - `buffer_read` is the other gates that the data of one memory passes.
/// - `crossbar` is the gates and flip-flops that the data of several memories passes.
/// - `allocation` is all that handles no data.
std::vector<RouterBlock> router_blocks(const Netlist& netlist);

}  // namespace cubenoc
