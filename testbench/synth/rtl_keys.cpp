#include "testbench/synth/rtl_keys.hpp"

#include "testbench/config/key.hpp"
#include "testbench/cosim/cosim_keys.hpp"
#include "testbench/cosim/own_rtl.hpp"
#include "testbench/design/design.hpp"

namespace cubenoc {
namespace {

const Keys kRtlKeys{
    "to `synth`, `export` and `sweep --area`",
    {
        {.name = "rtl.message_bits",
         .fallback = "8",
         .low = 1,
         .high = 32,
         .unit = "bits",
         .help = "The header's message number, which tells apart a source's "
                 "messages in flight."},
        {.name = "rtl.offset_bits",
         .fallback = "16",
         .low = 1,
         .high = 32,
         .unit = "bits",
         .help = "The header's flit number, which bounds a message's length."},
        {.name = "rtl.route_hops",
         .fallback = "0",
         .high = kMaxRouteHops,
         .unit = "links",
         .help = "The longest source route; 0 builds no source routing."},
        {.name = "rtl.route_classes",
         .fallback = "1",
         .low = 1,
         .high = kMaxVcs,
         .help = "The classes into which source routes divide the VCs.",
         .applies = "to `synth`, `export` and `sweep --area`, with rtl.route_hops above 0"},
    }};

}  // namespace

Design rtl_design_from(const Config& config) {
    Design design = design_from(config);
    design.router.route_hops = config.integer<unsigned>("rtl.route_hops");
    if (design.router.route_hops != 0) {
        design.router.route_classes = config.integer<unsigned>("rtl.route_classes");
    }
    return design;
}

HeaderLayout header_layout_from(const Config& config, const Design& design) {
    return HeaderLayout(design, {.message = config.integer<unsigned>("rtl.message_bits"),
                                 .offset = config.integer<unsigned>("rtl.offset_bits")});
}

CosimOptions own_routers_from(const Config& config, const Design& design) {
    return config.is_set("cosim.sources") ? rtl_choice_from(config, design) : CosimOptions();
}

NetworkSources network_sources(const Config& config, const Design& design,
                               const HeaderLayout& layout, const CosimOptions& own, OwnUse use) {
    if (own.routers.empty()) {
        return {};
    }
    OwnFindings findings;
    NetworkSources sources =
        own_network_sources(design, layout, own.router, own.routers, use, findings);
    note_findings(config, own.router.top, findings);
    return sources;
}

}  // namespace cubenoc
