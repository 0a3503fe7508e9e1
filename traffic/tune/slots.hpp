// The constructive method: each message gets the earliest start at which every channel on its way
// is free when its flits come by, so that no flit ever waits inside the network.
#pragma once

#include "traffic/tune/fitness.hpp"
#include "traffic/tune/timed_path.hpp"

namespace cubenoc {

/// Which of the messages that are ready together is placed first.
enum class SlotOrder : std::uint8_t {
    /// The longest path.
    longest,
    /// The one that crosses the busiest channel.
    busiest,
    /// The first message of every rank, then the second, each round with its longest paths first.
    rounds,
    /// As the schedule lists them.
    listed
};

struct SlotRule {
    SlotOrder order = SlotOrder::longest;
    /// Left idle behind each message, for routers that cannot send packets back to back.
    Cycle guard_cycles = 0;
    /// Each pass after the first places those sooner that ended late in the best so far.
    std::uint32_t passes = 1;
};

struct Slots {
    Delays delays;
    /// When each transfer, and the last of them, completes if no flit waits.
    std::vector<Cycle> done;
    Cycle cycles = 0;
};

/// `ways` has the timed path of each transfer. Once `stop` says so, the remaining transfers get no
/// delay.
Slots place_in_slots(const Plan& plan, const std::vector<TimedPath>& ways, SlotRule rule,
                     const std::function<bool()>& stop);

}  // namespace cubenoc
