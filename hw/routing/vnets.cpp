#include "hw/routing/vnets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/bits.hpp"

namespace cubenoc {

Design routed_as(const Design& design, unsigned vnet) {
    Design alike = design;
    alike.routing = routing_of(design, vnet);
    alike.vnet_routing = {};
    return alike;
}

std::vector<RoutedVnets> by_routing(const Design& design) {
    std::vector<RoutedVnets> functions;
    for (unsigned vnet = 0; vnet < design.router.vnets; ++vnet) {
        auto found = std::ranges::find_if(functions, [&](const RoutedVnets& known) {
            return known.design.routing == routing_of(design, vnet);
        });
        if (found == functions.end()) {
            found = functions.insert(found, {routed_as(design, vnet)});
        }
        found->vnets |= only_vnet(vnet);
    }
    return functions;
}

RoutingNeeds joint_needs(const Design& design) {
    RoutingNeeds all;
    for (unsigned vnet = 0; vnet < design.router.vnets; ++vnet) {
        const RoutingNeeds own = routing_of(design, vnet)->needs();
        all = {std::max(all.classes, own.classes), all.adaptive || own.adaptive,
               all.random_ties || own.random_ties, all.intermediate || own.intermediate};
    }
    return all;
}

std::string vnet_words(VnetMask vnets) {
    std::string numbers;
    for (const unsigned vnet : Bits{unsigned{vnets}}) {
        numbers += fmt::format("{} {}", numbers.empty() ? "" : ",", vnet);
    }
    return (std::has_single_bit(vnets) ? "virtual network" : "virtual networks") + numbers;
}

}  // namespace cubenoc
