// Hands the flit at the front of a tree's queue to each of its branches once, in any order.
#pragma once

#include "hw/base/bits.hpp"

#include <cubenoc/types.hpp>

namespace cubenoc {

class TreeFork {
public:
    /// The `branches` that have not had the flit yet.
    PortMask wanted(PortMask branches) const { return branches & ~served_; }
    void serve(unsigned branch) { served_ |= bit<PortMask>(branch); }

    /// Ends a cycle. Returns whether all have had the flit, which must then leave its queue.
    bool finish(PortMask branches) {
        const bool all = wanted(branches) == 0;
        served_ = all ? 0 : served_;
        return all;
    }

private:
    PortMask served_ = 0;
};

}  // namespace cubenoc
