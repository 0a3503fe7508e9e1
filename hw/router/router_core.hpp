// The stock router of docs/router-contract.md, from its input buffers to the switch grants. The
// registers that follow the switch belong to whoever carries its departures away.
#pragma once

#include <cubenoc/fabric.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "hw/flit/fifo.hpp"
#include "hw/router/arbiters.hpp"

namespace cubenoc {

/// A flit that has won the switch. A credit for its input VC goes back with it.
struct Departure {
    FlitRef flit;
    std::uint16_t in_port = 0;
    std::uint16_t in_vc = 0;
    std::uint16_t out_port = 0;
    std::uint16_t out_vc = 0;
};

/// Cycles from winning the switch to being on the output pins.
constexpr unsigned traversal_cycles(const RouterParameters& router) {
    return router.stages >= 2 ? 1 : 0;
}

/// What all routers of a network have in common, and the wires of one router's cycle, which hold
/// nothing from one cycle to the next.
struct RouterContext {
    RouterContext(const Design& of, FlitPool& flits);

    /// One head's choice in VC allocation.
    struct VcRequest {
        std::uint16_t in_port, in_vc, out_port, out_vc;
        std::uint8_t vc_class, phase;
        bool ejects;
    };

    const Design& design;
    FlitPool& pool;
    /// Within virtual network 0.
    std::vector<VcMask> class_vcs;
    std::vector<VcMask> source_route_vcs;
    VcMask adaptive_vcs;

    std::vector<VcRequest> vc_requests;
    std::array<Departure, kMaxPorts> departures;
};

class RouterCore {
public:
    RouterCore(RouterContext& context, RouterId id);

    /// The flit is in its buffer, or the credit can be spent, from this cycle on.
    void accept_flit(unsigned port, unsigned vc, FlitRef flit, Cycle now);
    void accept_credit(unsigned port, unsigned vc);
    /// One cycle. The result is valid until any router of this context steps again.
    std::span<const Departure> step(Cycle now);

    /// With none, a step changes nothing.
    unsigned occupied_vcs() const { return occupied_vcs_; }
    unsigned buffered_flits(unsigned port, unsigned vc) const {
        return inputs_[port * vcs_ + vc].fifo.size();
    }
    unsigned credits(unsigned port, unsigned vc) const {
        return outputs_[port * vcs_ + vc].credits;
    }
    PortCounters counters(unsigned port, Cycle now) const;
    void list_waiting(std::vector<WaitingVc>& waiting) const;
    std::uint64_t credits_out() const;

private:
    // Small fields are 16 bits wide, because the compiler must assume that a store to a byte has
    // changed everything else.
    struct InputVc {
        FifoCursor fifo;
        /// The output VC that it holds, or held last.
        std::uint16_t out_port = 0;
        std::uint16_t out_vc = 0;
    };
    struct OutputVc {
        std::uint16_t credits = 0;
        /// The input VC that holds it, or held it last.
        std::uint16_t in_port = 0;
        std::uint16_t in_vc = 0;
        RoundRobinArbiter arbiter;
        /// During VC allocation: the best request so far, counted from 1.
        std::uint16_t claim = 0;
    };
    struct Port {
        /// Input VCs that hold a flit; that hold an output VC; whose output VC has no credit.
        VcMask occupied = 0;
        VcMask active = 0;
        VcMask starved = 0;
        /// Output VCs that no packet holds.
        VcMask free = 0;
        /// During switch allocation: the inputs that picked this output, and this input's pick.
        PortMask requests = 0;
        std::uint16_t picked_vc = 0;
        std::uint16_t last_output = 0;
        RoundRobinArbiter input_arbiter;
        RoundRobinArbiter output_arbiter;
        /// Its `buffered_flit_cycles` has every arrival time subtracted and every departure added.
        PortCounters counters;
    };
    struct Matrices {
        MatrixArbiters inputs, outputs, output_vcs;
    };
    /// The output VCs that a head may ask for.
    struct Candidates {
        Route route;
        VcMask vcs = 0;
        VcMask adaptive_vcs = 0;
        bool ejects = false;
    };
    struct Offer {
        unsigned port = 0;
        VcMask vcs = 0;
    };

    // route_computation.cpp
    Candidates candidates(unsigned in_port, const Header& header, Cycle now) const;
    [[noreturn]] void reject_route(const Header& header, const Route& route, Cycle now) const;

    // vc_allocator.cpp
    void allocate_vcs(Cycle now);
    void request_vc(unsigned in_port, unsigned in_vc, Cycle now);
    Offer best_adaptive_port(const Candidates& allowed) const;
    Offer best_port(unsigned in_port, const Candidates& allowed) const;
    void claim_vc(const RouterContext::VcRequest& request);
    void grant_vc(const RouterContext::VcRequest& request);

    // switch_allocator.cpp
    PortMask request_switch();
    unsigned pick_input_vc(unsigned in_port, VcMask ready);
    std::span<const Departure> grant_switch(PortMask wanted, Cycle now);
    Departure depart(unsigned in_port, unsigned out_port, Cycle now);

    /// Input ports that hold a flit; that hold a head without an output VC.
    PortMask busy_ports_ = 0;
    PortMask unrouted_ports_ = 0;
    /// Input ports that stay with their last output.
    PortMask staying_ports_ = 0;
    unsigned occupied_vcs_ = 0;
    /// Of one port, over all virtual networks.
    unsigned vcs_;
    std::vector<Port> ports_;
    std::vector<InputVc> inputs_;
    std::vector<OutputVc> outputs_;
    FlitBuffers buffers_;
    /// One for each pair of input and output port.
    std::vector<RoundRobinArbiter> vc_arbiters_;
    /// Where it is set, it stands in for the round-robin arbiters of ports and output VCs.
    std::unique_ptr<Matrices> matrices_;
    RouterContext* context_;
    PortMask linked_ports_ = 0;
    RouterId id_;
    bool merged_allocation_;
    bool fat_edges_;
};

inline void RouterCore::accept_flit(unsigned port, unsigned vc, FlitRef flit, Cycle now) {
    Port& in = ports_[port];
    FifoCursor& fifo = inputs_[port * vcs_ + vc].fifo;
    occupied_vcs_ += fifo.empty() ? 1 : 0;
    buffers_.push(port * vcs_ + vc, fifo, flit);
    in.occupied |= bit<VcMask>(vc);
    busy_ports_ |= bit<PortMask>(port);
    unrouted_ports_ |= PortMask{(~in.active >> vc) & 1U} << port;
    in.counters.buffered_flit_cycles -= now;
    in.counters.peak_flits = std::max(in.counters.peak_flits, fifo.size());
}

inline void RouterCore::accept_credit(unsigned port, unsigned vc) {
    OutputVc& out = outputs_[port * vcs_ + vc];
    if (out.credits++ == 0 && (ports_[port].free & bit<VcMask>(vc)) == 0) {
        ports_[out.in_port].starved &= ~bit<VcMask>(out.in_vc);
    }
}

}  // namespace cubenoc
