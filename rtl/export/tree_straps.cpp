#include "rtl/export/tree_straps.hpp"

#include "hw/base/bits.hpp"
#include "hw/design/tree_table.hpp"
#include "rtl/export/header_layout.hpp"

namespace cubenoc {
namespace {

unsigned port_number_bits(unsigned ports) { return std::max(1U, ceil_log(2, ports)); }
unsigned bits_of_a_slot(unsigned ports) { return ports + port_number_bits(ports) + 1; }

}  // namespace

unsigned tree_strap_bits(const Design& design, RouterId router) {
    return design.router.trees * bits_of_a_slot(design.topology->ports(router));
}

void write_tree_straps(const Design& design, RouterId router, std::span<std::uint32_t> words,
                       unsigned lsb) {
    const unsigned ports = design.topology->ports(router);
    for (const TreeStrap& strap : trees_of(design).straps(router)) {
        for (const unsigned port : Bits{strap.ports}) {
            write_field(words, {lsb + port, 1}, 1);
        }
        write_field(words, {lsb + ports, port_number_bits(ports)}, strap.up);
        lsb += bits_of_a_slot(ports);
        write_field(words, {lsb - 1, 1}, strap.echoes() ? 1 : 0);
    }
}

}  // namespace cubenoc
