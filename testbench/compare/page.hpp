// report.html for a comparison.
#pragma once

#include "testbench/config/json.hpp"

namespace cubenoc::compare {

/// Where a comparison's folder keeps what its page needs of the side "a" or "b", so that the page
/// can be rebuilt when A and B are gone.
inline std::filesystem::path copy_folder(const std::filesystem::path& folder,
                                         std::string_view side) {
    return folder / "compared" / side;
}

std::string comparison_page(const std::filesystem::path& folder, const Json& comparison);

}  // namespace cubenoc::compare
