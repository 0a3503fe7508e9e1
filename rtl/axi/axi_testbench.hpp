// Writes cubenoc_network_tb for a network with AXI ports, from the parts in rtl/axi/bench.
#pragma once

#include <utility>

#include "rtl/axi/bridges.hpp"

namespace cubenoc {

/// What each manager makes, or each stream sends, unless `+transactions=N` is given.
std::uint32_t test_transactions(const Bridges& bridges);

/// The names and texts of its files, in the order of compilation.
std::vector<std::pair<std::string, std::string>> axi_testbench(const Bridges& bridges,
                                                               std::uint64_t seed,
                                                               unsigned reset_cycles);

}  // namespace cubenoc
