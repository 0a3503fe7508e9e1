#include "hw/node/core_queues.hpp"

#include <utility>

#include "hw/base/require.hpp"
#include "hw/flit/sideband.hpp"
#include "hw/node/pairs.hpp"

namespace cubenoc {

Outgoing::Outgoing(const Design& design, const Message& of)
    : message(of),
      header(first_header(design, of)),
      flits(static_cast<std::uint32_t>(flits_for(of.bytes, carried_bytes(design)))),
      packet_flits(of.packet_flits == 0 ? design.packet_flits : of.packet_flits),
      cuts_short(packet_flits < design.packet_flits),
      vnet(of.vnet) {
    require_range("the size of a message's packets", packet_flits, 1, design.packet_flits);
    if (of.tree != kNoTree) [[unlikely]] {
        packet_flits = 1;
        cuts_short = false;
        vnet = static_cast<std::uint8_t>(queue_vnet(design, of));
    } else if (design.router.vnet[of.vnet].ordered) [[unlikely]] {
        const Draws draws = pair_draws(design, of.vnet, of.source, of.destination);
        message.ties = draws.ties;
        message.intermediate = draws.intermediate;
        header = first_header(design, message);
    }
    begin_packet(0);
}

Outgoing*& CoreQueues::Queue::from(unsigned stream) {
    Outgoing** link = &streams;
    while (*link != nullptr && (*link)->stream() < stream) {
        link = &(*link)->next_stream;
    }
    return *link;
}

void CoreQueues::Queue::choose_front() {
    Outgoing* const due = from(turn);
    front = due == nullptr ? streams : due;
}

CoreQueues::CoreQueues(std::vector<InterfaceSite> sites)
    : sites_(std::move(sites)),
      vnets_(sites_.empty() ? 1 : core_vnets(sites_.front().parameters)),
      queues_(number_queues(sites_)),
      offering_(sites_.size() * vnets_),
      sending_(sites_.size()) {}

void CoreQueues::push(std::uint32_t site, Outgoing& outgoing) {
    const unsigned core = index(outgoing.message.source) - index(sites_[site].first_core);
    Queue& queue = queues_[queue_of(site, core, outgoing.vnet)];
    Outgoing*& oldest = queue.from(outgoing.stream());
    if (oldest != nullptr && oldest->stream() == outgoing.stream()) {
        std::exchange(oldest->newest, &outgoing)->next = &outgoing;
        return;
    }
    outgoing.newest = &outgoing;
    outgoing.next_stream = std::exchange(oldest, &outgoing);
    if (queue.front == nullptr) {
        queue.front = &outgoing;
    } else if (!queue.held && !queue.front->within_packet()) {
        // So the turns do not depend on the order in which streams send within one cycle.
        queue.choose_front();
    }
    offering_[site * vnets_ + outgoing.vnet] |= bit<PortMask>(core);
    sending_.insert(site);
}

bool CoreQueues::end_packet(std::uint32_t site, unsigned core, unsigned vnet) {
    Queue& queue = queues_[queue_of(site, core, vnet)];
    Outgoing& sent = *queue.front;
    queue.turn = sent.stream() + 1U;
    queue.held = false;
    if (sent.packet_end < sent.flits) {
        sent.begin_packet(sent.packet_end);
        queue.choose_front();
        return false;
    }
    if (sent.next != nullptr) {
        sent.next->newest = sent.newest;
        sent.next->next_stream = sent.next_stream;
    }
    queue.from(sent.stream()) = sent.next != nullptr ? sent.next : sent.next_stream;
    queue.choose_front();
    offering_[site * vnets_ + vnet] &= ~(PortMask{queue.front == nullptr} << core);
    note_sending(site);
    return true;
}

void CoreQueues::note_sending(std::uint32_t site) {
    PortMask any = 0;
    for (unsigned vnet = 0; vnet < vnets_; ++vnet) {
        any |= offering_[site * vnets_ + vnet];
    }
    sending_.erase_if(site, any == 0);
}

void CoreQueues::pause(std::uint32_t site, unsigned core, unsigned vnet, bool paused) {
    PortMask& offering = offering_[site * vnets_ + vnet];
    offering = paused ? offering & ~bit<PortMask>(core) : offering | bit<PortMask>(core);
    sending_.insert(site);
    note_sending(site);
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
        flit.valid = (port(site).offering(queue % vnets_) >> queue / vnets_ & 1U) != 0;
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
    return Injection{.vnet = queue % vnets_, .core = queue / vnets_, .joined = pins.joined};
}

}  // namespace cubenoc
