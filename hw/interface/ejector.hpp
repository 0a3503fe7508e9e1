// The receiving half of a network interface: it buffers flits until their cores take them, one a
// cycle. The registers between it and the pins belong to whoever carries its flits and credits.
#pragma once

#include <optional>

#include "hw/flit/fifo.hpp"
#include "hw/interface/parameters.hpp"
#include "hw/interface/priority_arbiter.hpp"
#include "hw/link/pacer.hpp"

namespace cubenoc {

/// The flit that arrives in one cycle, and the VC whose credit it frees.
struct Ejection {
    FlitRef flit;
    unsigned vc = 0;
};

class Ejector {
public:
    Ejector(Arena& arena, const InterfaceParameters& parameters)
        : queues_(arena.array<FifoCursor>(std::size_t{parameters.vcs} * parameters.vnets).data()),
          buffer_(arena, parameters.vcs * parameters.vnets, parameters.buffer_flits),
          arbiter_(arena, parameters.classes, parameters.vnets, parameters.vcs),
          pacer_(parameters.rate) {}

    void accept_flit(unsigned vc, FlitRef flit) {
        buffer_.push(vc, queues_[vc], flit);
        occupied_ |= bit<VcMask>(vc);
    }
    bool empty() const { return occupied_ == 0; }
    unsigned buffered_flits(unsigned vc) const { return queues_[vc].size(); }

    /// The VCs whose front flits `refused(flit, vc)` holds back.
    template <class Refused>
    VcMask held_vcs(const Refused& refused) const {
        VcMask held = 0;
        for (const unsigned vc : Bits{occupied_}) {
            held |= VcMask{refused(buffer_.front(vc, queues_[vc]), vc)} << vc;
        }
        return held;
    }

    /// One cycle.
    std::optional<Ejection> eject(VcMask held) {
        if ((occupied_ & ~held) == 0 || !pacer_.step()) {
            return std::nullopt;
        }
        const unsigned vc = arbiter_.grant(occupied_ & ~held);
        const FlitRef flit = buffer_.pop(vc, queues_[vc]);
        occupied_ &= ~(VcMask{queues_[vc].empty()} << vc);
        return Ejection{flit, vc};
    }

private:
    FifoCursor* queues_;
    Fifo buffer_;
    PriorityArbiter arbiter_;
    Pacer pacer_;
    VcMask occupied_ = 0;
};

}  // namespace cubenoc
