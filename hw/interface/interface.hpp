// The two halves of a network interface, as in docs/router-contract.md. The registers between them
// and the pins belong to whoever carries their flits and credits.
#pragma once

#include <array>
#include <optional>

#include "hw/flit/fifo.hpp"
#include "hw/pins/device.hpp"
#include "hw/router/arbiters.hpp"

namespace cubenoc {

/// Cycles from injecting a flit to the pins; from the pins to the ejection buffer; and from a
/// flit's arrival until its credit is on the pins.
inline constexpr unsigned kInjectionCycles = 1;
inline constexpr unsigned kEjectionCycles = 2;
inline constexpr unsigned kEjectionCreditCycles = 2;

/// Cuts messages into packets and gives each a VC.
class Injector {
public:
    /// The flit to send in this cycle.
    struct Choice {
        unsigned vnet, core, vc;
        bool head;
        /// The packet has reached its largest size, so this flit is a tail.
        bool packet_full;
    };

    explicit Injector(const InterfaceParameters& parameters)
        : credited_(low_bits<VcMask>(parameters.vcs * parameters.vnets)),
          vcs_(parameters.vcs),
          vnets_(parameters.vnets),
          packet_flits_(parameters.packet_flits) {
        credits_.fill(static_cast<std::uint16_t>(parameters.buffer_flits));
    }

    void accept_credit(unsigned vc) {
        ++credits_[vc];
        credited_ |= bit<VcMask>(vc);
    }
    unsigned credits(unsigned vc) const { return credits_[vc]; }

    /// `offering(vnet)` is the mask of the cores that offer a flit.
    template <class Offering>
    std::optional<Choice> choose(const Offering& offering) const {
        unsigned ready = 0;
        for (unsigned vnet = 0; vnet < vnets_; ++vnet) {
            const Packet& packet = packets_[vnet];
            const PortMask cores = offering(vnet) & packet.cores;
            ready |= unsigned{cores != 0 && usable_vcs(vnet) != 0} << vnet;
        }
        if (ready == 0) {
            return std::nullopt;
        }
        const unsigned vnet = vnet_arbiter_.pick(ready);
        const Packet& packet = packets_[vnet];
        return Choice{vnet, packet.core_arbiter.pick(offering(vnet) & packet.cores),
                      packet.vc_arbiter.pick(usable_vcs(vnet)), packet.flits == 0,
                      packet.flits + 1 == packet_flits_};
    }

    void send(const Choice& choice, bool tail) {
        Packet& packet = packets_[choice.vnet];
        vnet_arbiter_.grant(choice.vnet);
        packet.core_arbiter.grant(choice.core);
        packet.vc_arbiter.grant(choice.vc);
        packet.flits = tail ? 0 : packet.flits + 1;
        packet.cores = tail ? ~PortMask{0} : bit<PortMask>(choice.core);
        packet.vcs = tail ? ~VcMask{0} : bit<VcMask>(choice.vc);
        credited_ &= ~(VcMask{--credits_[choice.vc] == 0} << choice.vc);
    }

private:
    /// Of one virtual network. Within a packet, only its own core and VC can be chosen.
    struct Packet {
        PortMask cores = ~PortMask{0};
        VcMask vcs = ~VcMask{0};
        unsigned flits = 0;
        RoundRobinArbiter core_arbiter;
        RoundRobinArbiter vc_arbiter;
    };

    VcMask usable_vcs(unsigned vnet) const {
        return credited_ & packets_[vnet].vcs & (low_bits<VcMask>(vcs_) << vnet * vcs_);
    }

    VcMask credited_;
    unsigned vcs_;
    unsigned vnets_;
    unsigned packet_flits_;
    RoundRobinArbiter vnet_arbiter_;
    std::array<std::uint16_t, kMaxVcs> credits_{};
    std::array<Packet, kMaxVnets> packets_;
};

/// Buffers flits until their cores take them, one a cycle.
class Ejector {
public:
    struct Choice {
        FlitRef flit;
        unsigned vc;
    };

    explicit Ejector(const InterfaceParameters& parameters)
        : buffers_(parameters.vcs * parameters.vnets, parameters.buffer_flits) {}

    void accept_flit(unsigned vc, FlitRef flit) {
        buffers_.push(vc, fifos_[vc], flit);
        occupied_ |= bit<VcMask>(vc);
    }
    bool empty() const { return occupied_ == 0; }
    unsigned buffered_flits(unsigned vc) const { return fifos_[vc].size(); }

    /// The VCs whose front flits `refused(flit, vc)` holds back.
    template <class Refused>
    VcMask held_vcs(const Refused& refused) const {
        VcMask held = 0;
        for (const unsigned vc : Bits{occupied_}) {
            held |= VcMask{refused(buffers_.front(vc, fifos_[vc]), vc)} << vc;
        }
        return held;
    }

    std::optional<Choice> eject(VcMask held) {
        if ((occupied_ & ~held) == 0) {
            return std::nullopt;
        }
        const unsigned vc = arbiter_.pick(occupied_ & ~held);
        arbiter_.grant(vc);
        const FlitRef flit = buffers_.pop(vc, fifos_[vc]);
        occupied_ &= ~(VcMask{fifos_[vc].empty()} << vc);
        return Choice{flit, vc};
    }

private:
    FlitBuffers buffers_;
    VcMask occupied_ = 0;
    RoundRobinArbiter arbiter_;
    std::array<FifoCursor, kMaxVcs> fifos_;
};

}  // namespace cubenoc
