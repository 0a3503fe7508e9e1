// The functions of Terminals for packets that are taken whole. They run for every flit, and so are
// compiled into their caller.
#pragma once

#include "hw/flit/payload.hpp"
#include "hw/node/terminals.hpp"

namespace cubenoc {

inline void Terminals::take_head(std::uint32_t site, unsigned vnet, Packet& packet) {
    Outgoing& outgoing = queues_.front(site, 0, vnet);
    const std::uint32_t first = outgoing.header.offset;
    const unsigned flits = outgoing.packet_end - first;
    packet.header = outgoing.header;
    packet.header.head = true;
    packet.flits = static_cast<std::uint8_t>(flits);
    packet.ends_in_last = outgoing.cuts_short || outgoing.packet_end == outgoing.flits;
    packet.header.tail = flits == 1;
    packet.header.last = flits == 1 && packet.ends_in_last;
    packet.slot = outgoing.slot;
    packet.way = {};
    write_payloads(outgoing.message, first, flit_bytes_, {packet.payloads(), flits * flit_bytes_});
    outgoing.header.offset = outgoing.packet_end - 1;
}

inline void Terminals::take_tail(std::uint32_t site, unsigned vnet) {
    const MessageSlot slot = queues_.front(site, 0, vnet).slot;
    if (queues_.advance(site, 0, vnet)) {
        injected_.push_back(slot);
    }
}

// Routers rewrite only a head, so the flits behind it have the header that the source gave them.
inline bool Terminals::deliver(CoreId core, Packet& packet, unsigned position, Cycle now) {
    Slot& slot = *slots_[packet.slot];
    Header& header = packet.header;
    announce(slot, {.message = slot.outgoing.message,
                    .slot = packet.slot,
                    .header = header,
                    .payload = {packet.payloads() + position * flit_bytes_, flit_bytes_},
                    .core = core,
                    .cycle = now,
                    .injected = packet.injected()[position],
                    .head_injected = packet.injected()[0]});
    if (header.tail) {
        return true;
    }
    if (header.head) {
        header.vc_class = header.phase = 0;
        header.head = false;
        header.route = slot.outgoing.message.route;
    }
    ++header.offset;
    header.tail = position + 2 == packet.flits;
    header.last = header.tail & packet.ends_in_last;
    return false;
}

}  // namespace cubenoc
