// The output stage of separable VC allocation: each output VC grants one of the input VCs that
// picked it. iSLIP has the same arbiters, but there an input VC picks after they have granted.
#pragma once

#include "hw/router/input_vc.hpp"
#include "hw/router/route_computer.hpp"

namespace cubenoc {

struct VcRequest {
    PortVc input;
    /// The input VC's pick. A grant can change it to another of the `open` VCs of that port.
    PortVc output;
    /// What a grant changes in the head. The allocator does not read it.
    HeaderUpdate update;
    VcMask open = 0;
};

template <Arbiter VcArbiter>
class VcAllocator {
public:
    /// `vcs` is the number of VCs of a port.
    VcAllocator(Arena& arena, unsigned ports, unsigned vcs)
        : outputs_(arena.array<Output>(std::size_t{ports} * vcs, arena, ports * vcs).data()),
          vcs_(vcs) {}

    void submit(const VcRequest& request) { compete(request.input, request.output); }

    /// Whether the request is granted. Ask once about each, after all of a cycle's are submitted.
    bool decide(const VcRequest& request) {
        const bool granted = collect(request.input, request.output);
        if (granted) {
            accept(request.input, request.output);
        }
        return granted;
    }

protected:
    void compete(PortVc input, PortVc wanted) {
        Output& output = outputs_[number(wanted)];
        if (output.best == kNobody || output.arbiter.prefers(number(input), output.best)) {
            output.best = static_cast<std::uint16_t>(number(input));
        }
    }

    /// Whether `input` has won. Once the winner has asked, the output VC can allocate again.
    bool collect(PortVc input, PortVc wanted) {
        Output& output = outputs_[number(wanted)];
        const bool won = output.best == number(input);
        output.best = won ? kNobody : output.best;
        return won;
    }

    void accept(PortVc input, PortVc won) { outputs_[number(won)].arbiter.grant(number(input)); }

private:
    static constexpr std::uint16_t kNobody = 0xffff;

    struct Output {
        Output(Arena& arena, unsigned input_vcs) : arbiter(arena, input_vcs) {}

        VcArbiter arbiter;
        /// During an allocation: the input VC with the best request so far.
        std::uint16_t best = kNobody;
    };

    unsigned number(PortVc vc) const { return vc.port * vcs_ + vc.vc; }

    Output* outputs_;
    unsigned vcs_;
};

/// One iteration of iSLIP. It is used as a VcAllocator is.
template <Arbiter VcArbiter>
class IslipVcAllocator : VcAllocator<VcArbiter> {
public:
    using VcAllocator<VcArbiter>::VcAllocator;

    void submit(const VcRequest& request) {
        for (const unsigned vc : Bits{request.open}) {
            this->compete(request.input, {request.output.port, vc});
        }
    }

    bool decide(VcRequest& request) {
        VcMask grants = 0;
        for (const unsigned vc : Bits{request.open}) {
            grants |= VcMask{this->collect(request.input, {request.output.port, vc})} << vc;
        }
        if (grants == 0) {
            return false;
        }
        // The input VC's round-robin order begins at its pick.
        const VcMask ahead = grants & ~low_bits<VcMask>(request.output.vc);
        request.output.vc = static_cast<std::uint16_t>(lowest(ahead != 0 ? ahead : grants));
        this->accept(request.input, request.output);
        return true;
    }
};

}  // namespace cubenoc
