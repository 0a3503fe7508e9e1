#include "hw/node/core_queues.hpp"

#include <algorithm>

namespace cubenoc {

CoreQueues::CoreQueues(std::vector<InterfaceSite> sites)
    : sites_(std::move(sites)),
      vnets_(sites_.empty() ? 1 : sites_.front().parameters.vnets),
      queues_(number_queues(sites_)),
      offering_(sites_.size() * vnets_),
      sending_(sites_.size()) {}

void CoreQueues::push(std::uint32_t site, Outgoing& outgoing) {
    const unsigned core = index(outgoing.message.source) - index(sites_[site].first_core);
    Queue& queue = queues_[queue_of(site, core, outgoing.message.vnet)];
    (queue.front == nullptr ? queue.front : queue.back->next) = &outgoing;
    queue.back = &outgoing;
    offering_[site * vnets_ + outgoing.message.vnet] |= bit<PortMask>(core);
    sending_.insert(site);
}

void CoreQueues::pop(std::uint32_t site, unsigned core, unsigned vnet) {
    Queue& queue = queues_[queue_of(site, core, vnet)];
    queue.front = queue.front->next;
    offering_[site * vnets_ + vnet] &= ~(PortMask{queue.front == nullptr} << core);
    PortMask any = 0;
    for (unsigned other = 0; other < vnets_; ++other) {
        any |= offering_[site * vnets_ + other];
    }
    sending_.erase_if(site, any == 0);
}

void CoreQueues::clear() {
    std::ranges::fill(queues_, Queue{});
    std::ranges::fill(offering_, 0);
    sending_.clear();
}

std::optional<Injection> CoreQueues::offer(std::uint32_t site, InterfaceDevice& device,
                                           CorePins& pins) const {
    const InterfaceSite& at = sites_[site];
    for (unsigned queue = 0; queue < pins.offers.size(); ++queue) {
        const Outgoing* const oldest = queues_[at.first_queue + queue].front;
        FlitPins& flit = pins.offers[queue];
        flit.valid = oldest != nullptr;
        if (flit.valid) {
            flit.payload.resize(at.parameters.flit_bytes);
            oldest->write_flit(flit.header, flit.payload);
        }
    }
    device.inject(pins);
    if (pins.taken < 0) {
        return std::nullopt;
    }
    const auto queue = static_cast<unsigned>(pins.taken);
    return Injection{.vnet = queue % vnets_, .core = queue / vnets_};
}

}  // namespace cubenoc
