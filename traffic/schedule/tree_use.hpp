// How a schedule uses its trees, as far as that does not depend on the network.
#pragma once

#include "traffic/schedule/dependencies.hpp"

namespace cubenoc {

/// The trees, the multicasts and the parts of sums are each well formed. All ranks that the
/// transfers name are in range.
void check_trees(const Schedule& schedule);

struct TreeUse {
    /// The parts of each sum. The first is one that gets the result.
    std::vector<std::vector<TransferId>> sums;
    /// By transfer: its place in `sums`, and the next that its source sends on its tree. Both are
    /// kNoIndex where that does not apply, and empty in a schedule without sums.
    std::vector<std::uint32_t> sum_of;
    std::vector<TransferId> next;

    /// The first part of the transfer's sum, or else the transfer or value itself.
    WaitNode lead(WaitNode node) const {
        return node < sum_of.size() && sum_of[node] != kNoIndex ? sums[sum_of[node]].front() : node;
    }
};

/// Throws InvalidInput unless all members of each tree take part in the same sums, in one order.
TreeUse match_sums(const Schedule& schedule);

/// Whether only the root gets the sum of which this transfer is a part.
inline bool goes_to_root(const Schedule& schedule, const TreeUse& use, TransferId part) {
    const Transfer& last = schedule.transfers[use.sums[use.sum_of[part]].back()];
    return last.src != last.dst;
}

/// `graph` says what lets each transfer start. But no part of a sum ends before all have started,
/// and none passes an earlier transfer on its tree. Returns an order that respects this too, or
/// throws InvalidInput for a cycle.
std::vector<WaitNode> order_with_sums(const Schedule& schedule, const TreeUse& use,
                                      const WaitGraph& graph);

}  // namespace cubenoc
