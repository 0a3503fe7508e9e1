// The straps of a router's tree slots, which are the top bits of its `table_i`.
#pragma once

#include <cubenoc/routing.hpp>

namespace cubenoc {

/// Of all slots together.
unsigned tree_strap_bits(const Design& design, RouterId router);

/// Writes them from bit `lsb` on, where all bits are 0.
void write_tree_straps(const Design& design, RouterId router, std::span<std::uint32_t> words,
                       unsigned lsb);

}  // namespace cubenoc
