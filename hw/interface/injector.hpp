// The sending half of a network interface: the virtual networks take turns, by their priority, to
// inject one flit a cycle. A tree slot is one more, whose packets have one flit. The register
// between it and the pins belongs to whoever carries its flits.
#pragma once

#include <optional>

#include "hw/flit/pair_hash.hpp"
#include "hw/flit/tree_adder.hpp"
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
        : packetisers_(arena.array<Packetiser>(core_vnets(parameters), 0, 0)),
          credits_(arena, port_vcs(parameters), parameters.buffer_flits),
          credited_(low_bits<VcMask>(port_vcs(parameters))),
          must_drain_(parameters.vc_reuse == VcReuse::tail_credit
                          ? low_bits<VcMask>(unicast_vcs(parameters))
                          : 0),
          vcs_(static_cast<std::uint16_t>(parameters.vcs)),
          vnets_(static_cast<std::uint16_t>(parameters.vnets)),
          unusual_(parameters.classes.ordered | ~low_bits<VcMask>(parameters.vnets)),
          vnet_arbiter_(arena, parameters.classes, parameters.vnets, 1),
          pacer_(parameters.rate),
          cube_(parameters.cube),
          straps_(parameters.shared_straps) {
        for (unsigned vnet = 0; vnet < packetisers_.size(); ++vnet) {
            packetisers_[vnet] = Packetiser(vnet, vnet < vnets_ ? parameters.packet_flits : 1);
        }
    }

    const CreditCounter& credits() const { return credits_; }
    void accept_credit(unsigned vc) {
        credits_.accept(vc);
        if (draining_ != 0 && credits_.has_all(vc)) [[unlikely]] {
            draining_ &= ~bit<VcMask>(vc);
        }
        credited_ |= bit<VcMask>(vc) & ~draining_;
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
        if (is_unusual(vnet)) [[unlikely]] {
            const Header& header = cores.header(flit.core, vnet);
            if (vnet < vnets_) {
                flit.vc = pair_vc(header, vnet);
            } else if (is_reduction(header.operation)) {
                flit.joined = shared_cores(straps_, vnet - vnets_) & ~bit<PortMask>(flit.core);
            }
        }
        draining_ |= VcMask{flit.tail} << flit.vc & must_drain_;
        credited_ &= ~(VcMask{credits_.spend(flit.vc)} << flit.vc | draining_);
        return flit;
    }

private:
    /// The cores and the VCs among which a packetiser picks.
    struct Choices {
        PortMask offers;
        VcMask vcs;
    };

    bool is_unusual(unsigned vnet) const { return (unusual_ >> vnet & 1U) != 0; }
    VcMask vcs_of(unsigned vnet) const { return low_bits<VcMask>(vcs_) << vnet * vcs_; }
    [[gnu::noinline]] unsigned pair_vc(const Header& header, unsigned vnet) const {
        return PairHash(cube_, header).vc(vcs_of(vnet));
    }

    Choices choices(const Offers auto& cores, unsigned vnet) const {
        if (!is_unusual(vnet)) [[likely]] {
            return {cores.offering(vnet), credited_ & vcs_of(vnet)};
        }
        return vnet < vnets_ ? ordered_choices(cores, vnet) : slot_choices(cores, vnet);
    }

    /// At a shared port, the flits of a reduction wait until all members offer one. The lowest
    /// member then stands for all.
    [[gnu::noinline]] Choices slot_choices(const Offers auto& cores, unsigned vnet) const {
        const PortMask members = shared_cores(straps_, vnet - vnets_);
        PortMask waiting = 0;
        for (const unsigned core : Bits{cores.offering(vnet) & members}) {
            waiting |= PortMask{is_reduction(cores.header(core, vnet).operation)} << core;
        }
        const bool joins = waiting != 0 && waiting == members;
        return {joins ? bit<PortMask>(lowest(members)) : cores.offering(vnet) & ~waiting,
                credited_ & bit<VcMask>(vnets_ * vcs_ + vnet - vnets_)};
    }

    /// Each offer has its VC already, and counts if that has a credit. The packetiser then picks
    /// only the core.
    Choices ordered_choices(const Offers auto& cores, unsigned vnet) const {
        PortMask offers = 0;
        for (const unsigned core : Bits{cores.offering(vnet)}) {
            offers |= PortMask{credited_ >> pair_vc(cores.header(core, vnet), vnet) & 1U} << core;
        }
        return {offers, 1};
    }

    /// By virtual network.
    std::span<Packetiser> packetisers_;
    CreditCounter credits_;
    /// The VCs that have a credit, and are not draining.
    VcMask credited_;
    /// The VCs that wait for the credit of their last tail, and those that ever do.
    VcMask draining_ = 0;
    VcMask must_drain_;
    /// The number of VCs of one virtual network.
    std::uint16_t vcs_;
    std::uint16_t vnets_;
    /// A bit for each virtual network that is ordered, or is a slot.
    VcMask unusual_;
    PriorityArbiter vnet_arbiter_;
    Pacer pacer_;
    const Cube* cube_;
    std::span<const TreeStrap> straps_;
};

}  // namespace cubenoc
