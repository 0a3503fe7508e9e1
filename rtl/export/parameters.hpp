// The SystemVerilog parameters and straps that make the modules of rtl/sv a given Design's.
#pragma once

#include <string>
#include <vector>

#include "hw/pins/device.hpp"
#include "rtl/export/routing_parameters.hpp"

namespace cubenoc {

/// Throws InvalidInput for a routing function that the RTL cannot hold.
SvModule router_module(const Design& design, const HeaderLayout& layout, RouterId router);
SvModule link_module(const Design& design, const HeaderLayout& layout, const LinkParameters& link);
/// With `offered_offsets`, flits keep the offsets that their cores offer.
SvModule interface_module(const InterfaceParameters& interface, const HeaderLayout& layout,
                          bool offered_offsets = false);

/// The oldest version of the router contract that has all features of the design.
unsigned contract_version(const Design& design);

/// The width of a VC's number on the pins.
unsigned vc_bits(const RouterParameters& router);

/// "12'h0a3"
std::string sv_literal(unsigned bits, std::span<const std::uint32_t> words);

}  // namespace cubenoc
