// The parameters and straps that give cubenoc_router a design's routing functions. Each throws
// InvalidInput for a function that the RTL cannot hold.
#pragma once

#include "rtl/export/header_layout.hpp"
#include "rtl/export/sv_module.hpp"

namespace cubenoc {

/// A table is logic, so one past this size is refused.
inline constexpr std::uint64_t kMaxTableBits = 1U << 20U;

/// The parameters that every router has.
void add_routing(SvModule& module, const Design& design, const HeaderLayout& layout,
                 RouterId router);
/// Those of the features that this design uses.
void add_routing_features(SvModule& module, const Design& design, RouterId router);

/// Whether the RTL has a table for any of its routing functions.
bool routes_by_table(const Design& design);

/// One function serves all virtual networks, in both directions and in the rising order.
bool routes_as_in_version_1(const Design& design);

struct RouterStraps {
    std::uint32_t address = 0;
    unsigned table_bits = 1;
    std::vector<std::uint32_t> table;
};

RouterStraps router_straps(const Design& design, const HeaderLayout& layout, RouterId router);

}  // namespace cubenoc
