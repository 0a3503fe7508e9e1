// Writes cubenoc_network, the SystemVerilog module that wires up a whole Design.
#pragma once

#include <string>

#include "rtl/export/network_sources.hpp"
#include "rtl/export/top_port.hpp"

namespace cubenoc {

/// The tables of all routers together.
inline constexpr std::uint64_t kMaxNetworkTableBits = 1U << 28U;

/// Its offers are numbered as Terminals' queues, and its arrivals as Terminals' sites.
Top network_top(const Design& design, const HeaderLayout& layout, const OwnModules& own,
                std::string_view name = "cubenoc_network");

}  // namespace cubenoc
