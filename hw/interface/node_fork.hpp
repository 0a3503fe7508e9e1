// Hands a tree's flits to the members that share a port. All take a flit in one cycle if none of
// them stalls. Otherwise they take it one after another, so that none has to wait for a cycle in
// which all are open.
#pragma once

#include <cubenoc/types.hpp>

#include <optional>

#include "hw/base/bits.hpp"

namespace cubenoc {

class NodeFork {
public:
    /// The members that have not had the flit at the front.
    PortMask wanted() const { return members_ & ~served_; }
    /// The flit has been handed to some members, but not yet to all.
    bool within_flit() const { return served_ != 0; }
    void strap(PortMask members) { members_ = members; }

    /// `open` are those of `wanted` that do not stall. Returns the one that takes the flit, or
    /// nothing if all members do.
    std::optional<unsigned> serve(PortMask open) {
        if (open == members_) {
            return std::nullopt;
        }
        served_ |= bit<PortMask>(lowest(open));
        served_ = wanted() == 0 ? 0 : served_;
        return lowest(open);
    }

private:
    PortMask members_ = 0;
    PortMask served_ = 0;
};

}  // namespace cubenoc
