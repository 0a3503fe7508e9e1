// The key traffic.numbering: a pattern may know the cores by other numbers than their own.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/pattern.hpp>

namespace cubenoc {

/// `build` gets a topology whose cores have the pattern's numbers. The result is for `topology`.
Destinations numbered_pattern(const Config& config, const Topology& topology,
                              const std::function<Destinations(const Topology&)>& build);

}  // namespace cubenoc
