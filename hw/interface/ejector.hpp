// The receiving half of a network interface: it buffers flits until their cores take them, one a
// cycle. The registers between it and the pins belong to whoever carries its flits and credits.
#pragma once

#include <optional>

#include "hw/flit/fifo.hpp"
#include "hw/interface/node_fork.hpp"
#include "hw/interface/parameters.hpp"
#include "hw/interface/priority_arbiter.hpp"
#include "hw/link/pacer.hpp"

namespace cubenoc {

/// The flit that arrives in one cycle, and its VC.
struct Ejection {
    FlitRef flit;
    unsigned vc = 0;
    /// False for a copy, whose original stays in the buffer for further cores.
    bool frees_credit = true;
};

class Ejector {
public:
    Ejector(Arena& arena, const InterfaceParameters& parameters)
        : queues_(arena.array<FifoCursor>(port_vcs(parameters)).data()),
          buffer_(arena, port_vcs(parameters), parameters.buffer_flits),
          arbiter_(arena, parameters.classes, parameters.vnets, parameters.vcs),
          pacer_(parameters.rate),
          shape_{parameters.cores, parameters.vcs, parameters.vnets},
          whole_packets_(parameters.classes.whole_packets),
          forks_(arena.array<NodeFork>(parameters.shared_straps.size())) {
        for (unsigned slot = 0; slot < forks_.size(); ++slot) {
            forks_[slot].strap(parameters.shared_straps[slot].shared_cores);
        }
    }

    void accept_flit(unsigned vc, FlitRef flit) {
        buffer_.push(vc, queues_[vc], flit);
        occupied_ |= bit<VcMask>(vc);
    }
    bool empty() const { return occupied_ == 0; }
    unsigned buffered_flits(unsigned vc) const { return queues_[vc].size(); }
    /// If not, only the second kind of cycle will do.
    bool is_plain() const { return forks_.empty() && whole_packets_ == 0; }

    /// One cycle in which no core stalls.
    std::optional<Ejection> eject() {
        if (occupied_ == 0 || !pacer_.step()) {
            return std::nullopt;
        }
        return pop(arbiter_.grant(occupied_));
    }

    /// One cycle. `stalls(core, vnet)` is asked about cores as the interface counts them.
    template <class Stalls>
    std::optional<Ejection> eject(FlitPool& pool, const Stalls& stalls) {
        VcMask ready = 0;
        for (const unsigned vc : Bits{occupied_ & ~barred_}) {
            ready |= VcMask{open_cores(pool, vc, stalls) != 0} << vc;
        }
        if (ready == 0 || !pacer_.step()) {
            return std::nullopt;
        }
        const unsigned vc = arbiter_.grant(ready);
        keep_packet_whole(vc);
        NodeFork* const fork = fork_of(vc, pool[front(vc)].header);
        const std::optional<unsigned> core =
            fork == nullptr ? std::nullopt : fork->serve(open_cores(pool, vc, stalls));
        if (!core) {
            return pop(vc);
        }
        const Ejection one =
            fork->within_flit() ? Ejection{pool.copy(pool, front(vc)), vc, false} : pop(vc);
        pool[one.flit].header.core = static_cast<std::uint8_t>(*core);
        pool[one.flit].header.eject = 1;
        return one;
    }

private:
    struct Shape {
        unsigned cores;
        unsigned vcs;
        unsigned vnets;
    };

    FlitRef front(unsigned vc) const { return buffer_.front(vc, queues_[vc]); }

    Ejection pop(unsigned vc) {
        const FlitRef flit = buffer_.pop(vc, queues_[vc]);
        occupied_ &= ~(VcMask{queues_[vc].empty()} << vc);
        return {flit, vc};
    }

    /// That VC's front flit is about to arrive.
    void keep_packet_whole(unsigned vc) {
        if (whole_packets_ != 0 && (whole_packets_ >> vnet_of_vc(shape_, vc) & 1U) != 0) {
            const VcMask others =
                (low_bits<VcMask>(shape_.vcs) << (vc - vc % shape_.vcs)) ^ bit<VcMask>(vc);
            barred_ = front(vc).tail() ? barred_ & ~others : barred_ | others;
        }
    }

    /// Null for a flit that is for one core.
    NodeFork* fork_of(unsigned vc, const Header& header) const {
        const unsigned slot = vc - unicast_vcs(shape_);
        return slot < forks_.size() && header.eject == 0 ? &forks_[slot] : nullptr;
    }

    /// The cores that would take the VC's front flit.
    template <class Stalls>
    PortMask open_cores(const FlitPool& pool, unsigned vc, const Stalls& stalls) const {
        const Header& header = pool[front(vc)].header;
        const NodeFork* const fork = fork_of(vc, header);
        const unsigned named = shape_.cores > 1 ? header.core : 0;
        PortMask open = 0;
        for (const unsigned core : Bits{fork != nullptr ? fork->wanted() : bit<PortMask>(named)}) {
            open |= PortMask{!stalls(core, vnet_of_vc(shape_, vc))} << core;
        }
        return open;
    }

    FifoCursor* queues_;
    Fifo buffer_;
    PriorityArbiter arbiter_;
    Pacer pacer_;
    VcMask occupied_ = 0;
    /// The VCs that wait for the tail of another VC's packet.
    VcMask barred_ = 0;
    Shape shape_;
    /// A bit for each virtual network.
    unsigned whole_packets_;
    /// By slot.
    std::span<NodeFork> forks_;
};

}  // namespace cubenoc
