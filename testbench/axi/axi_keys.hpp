// The keys node.interface and axi.*, which give the cores AXI ports.
#pragma once

#include <cubenoc/config.hpp>

#include "rtl/axi/bridges.hpp"

namespace cubenoc {

/// The virtual networks, from 0 on, that the cores' ports need: none for the native pins, one for
/// streams, and two for requests and responses.
unsigned interface_vnets(const Config& config);

/// Nothing for the native pins.
std::optional<AxiParameters> axi_from(const Config& config, const Design& design);

/// For a command that works on the network between the bridges.
void warn_that_bridges_are_left_out(const Config& config, std::string_view command);

}  // namespace cubenoc
