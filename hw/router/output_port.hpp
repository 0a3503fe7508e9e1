// One output port of the router: which packets hold its VCs, and the credits of those VCs.
#pragma once

#include "hw/base/prefetch.hpp"
#include "hw/link/credit_counter.hpp"
#include "hw/router/input_vc.hpp"

namespace cubenoc {

/// It views its share of the arrays in OutputPorts.
class OutputPort {
public:
    struct State {
        VcMask free = 0;
        std::uint64_t flits_out = 0;
    };

    OutputPort(State& state, CreditCounter credits, PortVc* holders)
        : state_(state), credits_(credits), holders_(holders) {}

    /// The VCs that no packet holds.
    VcMask free() const { return state_.free; }
    /// Those of `vcs` that are free and have all their credits, and so are empty downstream.
    VcMask empty(VcMask vcs) const {
        VcMask found = 0;
        for (const unsigned vc : Bits{vcs & state_.free}) {
            found |= VcMask{credits_.has_all(vc)} << vc;
        }
        return found;
    }
    unsigned credits(unsigned vc) const { return credits_.credits(vc); }
    bool has_all_credits(unsigned vc) const { return credits_.has_all(vc); }
    /// The input VC that holds `vc`, if that is not free.
    PortVc holder(unsigned vc) const { return holders_[vc]; }
    std::uint64_t flits_out() const { return state_.flits_out; }

    /// Returns whether the VC's holder has been waiting for this credit.
    bool accept_credit(unsigned vc) {
        return credits_.accept(vc) && (state_.free & bit<VcMask>(vc)) == 0;
    }

    void grant(unsigned vc, PortVc input) {
        state_.free &= ~bit<VcMask>(vc);
        holders_[vc] = input;
    }

    /// A flit leaves on `vc`, and a tail frees it. Returns whether that took the VC's last credit.
    bool send(unsigned vc, bool tail) {
        state_.free |= VcMask{tail} << vc;
        ++state_.flits_out;
        return credits_.spend(vc);
    }

private:
    State& state_;
    CreditCounter credits_;
    PortVc* holders_;
};

/// All output ports of a router, kept as the input ports are.
class OutputPorts {
public:
    OutputPorts(Arena& arena, unsigned ports, unsigned vcs, unsigned buffer_flits)
        : states_(arena.array<OutputPort::State>(ports, OutputPort::State{low_bits<VcMask>(vcs)})
                      .data()),
          credits_(arena, ports * vcs, buffer_flits),
          holders_(arena.array<PortVc>(std::size_t{ports} * vcs).data()),
          port_vcs_(static_cast<std::uint16_t>(vcs)) {}

    OutputPort operator[](unsigned port) const {
        const unsigned first_vc = port * port_vcs_;
        return {states_[port], credits_.part(first_vc, port_vcs_), holders_ + first_vc};
    }
    void prefetch_lines(unsigned cache_lines) const { prefetch(states_, cache_lines); }
    /// Of all ports together.
    unsigned credits_out() const { return credits_.outstanding(); }

private:
    OutputPort::State* states_;
    CreditCounter credits_;
    PortVc* holders_;
    std::uint16_t port_vcs_;
};

}  // namespace cubenoc
