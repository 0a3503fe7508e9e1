#include "hw/node/terminals.hpp"

#include <algorithm>
#include <numeric>

#include "hw/flit/sideband.hpp"

namespace cubenoc {

Terminals::Terminals(const Design& design)
    : design_(design),
      topology_(*design.topology),
      first_site_(topology_.routers() + 1),
      queues_(network_sites(design)),
      next_port_(topology_.endpoints()),
      vcs_(unicast_vcs(design.router)),
      vnets_(design.router.vnets),
      flit_bytes_(carried_bytes(design)),
      head_injected_(sites().size() * vcs_) {
    for (const InterfaceSite& site : sites()) {
        ++first_site_[index(topology_.router_of(site.first_core)) + 1];
    }
    std::partial_sum(first_site_.begin(), first_site_.end(), first_site_.begin());
}

void Terminals::attach_monitor(Observer& monitor) {
    monitors_.push_back(&monitor);
    clocked_.push_back(&monitor);
}

void Terminals::detach(Observer& observer) {
    std::erase(monitors_, &observer);
    std::erase(clocked_, &observer);
    for (const auto& slot : slots_) {
        slot->owner = slot->owner == &observer ? nullptr : slot->owner;
    }
    last_owner_ = last_owner_ == &observer ? nullptr : last_owner_;
}

void Terminals::reset() {
    std::ranges::fill(next_port_, 0);
    queues_.clear();
    free_slots_.clear();
    for (auto slot = static_cast<MessageSlot>(slots_.size()); slot-- > 0;) {
        slots_[slot]->expected_flits = 0;
        free_slots_.push_back(slot);
    }
    injected_.clear();
    ids_.reset();
    on_trees_.clear();
    injected_flits_ = 0;
    delivered_flits_ = 0;
    if (bounded_sinks_ != nullptr) {
        bounded_sinks_->reset();
    }
}

MessageSlot Terminals::allocate_slot() {
    if (free_slots_.empty()) {
        slots_.push_back(std::make_unique<Slot>());
        return slots_.size() - 1;
    }
    const MessageSlot slot = free_slots_.back();
    free_slots_.pop_back();
    return slot;
}

void Terminals::track_ids() {
    ids_.emplace();
    for (const auto& slot : slots_) {
        if (slot->expected_flits != 0 && slot->sent_by_owner) {
            ids_->insert(slot->outgoing.message);
        }
    }
}

void Terminals::identify(Outgoing& outgoing, const Observer& owner) {
    if (std::exchange(last_owner_, &owner) != &owner && !ids_ && messages_in_flight() > 0) {
        track_ids();
    }
    if (ids_) {
        outgoing.header.message = outgoing.message.id = ids_->unused_id(outgoing.message);
        ids_->insert(outgoing.message);
    }
}

std::uint32_t Terminals::site_for(Outgoing& outgoing, Cycle now) {
    Message& message = outgoing.message;
    message.created = std::min(message.created, now);
    return first_site(topology_.router_of(message.source)) +
           choose_site(design_, message, next_port_[index(message.source)]);
}

MessageSlot Terminals::send(const Message& message, Observer* owner, Cycle now) {
    if (message.tree != kNoTree) [[unlikely]] {
        return send_on_tree(message, receivers_on_tree(message), owner, now).front();
    }
    Outgoing outgoing(design_, message);
    if (owner != nullptr) {
        identify(outgoing, *owner);
    }
    const std::uint32_t site = site_for(outgoing, now);
    const MessageSlot number = outgoing.slot = allocate_slot();
    Slot& slot = *slots_[number];
    slot = {outgoing, owner, outgoing.flits, owner != nullptr};
    queues_.push(site, slot.outgoing);
    tell(slot, [&](Observer& observer) { observer.on_sent(slot.outgoing.message, number, now); });
    return number;
}

Cycle Terminals::run_observers(Cycle now) {
    Cycle wanted = kNever;
    for (Observer* observer : clocked_) {
        wanted = std::min(wanted, observer->on_cycle(now));
    }
    return wanted;
}

FlitRef Terminals::take(std::uint32_t site, const Injection& injection, FlitPool& pool, Cycle now) {
    const Outgoing& outgoing = queues_.front(site, injection.core, injection.vnet);
    const FlitRef flit = pool.allocate(injection.tail);
    FlitRecord& record = pool[flit];
    record.slot = outgoing.slot;
    record.injected = now;
    outgoing.write_flit(record.header, pool.payload(flit));
    injection.mark(record.header);
    if (injection.vnet >= vnets_) [[unlikely]] {
        take_on_tree(site, injection, pool.payload(flit), now);
        return flit;
    }
    ++injected_flits_;
    if (queues_.advance(site, injection.core, injection.vnet)) {
        injected_.push_back(outgoing.slot);
    }
    return flit;
}

void Terminals::offer_next(std::uint32_t site, MessageSlot slot, bool offered, bool last) {
    Outgoing& outgoing = slots_[slot]->outgoing;
    const std::uint32_t flits = last ? outgoing.header.offset + 1 : outgoing.packet_flits;
    slots_[slot]->expected_flits += std::uint64_t{flits} - outgoing.flits;
    outgoing.flits = outgoing.packet_end = flits;
    queues_.pause(site, index(outgoing.message.source) - index(sites()[site].first_core),
                  outgoing.vnet, !offered);
}

void Terminals::report_injected(Cycle now) {
    for (const MessageSlot number : injected_) {
        const Slot& slot = *slots_[number];
        tell(slot,
             [&](Observer& observer) { observer.on_injected(slot.outgoing.message, number, now); });
    }
    injected_.clear();
}

[[gnu::flatten]] void Terminals::deliver(std::uint32_t site, unsigned vc, FlitPool& pool,
                                         FlitRef flit, Cycle now) {
    if (vc >= vcs_) [[unlikely]] {
        return deliver_on_tree(sites()[site], vc - vcs_, pool, flit, now);
    }
    const FlitRecord& record = pool[flit];
    Slot& slot = *slots_[record.slot];
    Cycle& head_injected = head_injected_[std::size_t{site} * vcs_ + vc];
    head_injected = record.header.head ? record.injected : head_injected;
    announce(slot, {.message = slot.outgoing.message,
                    .slot = record.slot,
                    .header = record.header,
                    .payload = pool.payload(flit),
                    .core = sites()[site].sink(record.header),
                    .cycle = now,
                    .injected = record.injected,
                    .head_injected = head_injected});
    pool.release(flit);
}

// The message stays in flight, and keeps its slot and its id, while the observers hear of it.
void Terminals::complete(Slot& slot, Cycle now) {
    const Outgoing& outgoing = slot.outgoing;
    tell(slot,
         [&](Observer& observer) { observer.on_delivered(outgoing.message, outgoing.slot, now); });
    if (ids_ && slot.sent_by_owner) {
        ids_->erase(outgoing.message);
    }
    free_slots_.push_back(outgoing.slot);
}

}  // namespace cubenoc
