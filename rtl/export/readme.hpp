// Writes the README of an export, for a team that has the folder and not cubenoc.
#pragma once

#include "rtl/axi/bridges.hpp"
#include "rtl/export/delivery.hpp"

namespace cubenoc {

/// The first line, by which a later export knows the file as one of its own.
inline constexpr std::string_view kReadmeMark = "<!-- `cubenoc export` wrote this file. -->\n";

struct ReadmeFacts {
    const Design& design;
    const HeaderLayout& layout;
    /// Null without AXI ports.
    const Bridges* bridges;
    std::span<const TopPort> ports;
    const DeliveryOptions& delivery;
    const NetworkSources& sources;
};

std::string export_readme(const ReadmeFacts& facts);

}  // namespace cubenoc
