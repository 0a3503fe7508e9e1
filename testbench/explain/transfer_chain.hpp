// The chain of transfers that set the end of a schedule, through all the times that it is played.
#pragma once

#include <cubenoc/player.hpp>

#include <unordered_map>

#include "testbench/explain/leg.hpp"

namespace cubenoc {

class TransferChain {
public:
    /// Call it each time that the player has finished. The player counts from the cycle `origin`.
    void append(const Plan& plan, const Player& player, Cycle origin);
    const Chain& legs() const { return legs_; }

private:
    void add(const Leg& leg);

    Chain legs_;
    std::uint32_t repeats_ = 0;
    /// Once the chain is long, a transfer that comes again joins its earlier leg.
    std::unordered_map<TransferId, std::size_t> joined_;
};

}  // namespace cubenoc
