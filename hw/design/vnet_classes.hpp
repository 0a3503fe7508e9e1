// What the keys `vnet.N.*` mean for the hardware. Only the order of the priorities counts, so each
// distinct priority becomes a *level*, numbered from 0 for the lowest. Tree slots are of level 0.
#pragma once

#include <cubenoc/parameters.hpp>

#include "hw/base/bits.hpp"

namespace cubenoc {

struct VnetClasses {
    VnetClasses() = default;
    explicit VnetClasses(const RouterParameters& router);

    /// Those of a level, where each of `vnets` virtual networks has `each` requesters in a row, and
    /// the slots follow with one each.
    VcMask members(unsigned of_level, unsigned vnets, unsigned each) const {
        VcMask mask = of_level == 0 && trees > 0 ? low_bits<VcMask>(trees) << vnets * each : 0;
        for (unsigned vnet = 0; vnet < vnets; ++vnet) {
            mask |= level[vnet] == of_level ? low_bits<VcMask>(each) << vnet * each : 0;
        }
        return mask;
    }

    std::uint8_t levels = 1;
    /// A bit for each ordered virtual network.
    std::uint8_t ordered = 0;
    /// The same for those with whole packets.
    std::uint8_t whole_packets = 0;
    std::uint8_t trees = 0;
    /// By virtual network.
    std::array<std::uint8_t, kMaxVnets> level{};
};

}  // namespace cubenoc
