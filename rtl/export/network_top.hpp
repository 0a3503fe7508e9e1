// Writes cubenoc_network, the SystemVerilog module that wires up a whole Design.
#pragma once

#include <string>

#include "rtl/export/network_sources.hpp"

namespace cubenoc {

/// The tables of all routers together.
inline constexpr std::uint64_t kMaxNetworkTableBits = 1U << 28U;

/// Its offers are numbered as Terminals' queues, and its arrivals as Terminals' sites.
std::string network_top(const Design& design, const HeaderLayout& layout, const OwnModules& own);

}  // namespace cubenoc
