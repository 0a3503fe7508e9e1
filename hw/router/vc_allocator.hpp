// The output stage of VC allocation: each output VC grants one of the input VCs that picked it.
#pragma once

#include "hw/router/input_vc.hpp"
#include "hw/router/route_computer.hpp"

namespace cubenoc {

struct VcRequest {
    PortVc input;
    PortVc output;
    /// What a grant changes in the head. The allocator does not read it.
    HeaderUpdate update;
};

template <Arbiter VcArbiter>
class VcAllocator {
public:
    /// `vcs` is the number of VCs of a port.
    VcAllocator(Arena& arena, unsigned ports, unsigned vcs)
        : outputs_(arena.array<Output>(std::size_t{ports} * vcs, arena, ports * vcs).data()),
          vcs_(vcs) {}

    void submit(const VcRequest& request) {
        Output& output = outputs_[number(request.output)];
        const unsigned input = number(request.input);
        if (output.best == kNobody || output.arbiter.prefers(input, output.best)) {
            output.best = static_cast<std::uint16_t>(input);
        }
    }

    /// Whether the request is granted. Ask once about each, after all of a cycle's are submitted.
    bool decide(const VcRequest& request) {
        Output& output = outputs_[number(request.output)];
        const bool granted = output.best == number(request.input);
        if (granted) {
            output.arbiter.grant(std::exchange(output.best, kNobody));
        }
        return granted;
    }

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

}  // namespace cubenoc
