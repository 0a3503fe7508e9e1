#include "hw/design/vnet_classes.hpp"

#include <set>

namespace cubenoc {

VnetClasses::VnetClasses(const RouterParameters& router)
    : trees(static_cast<std::uint8_t>(router.trees)) {
    std::set<unsigned> priorities;
    for (unsigned vnet = 0; vnet < router.vnets; ++vnet) {
        priorities.insert(router.vnet[vnet].priority);
    }
    levels = static_cast<std::uint8_t>(priorities.size());
    for (unsigned vnet = 0; vnet < router.vnets; ++vnet) {
        level[vnet] = static_cast<std::uint8_t>(
            std::distance(priorities.begin(), priorities.find(router.vnet[vnet].priority)));
        ordered |= router.vnet[vnet].ordered ? bit<unsigned>(vnet) : 0;
        whole_packets |= router.vnet[vnet].whole_packets ? bit<unsigned>(vnet) : 0;
    }
}

}  // namespace cubenoc
