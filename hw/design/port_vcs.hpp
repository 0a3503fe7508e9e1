// How a port's VCs are numbered. Those of the virtual networks come first, and then one for each
// tree slot. To a core and its interface, slot s is virtual network `vnets + s`, with one VC.
#pragma once

namespace cubenoc {

// `of` holds the parameters of a router or of an interface.

constexpr unsigned unicast_vcs(const auto& of) { return of.vcs * of.vnets; }
constexpr unsigned port_vcs(const auto& of) { return unicast_vcs(of) + of.trees; }
constexpr unsigned core_vnets(const auto& of) { return of.vnets + of.trees; }

constexpr unsigned vnet_of_vc(const auto& of, unsigned vc) {
    return vc < unicast_vcs(of) ? vc / of.vcs : of.vnets + vc - unicast_vcs(of);
}

}  // namespace cubenoc
