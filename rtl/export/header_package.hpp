// Writes cubenoc_header_pkg, the SystemVerilog package with the header of one network.
#pragma once

#include <string>

#include "rtl/export/header_layout.hpp"

namespace cubenoc {

inline constexpr const char* kHeaderPackageFile = "sv/cubenoc_header_pkg.sv";

std::string header_package(const Topology& topology, const HeaderLayout& layout);

}  // namespace cubenoc
