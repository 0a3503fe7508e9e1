// Technology files, read and written.
#pragma once

#include <cubenoc/config.hpp>

#include <optional>

#include "rtl/power/technology.hpp"

namespace cubenoc {

/// Throws InvalidInput, with `file` and the line, for a damaged or an incomplete file.
Technology read_technology(std::string_view text, const std::string& file);
std::string technology_toml(const Technology& technology);

/// That of `tech.file`, with the tile of `tech.tile_mm`; nothing if that key is not set.
std::optional<Technology> technology_from(const Config& config);

}  // namespace cubenoc
