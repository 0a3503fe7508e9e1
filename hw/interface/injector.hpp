// The sending half of a network interface: the virtual networks take turns, by their priority, to
// inject one flit a cycle. The register between it and the pins belongs to whoever carries its
// flits.
#pragma once

#include <optional>

#include "hw/flit/pair_hash.hpp"
#include "hw/interface/packetiser.hpp"
#include "hw/interface/parameters.hpp"
#include "hw/interface/priority_arbiter.hpp"
#include "hw/link/credit_counter.hpp"
#include "hw/link/pacer.hpp"

namespace cubenoc {

/// The cores' side of an interface, as the injector sees it.
template <class Type>
concept Offers = requires(const Type cores, unsigned core, unsigned vnet) {
    // The cores that offer a flit of that virtual network.
    { cores.offering(vnet) } -> std::same_as<PortMask>;
    // Whether the flit that a core offers is the last of its message.
    { cores.is_last(core, vnet) } -> std::same_as<bool>;
    // That flit's header.
    { cores.header(core, vnet) } -> std::convertible_to<Header>;
};

class Injector {
public:
    Injector(Arena& arena, const InterfaceParameters& parameters)
        : packetisers_(arena.array<Packetiser>(parameters.vnets, 0, 0)),
          credits_(arena, parameters.vcs * parameters.vnets, parameters.buffer_flits),
          credited_(low_bits<VcMask>(parameters.vcs * parameters.vnets)),
          vcs_(static_cast<std::uint16_t>(parameters.vcs)),
          ordered_(parameters.classes.ordered),
          vnet_arbiter_(arena, parameters.classes, parameters.vnets, 1),
          pacer_(parameters.rate),
          cube_(parameters.cube) {
        for (unsigned vnet = 0; vnet < parameters.vnets; ++vnet) {
            packetisers_[vnet] = Packetiser(vnet, parameters.packet_flits);
        }
    }

    const CreditCounter& credits() const { return credits_; }
    void accept_credit(unsigned vc) {
        credits_.accept(vc);
        credited_ |= bit<VcMask>(vc);
    }

    /// One cycle. The caller takes the flit from the core that the result names.
    std::optional<Injection> inject(const Offers auto& cores) {
        unsigned ready = 0;
        for (unsigned vnet = 0; vnet < packetisers_.size(); ++vnet) {
            const auto [offers, vcs] = choices(cores, vnet);
            ready |= unsigned{packetisers_[vnet].ready(offers, vcs)} << vnet;
        }
        if (ready == 0 || !pacer_.step()) {
            return std::nullopt;
        }
        const unsigned vnet = vnet_arbiter_.grant(ready);
        const auto [offers, vcs] = choices(cores, vnet);
        Injection flit = packetisers_[vnet].inject(
            offers, vcs, [&](unsigned core) { return cores.is_last(core, vnet); });
        if (is_ordered(vnet)) [[unlikely]] {
            flit.vc = pair_vc(cores.header(flit.core, vnet), vnet);
        }
        credited_ &= ~(VcMask{credits_.spend(flit.vc)} << flit.vc);
        return flit;
    }

private:
    /// The cores and the VCs among which a packetiser picks.
    struct Choices {
        PortMask offers;
        VcMask vcs;
    };

    bool is_ordered(unsigned vnet) const { return (ordered_ >> vnet & 1U) != 0; }
    VcMask vcs_of(unsigned vnet) const { return low_bits<VcMask>(vcs_) << vnet * vcs_; }
    [[gnu::noinline]] unsigned pair_vc(const Header& header, unsigned vnet) const {
        return PairHash(cube_, header).vc(vcs_of(vnet));
    }

    /// On an ordered virtual network each offer has its VC already, and counts if that has a
    /// credit. The packetiser then picks only the core.
    Choices choices(const Offers auto& cores, unsigned vnet) const {
        if (!is_ordered(vnet)) [[likely]] {
            return {cores.offering(vnet), credited_ & vcs_of(vnet)};
        }
        PortMask offers = 0;
        for (const unsigned core : Bits{cores.offering(vnet)}) {
            offers |= PortMask{credited_ >> pair_vc(cores.header(core, vnet), vnet) & 1U} << core;
        }
        return {offers, 1};
    }

    /// By virtual network.
    std::span<Packetiser> packetisers_;
    CreditCounter credits_;
    /// The VCs that have a credit.
    VcMask credited_;
    /// The number of VCs of one virtual network.
    std::uint16_t vcs_;
    /// A bit for each ordered virtual network.
    std::uint16_t ordered_;
    PriorityArbiter vnet_arbiter_;
    Pacer pacer_;
    const Cube* cube_;
};

}  // namespace cubenoc
