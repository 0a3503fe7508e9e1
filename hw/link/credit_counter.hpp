// The sender's half of credit-based flow control: the free slots of each VC at the receiver.
#pragma once

#include <cstdint>

#include "hw/base/arena.hpp"

namespace cubenoc {

class CreditCounter {
public:
    CreditCounter(Arena& arena, unsigned vcs, unsigned buffer_flits)
        : credits_(arena.array<std::uint16_t>(vcs, buffer_flits).data()),
          vcs_(static_cast<std::uint16_t>(vcs)),
          buffer_flits_(static_cast<std::uint16_t>(buffer_flits)) {}

    /// The counts of `vcs` VCs from `first_vc` on, which stay shared with this counter.
    CreditCounter part(unsigned first_vc, unsigned vcs) const {
        CreditCounter some = *this;
        some.credits_ += first_vc;
        some.vcs_ = static_cast<std::uint16_t>(vcs);
        return some;
    }

    /// Returns whether the VC had no credit before.
    bool accept(unsigned vc) { return credits_[vc]++ == 0; }
    /// Returns whether that was the VC's last credit.
    bool spend(unsigned vc) { return --credits_[vc] == 0; }

    unsigned credits(unsigned vc) const { return credits_[vc]; }
    /// The receiver's queue is then empty, and no flit is on its way there.
    bool has_all(unsigned vc) const { return credits_[vc] == buffer_flits_; }
    /// The credits of all VCs that have been spent and have not come back.
    unsigned outstanding() const {
        unsigned spent = 0;
        for (unsigned vc = 0; vc < vcs_; ++vc) {
            spent += buffer_flits_ - credits_[vc];
        }
        return spent;
    }

private:
    std::uint16_t* credits_;
    std::uint16_t vcs_;
    std::uint16_t buffer_flits_;
};

}  // namespace cubenoc
