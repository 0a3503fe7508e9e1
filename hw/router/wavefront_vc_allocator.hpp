// VC allocation by a Wavefront for each virtual network, in which VCs are numbered port * vcs + vc.
#pragma once

#include "hw/router/vc_allocator.hpp"
#include "hw/router/wavefront.hpp"

namespace cubenoc {

/// It is used as a VcAllocator is.
class WavefrontVcAllocator {
public:
    WavefrontVcAllocator(Arena& arena, Wavefront::Requests& cells, unsigned ports,
                         const RouterParameters& router)
        : wavefronts_(arena.array<Wavefront>(router.vnets, arena, cells, ports * router.vcs)),
          inputs_(arena.array<Input>(std::size_t{ports} * router.vcs * router.vnets)),
          submitted_(arena.array<PortVc>(inputs_.size())),
          vcs_(router.vcs) {}

    void submit(const VcRequest& request) {
        state(request.input) = {request.output.port, request.open};
        submitted_[count_++] = request.input;
    }

    bool decide(VcRequest& request) {
        for (unsigned vnet = 0; count_ > 0 && vnet < wavefronts_.size(); ++vnet) {
            allocate(vnet);
        }
        count_ = 0;
        const VcMask granted = state(request.input).vcs;
        if (granted != 0) {
            request.output.vc = static_cast<std::uint16_t>(lowest(granted));
        }
        return granted != 0;
    }

private:
    struct Input {
        unsigned port = 0;
        /// Those that it asks for and, after the allocation, the one that it has won.
        VcMask vcs = 0;
    };

    Input& state(PortVc input) {
        return inputs_[input.port * vcs_ * wavefronts_.size() + input.vc];
    }

    void allocate(unsigned vnet) {
        const unsigned first = vnet * vcs_;
        for (const PortVc input : submitted_.first(count_)) {
            if (input.vc / vcs_ == vnet) {
                Input& own = state(input);
                for (const unsigned vc : Bits{std::exchange(own.vcs, 0)}) {
                    wavefronts_[vnet].request(input.port * vcs_ + input.vc - first,
                                              own.port * vcs_ + vc - first);
                }
            }
        }
        wavefronts_[vnet].allocate([&](unsigned input, unsigned output) {
            state({input / vcs_, first + input % vcs_}).vcs = bit<VcMask>(first + output % vcs_);
        });
    }

    std::span<Wavefront> wavefronts_;
    std::span<Input> inputs_;
    /// The first `count_` have asked in this cycle.
    std::span<PortVc> submitted_;
    std::size_t count_ = 0;
    unsigned vcs_;
};

}  // namespace cubenoc
