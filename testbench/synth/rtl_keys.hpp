// The keys rtl.*, which size what `synth` and `export` build beyond the network itself.
#pragma once

#include <cubenoc/config.hpp>

#include "rtl/cosim/cosimulation.hpp"
#include "rtl/export/delivery.hpp"
#include "rtl/own/own_sources.hpp"

namespace cubenoc {

/// The network as the keys rtl.* and node.interface shape it.
struct RtlDesign {
    explicit RtlDesign(const Config& config);

    /// With the source routes that the keys ask for and, between bridges, with their sideband.
    Design design;
    std::optional<Bridges> bridges;
    HeaderLayout layout;
};

HeaderLayout native_layout_from(const Config& config, const Design& design);
bool asynchronous_reset_from(const Config& config);
DeliveryOptions delivery_from(const Config& config);

/// Its `routers` are those that are the user's own: none without cosim.sources.
CosimOptions own_routers_from(const Config& config, const Design& design);
/// With the user's module as each of `own.routers`. That needs Verilator, unless there are none.
NetworkSources network_sources(const Config& config, const Design& design,
                               const HeaderLayout& layout, const CosimOptions& own, OwnUse use);

}  // namespace cubenoc
