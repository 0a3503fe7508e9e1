// The output ports of one router of a block, as PortSelector reads them.
#pragma once

#include "hw/router/input_vc.hpp"
#include "hw/vector/block.hpp"

namespace cubenoc {

class BlockOutputs {
public:
    struct Port {
        VcMask free() const { return block.free[cell]; }
        unsigned credits(unsigned vc) const { return block.vcs[vc].credits[cell]; }
        VcMask empty(VcMask vcs) const {
            VcMask found = 0;
            for (const unsigned vc : Bits{vcs & free()}) {
                found |= VcMask{credits(vc) == buffer_flits} << vc;
            }
            return found;
        }

        const Block& block;
        unsigned cell;
        unsigned buffer_flits;
    };

    /// `cell` is any of the router's.
    BlockOutputs(const Block& block, unsigned cell, unsigned buffer_flits)
        : block_(block), first_cell_(cell - cell % kRouterCells), buffer_flits_(buffer_flits) {}

    Port operator[](unsigned port) const { return {block_, first_cell_ + port, buffer_flits_}; }

private:
    const Block& block_;
    unsigned first_cell_;
    unsigned buffer_flits_;
};

/// The output VC that an input VC holds or, while it holds none, that it held last.
inline PortVc held_output(const Block::Vc& input, unsigned cell) {
    return {input.out_port[cell] % kRouterCells, lowest<unsigned>(input.out_vc[cell])};
}

}  // namespace cubenoc
