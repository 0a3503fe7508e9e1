#include "testbench/monitors/watchdog.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/design/transit.hpp"
#include "testbench/monitors/wait_for_graph.hpp"

namespace cubenoc {
namespace {

constexpr Cycle kInspectionCycles = 256;
/// A search visits every VC, as a cycle of a busy network does, so at this rate it is not felt.
constexpr Cycle kSearchCycles = 4096;
constexpr std::size_t kMaxNamedVcs = 256;

void name_waiting(const Design& design, const std::vector<WaitingVc>& waiting, Failure& failure) {
    failure.waiting_vcs = waiting.size();
    for (std::size_t i = 0; i < std::min(waiting.size(), kMaxNamedVcs); ++i) {
        failure.waiting.push_back(channel_name(design, waiting[i]));
    }
}

bool all_routers_visible(const Fabric& fabric) {
    const Topology& topology = *fabric.design().topology;
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        if (!fabric.counters({RouterId{router}, 0}).stalls_known) {
            return false;
        }
    }
    return true;
}

}  // namespace

Watchdog::Watchdog(const Fabric& fabric, Cycle sink_patience)
    : fabric_(fabric),
      transit_cycles_(longest_transit(fabric.design())),
      patience_cycles_(
          sink_patience == kNever ? kNever : kInspectionCycles + transit_cycles_ + sink_patience),
      due_(kInspectionCycles),
      next_search_(kSearchCycles) {}

std::optional<Failure> Watchdog::inspect(Cycle now) {
    if (deadlock_persists(now)) {
        return deadlock(suspects_, now);
    }
    if (frozen(now)) {
        // An adaptive head lists more ways than it has. Where nothing moves, any circle is one.
        for (const BlockedOutputs required : {BlockedOutputs::kAll, BlockedOutputs::kSome}) {
            const auto deadlocked =
                deadlocked_vcs(fabric_.design(), fabric_.waiting_vcs(), required);
            if (!deadlocked.empty()) {
                return deadlock(deadlocked, now);
            }
        }
        return standstill(now);
    }
    due_ = now + (suspects_.empty() ? kInspectionCycles : 1);
    return std::nullopt;
}

bool Watchdog::frozen(Cycle now) {
    const FlitCounts counts = fabric_.flits();
    const std::uint64_t progress = counts.injected + counts.delivered + counts.switched;
    if (fabric_.messages_in_flight() == fabric_.messages_awaiting_members()) {
        unchanged_since_ = kNever;
        return false;
    }
    if (progress != progress_ || unchanged_since_ == kNever) {
        progress_ = progress;
        unchanged_since_ = now;
    }
    // In an idle fabric nothing waits for a sink, so what is missing will never come.
    return now - unchanged_since_ >= (fabric_.idle() ? transit_cycles_ : patience_cycles_);
}

bool Watchdog::deadlock_persists(Cycle now) {
    const Design& design = fabric_.design();
    if (!suspects_.empty()) {
        suspects_ = deadlocked_vcs(design, still_waiting(design, fabric_.waiting_vcs(), suspects_));
    } else if (now >= next_search_) {
        suspects_ = deadlocked_vcs(design, fabric_.waiting_vcs());
        suspected_since_ = now;
        next_search_ = now + kSearchCycles;
    }
    return !suspects_.empty() && now - suspected_since_ >= transit_cycles_;
}

Failure Watchdog::deadlock(const std::vector<WaitingVc>& deadlocked, Cycle now) const {
    const Design& design = fabric_.design();
    Failure failure{.status = Status::kDeadlock};
    name_waiting(design, deadlocked, failure);
    for (const ChannelVcs& channel : cycle_in(design, deadlocked)) {
        failure.cycle.push_back(name(*design.topology, channel));
    }
    failure.message = fmt::format(
        "by cycle {}, {} VCs are deadlocked. The packet in each of these waits for the next, and "
        "the last for the first:\n  {}",
        now, deadlocked.size(), fmt::join(failure.cycle, "\n  "));
    return failure;
}

Failure Watchdog::standstill(Cycle now) const {
    constexpr std::size_t kShown = 8;
    const bool visible = all_routers_visible(fabric_);
    const FlitCounts counts = fabric_.flits();
    Failure failure{.status = visible || fabric_.idle() ? Status::kLostFlit : Status::kDeadlock};
    name_waiting(fabric_.design(), fabric_.waiting_vcs(), failure);
    failure.message = fmt::format(
        "nothing has moved from cycle {} to {}, and {} have not arrived. {}", unchanged_since_, now,
        // On trees, as many flits need not arrive as were injected.
        fabric_.design().trees ? fmt::format("{} messages", fabric_.messages_in_flight())
                               : fmt::format("{} of {} injected flits",
                                             counts.injected - counts.delivered, counts.injected),
        visible
            ? "No VCs wait in a circle, so a flit or a credit has been lost."
            : "A router that is seen only at its pins is stuck, or has lost a flit or a credit.");
    for (std::size_t i = 0; i < std::min(failure.waiting.size(), kShown); ++i) {
        failure.message += "\n  waiting: " + failure.waiting[i];
    }
    return failure;
}

}  // namespace cubenoc
