#include "traffic/synthetic/sources.hpp"

#include <utility>

#include "hw/analysis/paths.hpp"
#include "traffic/synthetic/streams.hpp"

namespace cubenoc {
namespace {

/// One packet keeps a single queue busy. Several queues are filled in turn, and need slack so that
/// a slow one does not idle the others. A throttle acts only on packets that are not yet queued.
std::uint32_t queue_window(const Design& design, bool throttled) {
    constexpr std::uint32_t kSlack = 8;
    const NodeParameters& node = design.topology->node();
    const std::uint32_t queues = node.ports * design.router.vnets;
    return throttled || (queues == 1 && !node.shared) ? queues : kSlack * queues;
}

}  // namespace

Sources::Sources(Fabric& fabric, const SyntheticTraffic& traffic, OnDelivered on_delivered)
    : fabric_(fabric),
      traffic_(traffic),
      on_delivered_(std::move(on_delivered)),
      process_(traffic.injection),
      needs_(fabric.design().routing->needs()),
      window_(queue_window(fabric.design(), traffic.throttle.has_value())),
      vnets_(fabric.design().router.vnets),
      cores_(traffic.pattern.cores()) {
    const Design& design = fabric.design();
    packet_.bytes = std::uint64_t{design.packet_flits} * design.topology->link().flit_bytes;
    if (traffic.throttle) {
        throttle_.emplace(*traffic.throttle);
    }
    calendar_.fill(kNoCore);
    for (std::uint32_t core = 0; core < cores_.size(); ++core) {
        cores_[core].times = process_.start(random_stream(traffic.seed, Stream::kTimes, core));
        cores_[core].destinations = random_stream(traffic.seed, Stream::kDestinations, core);
        book(core, 0);
    }
}

void Sources::book(std::uint32_t core, Cycle earliest) {
    const Cycle due = cores_[core].times.next;
    if (due <= earliest) {
        ready_.push_back(core);
    } else if (due != kNever) {
        cores_[core].follower = std::exchange(calendar_[due % kCalendarCycles], core);
        ++booked_;
    }
}

void Sources::on_injected(const Message& message, MessageSlot /*slot*/, Cycle now) {
    if (cores_[index(message.source)].queued-- == window_) {
        book(index(message.source), now + 1);
    }
}

void Sources::on_delivered(const Message& message, MessageSlot /*slot*/, Cycle now) {
    if (on_delivered_) {
        on_delivered_(message, now);
    }
}

Cycle Sources::on_cycle(Cycle now) {
    std::uint32_t core = std::exchange(calendar_[now % kCalendarCycles], kNoCore);
    while (core != kNoCore) {
        const std::uint32_t follower = cores_[core].follower;
        --booked_;
        book(core, now);
        core = follower;
    }
    if (throttle_ && !throttle_->admits(now, fabric_.mobility()) && !ready_.empty()) {
        return now + 1;
    }
    // A core that is served is next due after `now`, so it does not come back into this list.
    for (const std::uint32_t ready : ready_) {
        send_due(ready, now);
    }
    ready_.clear();
    return next_booking(now);
}

void Sources::send_due(std::uint32_t core, Cycle now) {
    Core& source = cores_[core];
    do {
        packet_.id = static_cast<std::uint32_t>(source.times.count);
        packet_.source = CoreId{core};
        packet_.destination = traffic_.pattern.draw(packet_.source, source.destinations);
        packet_.created = source.times.next;
        if (vnets_ > 1) {
            packet_.vnet = vnet_of_packet(fabric_.design(), source.times.count);
        }
        if (needs_.random_ties || needs_.intermediate) {
            draw_route();
        }
        fabric_.send_as(*this, packet_);
        process_.advance(source.times);
    } while (++source.queued < window_ && source.times.next <= now);
    if (source.queued < window_) {
        book(core, now);
    }
}

void Sources::draw_route() {
    const std::uint64_t packet = std::uint64_t{index(packet_.source)} << 32U | packet_.id;
    const Draws draws = draw_for(needs_, *fabric_.design().topology,
                                 random_stream(traffic_.seed, Stream::kRouting, packet));
    packet_.ties = draws.ties;
    packet_.intermediate = draws.intermediate;
}

Cycle Sources::next_booking(Cycle now) const {
    if (fabric_.messages_in_flight() > 0) {
        return now + 1;
    }
    if (booked_ == 0) {
        return kNever;
    }
    Cycle next = now + 1;
    while (calendar_[next % kCalendarCycles] == kNoCore) {
        ++next;
    }
    return next;
}

std::uint64_t Sources::created_before(CoreId core, Cycle cycle) const {
    InjectionState ahead = cores_[index(core)].times;
    while (ahead.next < cycle) {
        process_.advance(ahead);
    }
    return ahead.count;
}

SinkStall random_sink_stalls(double chance, std::uint64_t seed) {
    // A function of its arguments alone, so that the answer does not depend on who has asked.
    const std::uint64_t key = random_stream(seed, Stream::kSinkStalls).next();
    return [chance, key](CoreId core, unsigned vnet, Cycle now) {
        return Random{key + index(core) * kMaxVnets + vnet, now}.unit() < chance;
    };
}

}  // namespace cubenoc
