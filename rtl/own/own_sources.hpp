// A user's router for the tools that come after simulation: an export, and synthesis.
#pragma once

#include "rtl/export/network_sources.hpp"
#include "rtl/own/router_recipe.hpp"

namespace cubenoc {

/// In a network, a module needs its shell. Synthesis measures the module alone.
enum class OwnUse : std::uint8_t { in_network, alone };

/// Elaborates the user's module as each of `routers`, and copies the files that it needs below
/// sv/own. Throws as `elaborate` does.
NetworkSources own_network_sources(const Design& design, const HeaderLayout& layout,
                                   const RouterChoice& choice, std::span<const RouterId> routers,
                                   OwnUse use, OwnFindings& findings);

}  // namespace cubenoc
