#include "hw/node/terminals.hpp"

#include <algorithm>

namespace cubenoc {

Terminals::Terminals(const Design& design)
    : design_(design),
      topology_(*design.topology),
      vnets_(design.router.vnets),
      next_port_(topology_.cores()),
      pool_(topology_.link().flit_bytes) {
    std::uint32_t queues = 0;
    for (std::uint32_t router = 0; router < topology_.routers(); ++router) {
        first_site_.push_back(sites_.size());
        for (InterfaceSite site : node_sites(design, RouterId{router})) {
            site.first_queue = queues;
            queues += site.parameters.cores * vnets_;
            sites_.push_back(site);
        }
    }
    queues_.resize(queues);
    offering_.resize(sites_.size() * vnets_);
    sending_ = ActiveSet(sites_.size());
}

void Terminals::reset() {
    std::ranges::fill(next_port_, 0);
    std::ranges::fill(queues_, Queue{});
    std::ranges::fill(offering_, 0);
    sending_.clear();
    free_slots_.clear();
    for (auto slot = static_cast<MessageSlot>(slots_.size()); slot-- > 0;) {
        free_slots_.push_back(slot);
    }
    injected_.clear();
    pool_.clear();
    injected_flits_ = 0;
    delivered_flits_ = 0;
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

void Terminals::send(const Message& message, Cycle now) {
    const Header header = first_header(design_, message);
    const MessageSlot number = allocate_slot();
    Slot& slot = *slots_[number];
    slot = {
        .message = message,
        .header = header,
        .flits = static_cast<std::uint32_t>(flits_for(message.bytes, topology_.link().flit_bytes))};
    slot.message.created = std::min(message.created, now);

    const std::uint32_t site =
        first_site_[index(topology_.router_of(message.source))] +
        choose_site(topology_, slot.message, next_port_[index(message.source)]);
    const unsigned core = index(message.source) - index(sites_[site].first_core);
    Queue& queue = queues_[queue_of(site, core, message.vnet)];
    (queue.front == kNoSlot ? queue.front : slots_[queue.back]->next) = number;
    queue.back = number;
    offering_[site * vnets_ + message.vnet] |= bit<PortMask>(core);
    sending_.insert(site);

    for (Observer* observer : observers_) {
        observer->on_sent(slot.message, number, now);
    }
}

void Terminals::offer(std::uint32_t site, unsigned core, unsigned vnet, FlitPins& pins) const {
    const Slot& slot = *slots_[queues_[queue_of(site, core, vnet)].front];
    pins.valid = true;
    pins.header = slot.header;
    pins.header.last = slot.header.offset + 1 == slot.flits;
    pins.payload.resize(topology_.link().flit_bytes);
    write_payload(slot.message, slot.header.offset, pins.payload);
}

FlitRef Terminals::take(std::uint32_t site, unsigned core, unsigned vnet, bool head,
                        bool packet_full, Cycle now) {
    const MessageSlot number = queues_[queue_of(site, core, vnet)].front;
    Slot& slot = *slots_[number];
    const bool last = slot.header.offset + 1 == slot.flits;
    const FlitRef flit = pool_.allocate(last || packet_full);
    slot.head_injected = head ? now : slot.head_injected;

    FlitRecord& record = pool_[flit];
    record = {slot.header, number, now, slot.head_injected};
    record.header.head = head;
    record.header.tail = flit.tail();
    record.header.last = last;
    write_payload(slot.message, slot.header.offset++, pool_.payload(flit));
    ++injected_flits_;
    if (last) {
        pop(site, core, vnet);
        injected_.push_back(number);
    }
    return flit;
}

void Terminals::pop(std::uint32_t site, unsigned core, unsigned vnet) {
    Queue& queue = queues_[queue_of(site, core, vnet)];
    queue.front = slots_[queue.front]->next;
    offering_[site * vnets_ + vnet] &= ~(PortMask{queue.front == kNoSlot} << core);
    PortMask any = 0;
    for (unsigned other = 0; other < vnets_; ++other) {
        any |= offering(site, other);
    }
    sending_.erase_if(site, any == 0);
}

void Terminals::report_injected(Cycle now) {
    for (const MessageSlot number : injected_) {
        for (Observer* observer : observers_) {
            observer->on_injected(slots_[number]->message, number, now);
        }
    }
    injected_.clear();
}

void Terminals::deliver(std::uint32_t site, FlitRef flit, Cycle now) {
    const FlitRecord& record = pool_[flit];
    const MessageSlot number = record.slot;
    Slot& slot = *slots_[number];
    const Arrival arrival{.message = slot.message,
                          .slot = number,
                          .header = record.header,
                          .payload = pool_.payload(flit),
                          .core = sink(site, record.header),
                          .cycle = now,
                          .injected = record.injected,
                          .head_injected = record.head_injected};
    ++delivered_flits_;
    for (Observer* observer : observers_) {
        observer->on_flit(arrival);
    }
    pool_.release(flit);
    if (++slot.arrived == slot.flits) {
        for (Observer* observer : observers_) {
            observer->on_delivered(slot.message, number, now);
        }
        free_slots_.push_back(number);
    }
}

}  // namespace cubenoc
