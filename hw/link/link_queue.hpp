// One end of one direction of a link between dies. It has a queue for each VC, and passes flits on
// for which it holds a credit. A flit can leave in the cycle in which it comes.
#pragma once

#include <optional>

#include "hw/design/credit_loop.hpp"
#include "hw/design/port_vcs.hpp"
#include "hw/flit/fifo.hpp"
#include "hw/interface/priority_arbiter.hpp"
#include "hw/link/credit_counter.hpp"
#include "hw/link/pacer.hpp"

namespace cubenoc {

class LinkQueue {
public:
    /// The near end takes a router's flits onto the wires, and the far end hands them to the next.
    enum class End : std::uint8_t { near, far };

    struct Passed {
        FlitRef flit;
        unsigned vc = 0;
    };

    LinkQueue(Arena& arena, const LinkParameters& link, const RouterParameters& router, End end)
        : depth_flits_(end == End::near ? router.buffer_flits : far_queue_flits(link)),
          queues_(arena.array<FifoCursor>(port_vcs(router)).data()),
          buffer_(arena, port_vcs(router), depth_flits_),
          credits_(arena, port_vcs(router),
                   end == End::near ? far_queue_flits(link) : router.buffer_flits),
          credited_(low_bits<VcMask>(port_vcs(router))),
          arbiter_(arena, VnetClasses(router), router.vnets, router.vcs),
          pacer_(end == End::near ? link_rate(link) : Rate{}) {}

    void accept_flit(unsigned vc, FlitRef flit) {
        buffer_.push(vc, queues_[vc], flit);
        occupied_ |= bit<VcMask>(vc);
    }
    void accept_credit(unsigned vc) {
        credits_.accept(vc);
        credited_ |= bit<VcMask>(vc);
    }

    /// Then a step changes nothing.
    bool empty() const { return occupied_ == 0; }
    bool full(unsigned vc) const { return queues_[vc].size() == depth_flits_; }
    const CreditCounter& credits() const { return credits_; }

    /// One cycle. The caller returns a credit for the flit that passes.
    std::optional<Passed> step() {
        if ((occupied_ & credited_) == 0 || !pacer_.step()) {
            return std::nullopt;
        }
        const unsigned vc = arbiter_.grant(occupied_ & credited_);
        const FlitRef flit = buffer_.pop(vc, queues_[vc]);
        occupied_ &= ~(VcMask{queues_[vc].empty()} << vc);
        credited_ &= ~(VcMask{credits_.spend(vc)} << vc);
        return Passed{flit, vc};
    }

private:
    unsigned depth_flits_;
    FifoCursor* queues_;
    Fifo buffer_;
    CreditCounter credits_;
    VcMask occupied_ = 0;
    /// The VCs that have a credit.
    VcMask credited_;
    PriorityArbiter arbiter_;
    Pacer pacer_;
};

}  // namespace cubenoc
