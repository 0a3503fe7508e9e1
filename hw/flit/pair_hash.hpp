// On an ordered virtual network, a hash of a packet's two endpoints makes every choice of a port or
// a VC. So the packets of one pair follow each other, and different pairs spread out.
#pragma once

#include <cubenoc/flit.hpp>

#include "hw/base/bits.hpp"
#include "hw/topology/address.hpp"

namespace cubenoc {

/// A Toeplitz hash, which in hardware is one XOR tree for each bit.
class PairHash {
public:
    static constexpr unsigned kChoiceBits = 4;

    /// `cube` is that of the network, if it has one.
    PairHash(const Cube* cube, const Header& header) {
        // Its low windows spread rows, columns, shifts and transposes evenly over two or four.
        constexpr std::uint64_t kKey = 0xb5ad6d4acb9aadd7;
        const std::uint64_t pair = index(header.source) | std::uint64_t{header.core} << 20U |
                                   std::uint64_t{router_address(cube, header.destination)} << 28U;
        for (const unsigned position : Bits{pair}) {
            hash_ ^= static_cast<std::uint8_t>(kKey >> position);
        }
    }

    /// One of the candidates, of which there is at least one.
    unsigned port(PortMask candidates) const {
        return pick(candidates, hash_ % (1U << kChoiceBits));
    }
    unsigned vc(VcMask candidates) const { return pick(candidates, hash_ >> kChoiceBits); }

private:
    static unsigned pick(std::uint64_t candidates, unsigned choice) {
        for (unsigned skip = choice * count_bits(candidates) >> kChoiceBits; skip > 0; --skip) {
            candidates &= candidates - 1;
        }
        return lowest(candidates);
    }

    std::uint8_t hash_ = 0;
};

}  // namespace cubenoc
