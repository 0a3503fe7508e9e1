// The address map, which a TLM platform and the AXI ports share.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/interconnect.hpp>

namespace cubenoc {

/// As `tlm.map` lists them or, without that key, one for each of the first `targets` endpoints.
std::vector<Region> regions_from(const Config& config, std::uint32_t targets);

/// The same in ascending order. Throws InvalidInput if they overlap or name another endpoint.
std::vector<Region> sorted_regions_from(const Config& config, std::uint32_t targets);

}  // namespace cubenoc
