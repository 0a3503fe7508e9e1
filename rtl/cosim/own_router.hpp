// A user's router for the tools that come after simulation: an export, and synthesis.
#pragma once

#include "rtl/cosim/modules.hpp"
#include "rtl/export/network_sources.hpp"

namespace cubenoc {

/// Elaborates the user's module as each of `routers`, and copies the files that it needs below
/// sv/own. Throws as `elaborate` does.
NetworkSources own_network_sources(const Design& design, const HeaderLayout& layout,
                                   const RouterChoice& choice, std::span<const RouterId> routers,
                                   OwnFindings& findings);

}  // namespace cubenoc
