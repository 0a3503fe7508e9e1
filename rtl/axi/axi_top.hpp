// Writes cubenoc_network for a network with AXI ports: the bridges, round the network itself.
#pragma once

#include "rtl/axi/bridges.hpp"
#include "rtl/export/top_port.hpp"

namespace cubenoc {

/// The module of `network_top` that the top holds.
inline constexpr std::string_view kNativeNetwork = "cubenoc_native_network";

Top axi_top(const Bridges& bridges);

/// `.s_axi_awid(s_axi_awid[e*4+:4])` for each pin of slice `e`, each after a comma. The instance's
/// own names lack the first `cut` letters.
std::string slice_connections(std::span<const AxiPin> pins, std::size_t cut = 0);

}  // namespace cubenoc
