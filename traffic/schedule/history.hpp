// What a Player knows of its transfers beyond their TransferTimes: enough to follow the chain of
// them that set the end.
#pragma once

#include <cubenoc/player.hpp>

namespace cubenoc {

/// Of a multicast, these are about the destination that got it last. The cycles are the player's.
struct Passage {
    /// When its first flit left the source's queue. kNever if no flit arrived for it.
    Cycle head_injected = kNever;
    Cycle arrived = kNever;
    CoreId receiver{};
    /// The last of the transfers that it waited for.
    std::optional<TransferId> released_by;
};

class Player::History {
public:
    virtual ~History() = default;

    virtual const Passage& passage(TransferId transfer) const = 0;
    /// Without its data. A multicast has its first destination.
    virtual Message message(TransferId transfer) const = 0;
    /// The parts of the sum that the transfer is one of; empty for any other transfer.
    virtual std::span<const TransferId> sum_of(TransferId transfer) const = 0;
    /// The transfer that completed last.
    virtual std::optional<TransferId> last() const = 0;
};

}  // namespace cubenoc
