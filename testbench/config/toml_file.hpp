// Configuration files in TOML, read and written.
#pragma once

#include <cubenoc/config.hpp>

namespace cubenoc {

/// Relative paths start at `folder`.
void load_toml(Config::State& state, std::string_view text, const std::filesystem::path& name,
               const std::filesystem::path& folder);

/// Tells TOML from BookSim's syntax, whose statements end in a semicolon.
bool is_toml(std::string_view text);

/// The keys that had an effect, as a file that repeats the run.
std::string effective_toml(Config::State& state);

}  // namespace cubenoc
