// A separable, input-first switch allocator: each input port bids for one output port, and each
// output port grants one of its bidders.
#pragma once

#include <array>

#include "hw/router/switch_bidder.hpp"

namespace cubenoc {

/// By output port: the input ports that bid for it. All are 0 between two allocations, so
/// allocators that take turns can share them.
using SwitchBids = std::array<PortMask, kMaxPorts>;

template <Arbiter PortArbiter>
class SwitchAllocator {
public:
    /// With `stays`, an input port keeps to an output that no other has bid for, within a packet.
    SwitchAllocator(Arena& arena, SwitchBids& bids, unsigned ports, bool stays)
        : ports_(arena.array<Port>(ports, arena, ports).data()), bids_(bids), stays_(stays) {}

    /// Places the bid of one input port, and returns the output port that it is for.
    unsigned bid(unsigned in_port, VcMask ready, const InputVc* vcs) {
        const unsigned out_port = ports_[in_port].bidder.bid(ready, vcs);
        bids_[out_port] |= bit<PortMask>(in_port);
        return out_port;
    }

    /// Ends the allocation; `wanted` names the output ports that have bids. For the winner of each
    /// it calls `send(input VC)`, which returns whether the flit is a tail.
    template <class Send>
    void grant(PortMask wanted, const Send& send) {
        for (const unsigned out_port : Bits{wanted}) {
            Port& output = ports_[out_port];
            const PortMask bids = std::exchange(bids_[out_port], 0);
            const bool contested = (bids & (bids - 1)) != 0;
            const unsigned in_port = contested ? output.arbiter.pick(bids) : lowest(bids);
            output.arbiter.grant(in_port);
            SwitchBidder<PortArbiter>& winner = ports_[in_port].bidder;
            const bool tail = send(PortVc(in_port, winner.bid_vc()));
            winner.win(out_port, stays_ && !contested && !tail);
        }
    }

private:
    struct Port {
        Port(Arena& arena, unsigned ports) : bidder(arena, ports), arbiter(arena, ports) {}

        /// Of the input port.
        SwitchBidder<PortArbiter> bidder;
        /// Of the output port.
        PortArbiter arbiter;
    };

    Port* ports_;
    SwitchBids& bids_;
    bool stays_;
};

}  // namespace cubenoc
