#include "rtl/export/header_package.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>

#include "hw/topology/address.hpp"

namespace cubenoc {
namespace {

std::string place_constants(std::string name, BitField field) {
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
    return fmt::format("  localparam int {0}_LSB = {1};\n  localparam int {0}_BITS = {2};\n", name,
                       field.lsb, field.bits);
}

std::string coordinate_constants(const Cube* cube) {
    std::string text;
    unsigned lsb = 0;
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
        const bool exists = cube != nullptr && dimension < cube->radix.size();
        const unsigned bits = exists ? std::bit_width(cube->radix[dimension] - 1) : 0;
        text += place_constants({static_cast<char>('x' + dimension)}, {lsb, bits});
        lsb += bits;
    }
    return text;
}

}  // namespace

std::string header_package(const Topology& topology, const HeaderLayout& layout) {
    std::string constants;
    std::string members;
    layout.for_each_place([&](const char* name, BitField field) {
        constants += place_constants(name, field);
        if (field.bits > 0) {
            members.insert(0, fmt::format("    logic [{}:0] {};\n", field.bits - 1, name));
        }
    });
    return fmt::format(
        "// The header of this network's flits. cubenoc wrote it from the configuration.\n"
        "package cubenoc_header_pkg;\n\n"
        "  // No one module needs all of these.\n"
        "  /* verilator lint_off UNUSEDPARAM */\n"
        "  localparam int HEADER_BITS = {};\n"
        "  localparam int PAYLOAD_BITS = {};\n\n"
        "  // Where the header has each field.\n{}\n"
        "  // Where an address, such as `destination`, has each coordinate.\n{}  /* verilator "
        "lint_on UNUSEDPARAM */\n\n"
        "  // A field without bits is left out.\n"
        "  typedef struct packed {{\n{}  }} header_t;\n\n"
        "endpackage\n",
        layout.bits(), 8 * topology.link().flit_bytes, constants,
        coordinate_constants(cube_of(topology)), members);
}

}  // namespace cubenoc
