// The sending half of a network interface: the virtual networks take turns to inject one flit a
// cycle. The register between it and the pins belongs to whoever carries its flits.
#pragma once

#include <optional>

#include "hw/interface/packetiser.hpp"
#include "hw/interface/parameters.hpp"
#include "hw/link/credit_counter.hpp"

namespace cubenoc {

/// The cores' side of an interface, as the injector sees it.
template <class Type>
concept Offers = requires(const Type cores, unsigned core, unsigned vnet) {
    // The cores that offer a flit of that virtual network.
    { cores.offering(vnet) } -> std::same_as<PortMask>;
    // Whether the flit that a core offers is the last of its message.
    { cores.is_last(core, vnet) } -> std::same_as<bool>;
};

class Injector {
public:
    Injector(Arena& arena, const InterfaceParameters& parameters)
        : packetisers_(arena.array<Packetiser>(parameters.vnets, 0, 0)),
          credits_(arena, parameters.vcs * parameters.vnets, parameters.buffer_flits),
          credited_(low_bits<VcMask>(parameters.vcs * parameters.vnets)),
          vcs_(parameters.vcs) {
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
            ready |= unsigned{packetisers_[vnet].ready(cores.offering(vnet), credited(vnet))}
                     << vnet;
        }
        if (ready == 0) {
            return std::nullopt;
        }
        const unsigned vnet = vnet_arbiter_.pick(ready);
        vnet_arbiter_.grant(vnet);
        const Injection flit =
            packetisers_[vnet].inject(cores.offering(vnet), credited(vnet),
                                      [&](unsigned core) { return cores.is_last(core, vnet); });
        credited_ &= ~(VcMask{credits_.spend(flit.vc)} << flit.vc);
        return flit;
    }

private:
    VcMask credited(unsigned vnet) const {
        return credited_ & (low_bits<VcMask>(vcs_) << vnet * vcs_);
    }

    /// By virtual network.
    std::span<Packetiser> packetisers_;
    CreditCounter credits_;
    /// The VCs that have a credit.
    VcMask credited_;
    /// The number of VCs of one virtual network.
    unsigned vcs_;
    RoundRobinArbiter vnet_arbiter_;
};

}  // namespace cubenoc
