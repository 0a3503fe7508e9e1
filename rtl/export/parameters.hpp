// The SystemVerilog parameters and straps that make the modules of rtl/sv a given Design's.
#pragma once

#include <string>
#include <vector>

#include "hw/pins/device.hpp"
#include "rtl/export/header_layout.hpp"

namespace cubenoc {

/// A table is logic, so one past this size is refused.
inline constexpr std::uint64_t kMaxTableBits = 1U << 20U;

struct SvParameter {
    std::string name;
    /// A literal, as `verilator -G` and Yosys's `chparam` take it too.
    std::string value;
    // NOLINTNEXTLINE(modernize-use-nullptr): the implied comparison with 0 is not of a pointer.
    friend auto operator<=>(const SvParameter&, const SvParameter&) = default;
};

/// Routers with equal modules differ only in their straps.
struct SvModule {
    std::string name;
    std::vector<SvParameter> parameters;
    // NOLINTNEXTLINE(modernize-use-nullptr): the implied comparison with 0 is not of a pointer.
    friend auto operator<=>(const SvModule&, const SvModule&) = default;
};

/// Throws InvalidInput for a routing function that the RTL cannot hold.
SvModule router_module(const Design& design, const HeaderLayout& layout, RouterId router);
SvModule link_module(const Design& design, const HeaderLayout& layout, unsigned latency_cycles);
SvModule interface_module(const InterfaceParameters& interface, const HeaderLayout& layout);

/// The oldest version of the router contract that has all features of the design.
unsigned contract_version(const Design& design);

struct RouterStraps {
    std::uint32_t address = 0;
    unsigned table_bits = 1;
    std::vector<std::uint32_t> table;
};

RouterStraps router_straps(const Design& design, const HeaderLayout& layout, RouterId router);

/// The width of a VC's number on the pins.
unsigned vc_bits(unsigned vcs, unsigned vnets);

/// "12'h0a3"
std::string sv_literal(unsigned bits, std::span<const std::uint32_t> words);

}  // namespace cubenoc
