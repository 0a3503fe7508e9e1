// A design whose virtual networks have routing functions of their own, taken apart. The analyses
// work on one function at a time, which is sound because virtual networks share no VC.
#pragma once

#include <cubenoc/routing.hpp>

namespace cubenoc {

/// Bit n stands for virtual network n.
using VnetMask = std::uint8_t;

constexpr VnetMask only_vnet(unsigned vnet) { return static_cast<VnetMask>(1U << vnet); }

/// That one, or else all of the design.
inline VnetMask vnets_of(const Design& design, std::optional<std::uint8_t> vnet) {
    return vnet ? only_vnet(*vnet) : static_cast<VnetMask>((1U << design.router.vnets) - 1);
}

/// The design in which every virtual network routes as `vnet` does.
Design routed_as(const Design& design, unsigned vnet);

/// One routing function, and the virtual networks that it serves.
struct RoutedVnets {
    /// `routing` is that function, and serves all virtual networks here.
    Design design;
    VnetMask vnets = 0;
};

/// In the order of their first virtual networks.
std::vector<RoutedVnets> by_routing(const Design& design);

/// What the header must hold for all functions together.
RoutingNeeds joint_needs(const Design& design);

/// For people: "virtual network 2", "virtual networks 0, 1".
std::string vnet_words(VnetMask vnets);

}  // namespace cubenoc
