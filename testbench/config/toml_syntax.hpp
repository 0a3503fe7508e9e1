// TOML as any of cubenoc's files have it.
#pragma once

#include <toml++/toml.h>

#include <filesystem>

namespace cubenoc {

/// Throws InvalidInput, with the file's name, the line and that line's text.
toml::table parse_toml(std::string_view text, const std::filesystem::path& name);

}  // namespace cubenoc
