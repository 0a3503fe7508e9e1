// A separable, input-first switch allocator: each input port bids for one output port, and each
// output port grants one of its bidders.
#pragma once

#include <array>

#include "hw/router/switch_bidder.hpp"

namespace cubenoc {

/// By output port: the input ports that bid for it. All are 0 between two allocations, so
/// allocators that take turns can share them.
using SwitchRivals = std::array<PortMask, kMaxPorts>;

/// Some ports on each side of the switch.
struct SwitchPorts {
    PortMask inputs = 0;
    PortMask outputs = 0;
};

/// The bids of one cycle.
struct SwitchBids {
    /// A bid from or for one of these is dropped, as if it had lost. So the bidder repeats it.
    SwitchPorts barred;
    /// The input ports that bid.
    PortMask bidders = 0;
    /// The output ports that have a bid.
    PortMask wanted = 0;
    /// Those that have more than one.
    PortMask contested = 0;

    bool bars(unsigned in_port, unsigned out_port) const {
        return ((barred.inputs >> in_port | barred.outputs >> out_port) & 1U) != 0;
    }
};

template <Arbiter PortArbiter>
class SwitchAllocator {
public:
    /// With `stays`, an input port keeps to an output that no other has bid for, within a packet.
    SwitchAllocator(Arena& arena, SwitchRivals& rivals, unsigned ports, bool stays)
        : ports_(arena.array<Port>(ports, arena, ports).data()), rivals_(rivals), stays_(stays) {}

    /// Adds the bid of one input port.
    void bid(unsigned in_port, VcMask ready, const InputVc* vcs, SwitchBids& bids) {
        const unsigned out_port = ports_[in_port].bidder.bid(ready, vcs);
        if (bids.bars(in_port, out_port)) {
            return;
        }
        const auto output = bit<PortMask>(out_port);
        bids.bidders |= bit<PortMask>(in_port);
        bids.contested |= bids.wanted & output;
        bids.wanted |= output;
    }

    /// Ends the allocation. For each winner it calls `send(input VC)`, which returns whether the
    /// flit is a tail.
    template <class Send>
    void grant(const SwitchBids& bids, const Send& send) {
        for (const unsigned in_port : Bits{bids.contested == 0 ? bids.bidders : winners(bids)}) {
            SwitchBidder<PortArbiter>& winner = ports_[in_port].bidder;
            const unsigned out_port = winner.bid_port();
            const bool contested = (bids.contested & bit<PortMask>(out_port)) != 0;
            const bool tail = send(PortVc(in_port, winner.bid_vc()));
            winner.win(stays_ && !contested && !tail);
            ports_[out_port].arbiter.grant(in_port);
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

    PortMask winners(const SwitchBids& bids) {
        for (const unsigned in_port : Bits{bids.bidders}) {
            rivals_[ports_[in_port].bidder.bid_port()] |= bit<PortMask>(in_port);
        }
        PortMask chosen = 0;
        for (const unsigned out_port : Bits{bids.wanted}) {
            chosen |=
                bit<PortMask>(ports_[out_port].arbiter.pick(std::exchange(rivals_[out_port], 0)));
        }
        return chosen;
    }

    Port* ports_;
    SwitchRivals& rivals_;
    bool stays_;
};

}  // namespace cubenoc
