// Cuts one virtual network's messages into packets, one packet at a time, and picks each packet's
// core and VC. No other code of the model decides where a packet ends.
#pragma once

#include <cubenoc/flit.hpp>

#include "hw/router/round_robin_arbiter.hpp"

namespace cubenoc {

/// The flit that an interface injects in one cycle. `core` counts within the interface.
struct Injection {
    unsigned vnet = 0;
    unsigned core = 0;
    unsigned vc = 0;
    bool head = false;
    bool tail = false;
    /// The other cores whose flits are joined with this one.
    PortMask joined = 0;

    void mark(Header& header) const {
        header.head = head;
        header.tail = tail;
    }
};

/// `offers` is the mask of the cores that offer a flit, and `credited` that of the virtual
/// network's VCs that have a credit.
class Packetiser {
public:
    Packetiser(unsigned vnet, unsigned packet_flits) : vnet_(vnet), packet_flits_(packet_flits) {}

    bool ready(PortMask offers, VcMask credited) const {
        return (offers & cores_) != 0 && (credited & vcs_) != 0;
    }

    /// Takes a flit, for which it must be ready. `is_last(core)` tells whether that core's offer
    /// ends its message.
    template <class IsLast>
    Injection inject(PortMask offers, VcMask credited, const IsLast& is_last) {
        const unsigned core = core_arbiter_.pick(offers & cores_);
        const unsigned vc = vc_arbiter_.pick(credited & vcs_);
        const bool head = sent_flits_ == 0;
        const bool tail = is_last(core) || sent_flits_ + 1 == packet_flits_;
        core_arbiter_.grant(core);
        vc_arbiter_.grant(vc);
        sent_flits_ = tail ? 0 : sent_flits_ + 1;
        cores_ = tail ? ~PortMask{0} : bit<PortMask>(core);
        vcs_ = tail ? ~VcMask{0} : bit<VcMask>(vc);
        return {vnet_, core, vc, head, tail};
    }

    /// The next head then favours the VC after this one.
    void pass_over(unsigned vc) { vc_arbiter_.grant(vc); }

private:
    /// Within a packet these two leave only its own core and VC to choose.
    PortMask cores_ = ~PortMask{0};
    VcMask vcs_ = ~VcMask{0};
    unsigned vnet_;
    unsigned packet_flits_;
    unsigned sent_flits_ = 0;
    RoundRobinArbiter core_arbiter_;
    RoundRobinArbiter vc_arbiter_;
};

}  // namespace cubenoc
