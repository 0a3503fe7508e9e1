// The keys rtl.*, which size what `synth` and `export` build beyond the network itself.
#pragma once

#include <cubenoc/config.hpp>

#include "rtl/cosim/cosimulation.hpp"
#include "rtl/own/own_sources.hpp"

namespace cubenoc {

/// `design_from`, with the source routes that the keys ask for.
Design rtl_design_from(const Config& config);
HeaderLayout header_layout_from(const Config& config, const Design& design);

/// Its `routers` are those that are the user's own: none without cosim.sources.
CosimOptions own_routers_from(const Config& config, const Design& design);
/// With the user's module as each of `own.routers`. That needs Verilator, unless there are none.
NetworkSources network_sources(const Config& config, const Design& design,
                               const HeaderLayout& layout, const CosimOptions& own, OwnUse use);

}  // namespace cubenoc
