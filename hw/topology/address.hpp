// A router's address, by which the hardware knows it.
#pragma once

#include <cubenoc/topology.hpp>

#include <bit>

namespace cubenoc {

inline const Cube* cube_of(const Topology& topology) {
    const std::optional<Cube>& cube = topology.graph().cube;
    return cube ? &*cube : nullptr;
}

/// The coordinates side by side, from dimension 0 upwards; without a cube, the router's number.
inline std::uint32_t router_address(const Cube* cube, RouterId router) {
    if (cube == nullptr) {
        return index(router);
    }
    std::uint32_t rest = index(router);
    std::uint64_t address = 0;
    unsigned lsb = 0;
    for (const unsigned radix : cube->radix) {
        address |= std::uint64_t{rest % radix} << lsb;
        rest /= radix;
        lsb += std::bit_width(radix - 1);
    }
    return static_cast<std::uint32_t>(address);
}

}  // namespace cubenoc
