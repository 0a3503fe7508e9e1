#include "traffic/synthetic/sources.hpp"

#include <utility>

#include "hw/analysis/paths.hpp"
#include "traffic/synthetic/streams.hpp"

namespace cubenoc {
namespace {

/// One packet keeps a single queue busy. Several queues are filled in turn, and need slack so that
/// a slow one does not idle the others. A throttle acts only on packets that are not yet queued.
std::uint32_t queue_window(const Design& design, const SyntheticTraffic& traffic) {
    constexpr std::uint32_t kSlack = 8;
    const NodeParameters& node = design.topology->node();
    if (!traffic.mix.empty()) {
        return node.ports;
    }
    const std::uint32_t queues = node.ports * (traffic.vnet ? 1 : design.router.vnets);
    return traffic.throttle || (queues == 1 && !node.shared) ? queues : kSlack * queues;
}

}  // namespace

SyntheticTraffic pattern_traffic(Destinations pattern, unsigned packet_flits,
                                 const InjectionParameters& injection) {
    SyntheticTraffic traffic;
    for (std::uint32_t core = 0; core < pattern.cores(); ++core) {
        traffic.sources.push_back({CoreId{core}, packet_flits, injection});
        if (!pattern.sends(CoreId{core})) {
            traffic.sources.back().injection.packets_per_cycle = 0;
        }
    }
    traffic.pattern = std::move(pattern);
    return traffic;
}

Sources::Sources(Fabric& fabric, const SyntheticTraffic& traffic, OnDelivered on_delivered)
    : fabric_(fabric),
      traffic_(traffic),
      on_delivered_(std::move(on_delivered)),
      pacer_(traffic.sources, queue_window(fabric.design(), traffic), traffic.seed),
      needs_(joint_needs(fabric.design())),
      spreads_over_vnets_(!traffic.vnet && fabric.design().router.vnets > 1),
      packet_{.stream = traffic.stream} {
    set_size(traffic.sources.front().flits);
    if (traffic.throttle) {
        throttle_.emplace(*traffic.throttle);
    }
    for (std::uint32_t core = 0; traffic.pattern && core < traffic.sources.size(); ++core) {
        destinations_.push_back(random_stream(traffic.seed, Stream::kDestinations, core));
    }
    if (!traffic.mix.empty()) {
        const auto cores = static_cast<std::uint32_t>(traffic.sources.size());
        mixing_ = std::make_unique<Mixing>(
            Mixing{.queues = {cores, fabric.design().topology->node().ports},
                   .next_ids = std::vector<std::uint32_t>(cores)});
        for (std::uint32_t core = 0; core < cores; ++core) {
            mixing_->kinds.push_back(random_stream(traffic.seed, Stream::kPacketKinds, core));
        }
    }
}

void Sources::on_injected(const Message& message, MessageSlot slot, Cycle now) {
    if (mixing_) [[unlikely]] {
        mixing_->queues.free_port(message.source);
        if (mixing_->of_slot[slot].is_reply()) {
            return;
        }
    }
    pacer_.release(source_of(message, slot), now + 1);
}

void Sources::on_delivered(const Message& message, MessageSlot slot, Cycle now) {
    const Delivery delivery =
        mixing_ ? answer(message, slot, now)
                : Delivery{message, source_of(message, slot), false, message.created};
    if (on_delivered_) {
        on_delivered_(delivery, now);
    }
}

Delivery Sources::answer(const Message& message, MessageSlot slot, Cycle now) {
    const MixedPacket& packet = mixing_->of_slot[slot];
    if (packet.is_reply()) {
        return {message, index(packet.destination), true, packet.asked};
    }
    const bool answered = packet.kind->reply_flits > 0;
    if (answered) {
        mixing_->queues.push(
            {packet.destination, packet.source, packet.kind, now, packet.number, packet.created});
    }
    return {message, index(packet.source), false, answered ? kNever : packet.created};
}

Cycle Sources::on_cycle(Cycle now) {
    const Cycle next = create(now);
    if (!mixing_) [[likely]] {
        return next;
    }
    mixing_->queues.take(now, mixing_->leaving);
    for (const MixedPacket& packet : mixing_->leaving) {
        send_of_mix(packet);
    }
    return mixing_->queues.has_work() || fabric_.messages_in_flight() > 0 ? now + 1 : next;
}

Cycle Sources::create(Cycle now) {
    if (pacer_.halted()) {
        return kNever;
    }
    const bool ready = pacer_.wake(now);
    if (throttle_ && !throttle_->admits(now, fabric_.mobility()) && ready) {
        return now + 1;
    }
    if (!traffic_.pattern) {
        pacer_.sort_ready();
    }
    pacer_.serve(now, [this](std::uint32_t source, std::uint64_t number, Cycle created) {
        packet_.created = created;
        if (traffic_.pattern) {
            send_by_pattern(*traffic_.pattern, source, number);
        } else {
            send_of_flow(source, number);
        }
    });
    return fabric_.messages_in_flight() > 0 ? now + 1 : pacer_.next_cycle(now);
}

void Sources::send_by_pattern(const Destinations& pattern, std::uint32_t core,
                              std::uint64_t number) {
    packet_.id = static_cast<std::uint32_t>(number);
    packet_.source = CoreId{core};
    packet_.destination = pattern.draw(packet_.source, destinations_[core]);
    if (mixing_) [[unlikely]] {
        const PacketKind& kind = draw_kind(traffic_.mix, mixing_->kinds[core]);
        return mixing_->queues.push(
            {packet_.source, packet_.destination, &kind, packet_.created, number});
    }
    packet_.vnet = vnet_for(number);
    send();
}

void Sources::send_of_mix(const MixedPacket& packet) {
    packet_.id = mixing_->next_ids[index(packet.source)]++;
    packet_.source = packet.source;
    packet_.destination = packet.destination;
    packet_.created = packet.created;
    packet_.vnet = packet.is_reply() ? packet.kind->reply_vnet
                                     : packet.kind->vnet.value_or(vnet_for(packet.number));
    set_size(packet.flits());
    const MessageSlot slot = send();
    mixing_->of_slot.resize(std::max<std::size_t>(mixing_->of_slot.size(), slot + 1));
    mixing_->of_slot[slot] = packet;
}

void Sources::send_of_flow(std::uint32_t flow, std::uint64_t number) {
    const Source& source = traffic_.sources[flow];
    ++packet_.id;
    packet_.source = source.core;
    packet_.destination = source.destination.value_or(source.core);
    set_size(source.flits);
    packet_.vnet = vnet_for(number);
    const MessageSlot slot = send();
    flow_of_slot_.resize(std::max<std::size_t>(flow_of_slot_.size(), slot + 1));
    flow_of_slot_[slot] = flow;
}

void Sources::set_size(unsigned flits) {
    packet_.bytes = std::uint64_t{flits} * fabric_.design().topology->link().flit_bytes;
    packet_.packet_flits = static_cast<std::uint16_t>(flits);
}

std::uint8_t Sources::vnet_for(std::uint64_t number) const {
    return spreads_over_vnets_ ? vnet_of_packet(fabric_.design(), number)
                               : traffic_.vnet.value_or(0);
}

MessageSlot Sources::send() {
    if (needs_.random_ties || needs_.intermediate) {
        const std::uint64_t packet = std::uint64_t{index(packet_.source)} << 32U | packet_.id;
        const Draws draws =
            draw_for(fabric_.design(), packet_.vnet, packet_.source, packet_.destination,
                     random_stream(traffic_.seed, Stream::kRouting, packet));
        packet_.ties = draws.ties;
        packet_.intermediate = draws.intermediate;
    }
    return fabric_.send_as(*this, packet_);
}

SinkStall random_sink_stalls(double chance, std::uint64_t seed) {
    // A function of its arguments alone, so that the answer does not depend on who has asked.
    const std::uint64_t key = random_stream(seed, Stream::kSinkStalls).next();
    return [chance, key](CoreId core, unsigned vnet, Cycle now) {
        // Only tree slots have numbers past kMaxVnets.
        const std::uint64_t sink = index(core) + std::uint64_t{vnet / kMaxVnets} * 2 * kMaxCores;
        return Random{key + sink * kMaxVnets + vnet % kMaxVnets, now}.unit() < chance;
    };
}

}  // namespace cubenoc
