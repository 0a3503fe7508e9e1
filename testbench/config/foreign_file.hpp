// Tells the files of other simulators, so that they are refused as what they are.
#pragma once

#include <filesystem>
#include <string_view>

namespace cubenoc {

/// For a file that could not be read as a configuration. It returns if it does not know the kind.
void refuse_foreign_file(std::string_view text, const std::filesystem::path& name);

}  // namespace cubenoc
