#include "hw/kernel/model_datapath.hpp"

namespace cubenoc {

ModelDatapath::ModelDatapath(const Design& design, Terminals& terminals, unsigned threads)
    : Datapath(terminals),
      design_(design),
      wiring_(design, terminals, std::min(threads, design.topology->routers())),
      team_(wiring_.partitions.size(), wiring_.partitions.size()) {
    for (const PartitionParts& parts : wiring_.partitions) {
        partitions_.push_back(std::make_unique<Partition>(design, terminals, wiring_, parts));
    }
}

void ModelDatapath::reset() { std::ranges::for_each(partitions_, &Partition::reset); }

[[gnu::flatten]] void ModelDatapath::arrive(Cycle now) {
    if (std::exchange(sockets_changed_, false)) [[unlikely]] {
        std::ranges::for_each(partitions_, &Partition::sort_devices);
    }
    for (std::size_t number = 0; fault_ && number < partitions_.size(); ++number) {
        partitions_[number]->apply_fault(fault_, now);
    }
    team_.run([this, now](std::uint32_t number) { partitions_[number]->arrive(now); });
    clock_shared_devices(now, true);
    for (const auto& partition : partitions_) {
        partition->eject(now);
    }
}

[[gnu::flatten]] void ModelDatapath::advance(Cycle now) {
    for (const auto& partition : partitions_) {
        partition->inject(now);
    }
    if (std::ranges::all_of(partitions_, &Partition::has_only_early_devices)) {
        for (const auto& partition : partitions_) {
            partition->advance(now);
        }
    } else {
        team_.run([this, now](std::uint32_t number) { partitions_[number]->advance(now); });
    }
    clock_shared_devices(now, false);
    hand_over(now);
    if (!wiring_.half_duplex.empty() || !wiring_.queues.empty()) {
        for (const auto& partition : partitions_) {
            partition->step_links(now);
        }
        hand_over(now);
    }
}

void ModelDatapath::clock_shared_devices(Cycle now, bool early) {
    for (const auto& partition : partitions_) {
        partition->clock_shared_devices(now, early);
    }
}

void ModelDatapath::hand_over(Cycle now) {
    if (!wiring_.crossings.empty()) {
        for (const auto& partition : partitions_) {
            partition->hand_over(partitions_, now);
        }
    }
}

bool ModelDatapath::idle() const {
    return std::ranges::all_of(partitions_,
                               [](const auto& partition) { return partition->idle(); });
}

std::uint64_t ModelDatapath::switched_flits() const {
    std::uint64_t flits = 0;
    for (const auto& partition : partitions_) {
        flits += partition->switched_flits();
    }
    return flits;
}

PortCounters ModelDatapath::counters(PortId port, Cycle now) const {
    return partition_of(port.router).counters(port, now);
}

std::vector<WaitingVc> ModelDatapath::waiting_vcs() const {
    std::vector<WaitingVc> waiting;
    for (const auto& partition : partitions_) {
        partition->list_waiting(waiting);
    }
    return waiting;
}

std::uint64_t ModelDatapath::credits_out() const {
    std::uint64_t credits = 0;
    for (const auto& partition : partitions_) {
        credits += partition->credits_out();
    }
    return credits;
}

double ModelDatapath::mobility() const {
    Activity activity;
    for (const auto& partition : partitions_) {
        activity += partition->activity();
    }
    return activity.mobility();
}

Partition& ModelDatapath::partition_of(RouterId router) const {
    return **std::ranges::find_if(partitions_,
                                  [&](const auto& partition) { return partition->holds(router); });
}

MeteredRouter& ModelDatapath::socket(RouterId router) {
    require_swappable(*design_.topology, router);
    wiring_.divert(router);
    sockets_changed_ = true;
    return partition_of(router).socket(router);
}

void ModelDatapath::replace_router(RouterId router, std::unique_ptr<Device> device) {
    socket(router).replace(std::move(device));
}

void ModelDatapath::probe(RouterId router, Probe watcher) {
    socket(router).probe(std::move(watcher));
}

}  // namespace cubenoc
