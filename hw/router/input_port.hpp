// One input port of the router: its buffer, its VCs, and the counts of what they wait for.
#pragma once

#include <cubenoc/fabric.hpp>

#include <algorithm>

#include "hw/base/prefetch.hpp"
#include "hw/router/input_vc.hpp"

namespace cubenoc {

/// It views its share of the arrays in InputPorts.
///
/// Whether a flit is a tail, or the last in its queue, is as good as random to a branch predictor.
/// So the VCs' states are masks, and such conditions are shifted into them.
class InputPort {
public:
    /// One cache line.
    struct alignas(64) State {
        VcMask occupied = 0;
        /// The VCs that hold an output VC.
        VcMask holding = 0;
        /// The VCs whose output VC has no credit. A bit counts only while its VC holds one.
        VcMask starved = 0;
        std::uint32_t peak_flits = 0;
        std::uint16_t last_output = 0;
        /// Every time of arrival is subtracted and every time of departure added, so that a flit
        /// costs nothing while it waits.
        std::uint64_t buffered_flit_cycles = 0;
        std::uint64_t switch_stalls = 0;
        std::uint64_t credit_stalls = 0;
        std::uint64_t vc_busy_stalls = 0;
        std::uint64_t vc_arbitration_stalls = 0;
    };

    /// Its VCs begin at `first_vc` in both `vcs` and `buffer`.
    InputPort(State& state, InputVc* vcs, const Fifo& buffer, unsigned first_vc)
        : state_(state), vcs_(vcs), buffer_(buffer), first_vc_(first_vc) {}

    const InputVc* vcs() const { return vcs_ + first_vc_; }
    FlitRef front(unsigned vc) const {
        return buffer_.front(first_vc_ + vc, vcs_[first_vc_ + vc].queue);
    }
    unsigned buffered_flits(unsigned vc) const { return vcs_[first_vc_ + vc].queue.size(); }
    /// The output port to which it last sent a flit.
    unsigned last_output() const { return state_.last_output; }

    /// The VCs that hold a flit.
    VcMask occupied() const { return state_.occupied; }
    /// The VCs that hold an output VC.
    VcMask holding() const { return state_.holding; }
    /// The VCs whose front flit is a head without an output VC.
    VcMask awaiting_vc() const { return state_.occupied & ~state_.holding; }
    /// The VCs whose front flit has an output VC, but no credit for it.
    VcMask awaiting_credit() const { return state_.occupied & state_.holding & state_.starved; }

    void accept(unsigned vc, FlitRef flit, Cycle now) {
        FifoCursor& queue = vcs_[first_vc_ + vc].queue;
        state_.occupied |= bit<VcMask>(vc);
        state_.buffered_flit_cycles -= now;
        state_.peak_flits = std::max(state_.peak_flits, queue.size() + 1);
        buffer_.push(first_vc_ + vc, queue, flit);
    }

    /// In this cycle a head has found no free output VC, or has lost one to another head.
    void count_busy_vcs() { ++state_.vc_busy_stalls; }
    void count_lost_vc() { ++state_.vc_arbitration_stalls; }

    /// The packet at the front of `vc` holds `output` until its tail has been sent.
    void hold(unsigned vc, PortVc output, bool has_credit) {
        vcs_[first_vc_ + vc].output = output;
        state_.holding |= bit<VcMask>(vc);
        state_.starved = (state_.starved & ~bit<VcMask>(vc)) | VcMask{!has_credit} << vc;
    }

    /// The output VC that `vc` holds has run out of credits, or has one again.
    void starve_if(unsigned vc, bool no_credit) { state_.starved |= VcMask{no_credit} << vc; }
    void resume(unsigned vc) { state_.starved &= ~bit<VcMask>(vc); }

    /// The VCs that take part in switch allocation. Call it once a cycle: it counts a stall for
    /// every VC that holds an output VC, and `send` takes back that of the winner.
    VcMask request_switch() {
        const VcMask ready = state_.occupied & state_.holding & ~state_.starved;
        state_.credit_stalls += count_bits(awaiting_credit());
        state_.switch_stalls += count_bits(ready);
        return ready;
    }

    /// Removes the flit that has won the switch.
    FlitRef send(unsigned vc, Cycle now) {
        InputVc& input = vcs_[first_vc_ + vc];
        const FlitRef flit = buffer_.pop(first_vc_ + vc, input.queue);
        const VcMask tail{flit.tail()};
        state_.occupied &= ~(VcMask{input.queue.empty()} << vc);
        state_.holding &= ~(tail << vc);
        state_.last_output = input.output.port;
        state_.buffered_flit_cycles += now + 1;
        --state_.switch_stalls;
        return flit;
    }

    /// All but `flits_out`, which is the output port's.
    PortCounters counters(Cycle now) const {
        std::uint64_t flits = 0;
        for (const unsigned vc : Bits{state_.occupied}) {
            flits += buffered_flits(vc);
        }
        return {.buffered_flit_cycles = state_.buffered_flit_cycles + now * flits,
                .peak_flits = state_.peak_flits,
                .vc_busy_stalls = state_.vc_busy_stalls,
                .vc_arbitration_stalls = state_.vc_arbitration_stalls,
                .credit_stalls = state_.credit_stalls,
                .switch_stalls = state_.switch_stalls};
    }

private:
    State& state_;
    InputVc* vcs_;
    const Fifo& buffer_;
    unsigned first_vc_;
};

/// All input ports of a router. They keep their state in common arrays, so that the processor can
/// fetch a port, its VCs and its buffer at once and need not follow a pointer from one to the next.
class InputPorts {
public:
    InputPorts(Arena& arena, unsigned ports, unsigned vcs, unsigned buffer_flits)
        : states_(arena.array<InputPort::State>(ports).data()),
          vcs_(arena.array<InputVc>(std::size_t{ports} * vcs, vcs).data()),
          buffer_(arena, ports * vcs, buffer_flits),
          port_vcs_(static_cast<std::uint16_t>(vcs)) {}

    InputPort operator[](unsigned port) const {
        return {states_[port], vcs_, buffer_, port * port_vcs_};
    }
    void prefetch_lines(unsigned cache_lines) const { prefetch(states_, cache_lines); }

private:
    InputPort::State* states_;
    InputVc* vcs_;
    Fifo buffer_;
    std::uint16_t port_vcs_;
};

}  // namespace cubenoc
