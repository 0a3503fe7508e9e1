#include "testbench/monitors/watchdog.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/design/rates.hpp"
#include "testbench/monitors/wait_for_graph.hpp"

namespace cubenoc {
namespace {

constexpr Cycle kInspectionCycles = 256;
/// A search visits every VC, as a cycle of a busy network does, so at this rate it is not felt.
constexpr Cycle kSearchCycles = 4096;
constexpr std::size_t kMaxNamedVcs = 256;

Cycle longest_transit(const Design& design) {
    constexpr Cycle kPipelineCycles = 16;
    const Topology& topology = *design.topology;
    Cycle longest = 0;
    Cycle slowest = core_port_rate(topology).cycles_for(1);
    for (const GraphRouter& router : topology.graph().routers) {
        for (const Edge& edge : router.edges) {
            longest = std::max<Cycle>(longest, edge.latency_cycles);
            slowest = std::max<Cycle>(slowest, edge.cycles_per_flit);
        }
    }
    const RouterParameters& router = design.router;
    // On a slow link or port, every other VC may have its turn first.
    Cycle transit = kPipelineCycles + 2 * longest + (slowest - 1) * (router.vcs * router.vnets + 1);
    if (topology.link().duplex == Duplex::half) {
        // The FIFOs at both ends may be full, and the link may turn after each flit.
        transit += Cycle{2} * router.vcs * router.vnets * router.buffer_flits *
                   (1 + topology.link().turnaround_cycles);
    }
    return transit;
}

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
    if (fabric_.messages_in_flight() == 0) {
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
        "nothing has moved from cycle {} to {}, and {} of {} injected flits have not arrived. {}",
        unchanged_since_, now, counts.injected - counts.delivered, counts.injected,
        visible
            ? "No VCs wait in a circle, so a flit or a credit has been lost."
            : "A router that is seen only at its pins is stuck, or has lost a flit or a credit.");
    for (std::size_t i = 0; i < std::min(failure.waiting.size(), kShown); ++i) {
        failure.message += "\n  waiting: " + failure.waiting[i];
    }
    return failure;
}

}  // namespace cubenoc
