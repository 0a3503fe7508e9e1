// The input stage of switch allocation, for one input port: it picks an output port that its VCs
// want, and then one of the VCs that want that port.
#pragma once

#include "hw/router/input_vc.hpp"

namespace cubenoc {

/// The output ports that the `ready` ones of an input port's `vcs` want.
inline PortMask wanted_ports(VcMask ready, const InputVc* vcs) {
    PortMask wanted = 0;
    for (const unsigned vc : Bits{ready}) {
        wanted |= bit<PortMask>(vcs[vc].output.port);
    }
    return wanted;
}

inline VcMask vcs_wanting(unsigned port, VcMask ready, const InputVc* vcs) {
    VcMask rivals = 0;
    for (const unsigned vc : Bits{ready}) {
        rivals |= VcMask{vcs[vc].output.port == port} << vc;
    }
    return rivals;
}

template <Arbiter PortArbiter>
class SwitchBidder {
public:
    SwitchBidder(Arena& arena, unsigned ports)
        : vc_arbiters_(arena.array<RoundRobinArbiter>(ports).data()), port_arbiter_(arena, ports) {}

    /// Returns the output port that it bids for. `ready` names at least one of `vcs`.
    unsigned bid(VcMask ready, const InputVc* vcs) {
        const bool alone = (ready & (ready - 1)) == 0;
        bid_vc_ = static_cast<std::uint16_t>(alone ? lowest(ready) : arbitrate(ready, vcs));
        return bid_port_ = vcs[bid_vc_].output.port;
    }

    /// The input VC behind the last bid, and the output port that it wants.
    unsigned bid_vc() const { return bid_vc_; }
    unsigned bid_port() const { return bid_port_; }

    /// The last bid has won. If the bidder `stays`, it bids for no other port until its next
    /// win, in any cycle in which a VC wants that one.
    void win(bool stays) {
        port_arbiter_.grant(bid_port_);
        vc_arbiters_[bid_port_].grant(bid_vc_);
        stay_port_ = stays ? bid_port_ : kNoPort;
    }

private:
    static constexpr std::uint16_t kNoPort = kMaxPorts;

    unsigned arbitrate(VcMask ready, const InputVc* vcs) const {
        const PortMask wanted = wanted_ports(ready, vcs);
        const PortMask stay = stay_port_ == kNoPort ? 0 : wanted & bit<PortMask>(stay_port_);
        const unsigned port = port_arbiter_.pick(stay != 0 ? stay : wanted);
        return vc_arbiters_[port].pick(vcs_wanting(port, ready, vcs));
    }

    /// One for each output port, so that no VC can be passed over for ever.
    RoundRobinArbiter* vc_arbiters_;
    PortArbiter port_arbiter_;
    std::uint16_t bid_vc_ = 0;
    std::uint16_t bid_port_ = 0;
    std::uint16_t stay_port_ = kNoPort;
};

}  // namespace cubenoc
