#include "testbench/experiment/starvation_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/bits.hpp"

namespace cubenoc {
namespace {

constexpr Cycle kStarvationCycles = 100000;

/// Whether some virtual network in the mask `first` has a higher priority than some in `second`.
bool outranks(unsigned first, unsigned second, const RouterParameters& router) {
    for (const unsigned high : Bits{first}) {
        for (const unsigned low : Bits{second}) {
            if (router.vnet.at(high).priority > router.vnet.at(low).priority) {
                return true;
            }
        }
    }
    return false;
}

/// Flits on trees have the priority of the lowest virtual network, which stands for them here.
unsigned vnets_with_trees(const Workload& workload, const Design& design) {
    unsigned vnets = workload.vnets(design);
    const Plan* const plan = workload.plan();
    for (TransferId id = 0; plan != nullptr && id < plan->schedule().transfers.size(); ++id) {
        if (plan->tree(id) != kNoTree) {
            const std::span all = std::span(design.router.vnet).first(design.router.vnets);
            return vnets |
                   bit<unsigned>(std::ranges::min_element(all, {}, &VnetParameters::priority) -
                                 all.begin());
        }
    }
    return vnets;
}

}  // namespace

StarvationWatch::StarvationWatch(const Bench& bench, Cycle sink_patience)
    : bench_(bench), patience_cycles_(kStarvationCycles + sink_patience) {
    const Design& design = bench.fabric.design();
    for (const Workload& workload : bench.workloads.list) {
        Watched& own = watched_.emplace_back();
        if (workload.offered() != nullptr) {
            continue;
        }
        const unsigned vnets = vnets_with_trees(workload, design);
        for (const Workload& rival : bench.workloads.list) {
            if (rival.offered() != nullptr && outranks(rival.vnets(design), vnets, design.router)) {
                own.rivals.push_back(rival.name);
            }
        }
    }
    if (std::ranges::any_of(watched_, [](const Watched& one) { return !one.rivals.empty(); })) {
        bench.fabric.attach(*this);
    }
}

StarvationWatch::Watched& StarvationWatch::watched(const Message& message) {
    return watched_[bench_.monitor.latency().workload_of(message)];
}

void StarvationWatch::on_sent(const Message& message, MessageSlot /*slot*/, Cycle now) {
    if (Watched& own = watched(message); own.messages++ == 0) {
        own.waiting_since = now;
    }
}

void StarvationWatch::on_flit(const Arrival& arrival) {
    watched(arrival.message).waiting_since = arrival.cycle;
}

void StarvationWatch::on_delivered(const Message& message, MessageSlot /*slot*/, Cycle /*now*/) {
    --watched(message).messages;
}

Cycle StarvationWatch::on_cycle(Cycle now) {
    for (std::size_t place = 0; place < watched_.size(); ++place) {
        const Watched& own = watched_[place];
        if (!own.rivals.empty() && own.messages > 0 &&
            now - own.waiting_since >= patience_cycles_) {
            bench_.monitor.fail(
                {Status::kDeadlock,
                 fmt::format("{} is starved: none of its flits has arrived from cycle {} to {}, "
                             "while {} had priority. Lower that load, or that priority",
                             bench_.workloads.list[place].name, own.waiting_since, now,
                             fmt::join(own.rivals, " and "))});
        }
    }
    return kNever;
}

}  // namespace cubenoc
