// The messages that wait at the cores' side of some interfaces: one queue for each core and virtual
// network of each. Every message enters a network through these, whoever sends it. Within a queue,
// the messages of one stream keep their order, and the streams take turns by packet.
#pragma once

#include <algorithm>

#include "hw/base/active_set.hpp"
#include "hw/interface/packetiser.hpp"
#include "hw/node/sites.hpp"
#include "hw/pins/device.hpp"

namespace cubenoc {

/// A message while it is queued. Its sender keeps it at one address until it has left the queue.
struct Outgoing {
    Outgoing() = default;
    /// Throws InvalidInput for a field that is out of range.
    Outgoing(const Design& design, const Message& of);

    /// Whether the next flit is offered as `last`, which makes the interface end its packet.
    bool at_last_flit() const { return header.offset + 1 == (cuts_short ? packet_end : flits); }
    /// Writes the next flit, but for its `head` and `tail`, which are the packetiser's to set.
    void write_flit(Header& to, std::span<std::byte> payload) const {
        to = header;
        to.last = at_last_flit();
        write_payload(message, header.offset, payload);
    }
    /// Makes the flit at `offset` the next, as the head of a packet.
    void begin_packet(std::uint32_t offset) {
        header.offset = offset;
        packet_end = offset + std::min<std::uint32_t>(packet_flits, flits - offset);
    }
    /// On a tree all messages of a core keep their order, since reductions are matched by it.
    unsigned stream() const { return message.tree == kNoTree ? message.stream : 0; }
    bool within_packet() const { return header.offset % packet_flits != 0; }

    Message message;
    /// Of the next flit.
    Header header;
    std::uint32_t flits = 0;
    /// The offset behind the packet of the next flit.
    std::uint32_t packet_end = 0;
    /// The sender's own number for it.
    MessageSlot slot = 0;
    std::uint16_t packet_flits = 0;
    /// Its packets are shorter than the interface would make them.
    bool cuts_short = false;
    /// That of its queue, as `queue_vnet` gives it.
    std::uint8_t vnet = 0;
    /// The next message of its stream.
    Outgoing* next = nullptr;
    /// Only the oldest message of a stream has these: the stream's newest message, and the oldest
    /// of the stream with the next higher number.
    Outgoing* newest = nullptr;
    Outgoing* next_stream = nullptr;
};

/// Interfaces are numbered by their place in `sites`, and cores within their interface.
class CoreQueues {
public:
    explicit CoreQueues(std::vector<InterfaceSite> sites);

    const std::vector<InterfaceSite>& sites() const { return sites_; }
    /// The interfaces that have a flit to offer.
    const ActiveSet& sending() const { return sending_; }

    void push(std::uint32_t site, Outgoing& outgoing);
    /// The message whose turn it is, in a queue that is not empty.
    Outgoing& front(std::uint32_t site, unsigned core, unsigned vnet) const {
        return *queues_[queue_of(site, core, vnet)].front;
    }
    /// The next flit of that message has been injected. Returns whether the message left the queue.
    bool advance(std::uint32_t site, unsigned core, unsigned vnet) {
        Outgoing& outgoing = front(site, core, vnet);
        return ++outgoing.header.offset == outgoing.packet_end && end_packet(site, core, vnet);
    }
    /// Until its packet has ended, that message keeps its turn against those that are pushed.
    void hold_front(std::uint32_t site, unsigned core, unsigned vnet) {
        queues_[queue_of(site, core, vnet)].held = true;
    }
    /// A queue that is paused offers nothing, although it has a message.
    void pause(std::uint32_t site, unsigned core, unsigned vnet, bool paused);
    void clear();

    /// The queues of one interface, as its Injector reads them.
    struct Port {
        PortMask offering(unsigned vnet) const {
            return queues.offering_[site * queues.vnets_ + vnet];
        }
        bool is_last(unsigned core, unsigned vnet) const {
            return queues.front(site, core, vnet).at_last_flit();
        }
        const Header& header(unsigned core, unsigned vnet) const {
            return queues.front(site, core, vnet).header;
        }

        const CoreQueues& queues;
        std::uint32_t site;
    };
    Port port(std::uint32_t site) const { return {*this, site}; }
    /// Shows the same offers to an interface with pins. Returns the core and the virtual network of
    /// the one that it takes.
    std::optional<Injection> offer(std::uint32_t site, InterfaceDevice& device,
                                   CorePins& pins) const;

private:
    struct Queue {
        Outgoing* front = nullptr;
        /// The oldest message of the stream with the lowest number.
        Outgoing* streams = nullptr;
        /// The next packet is of the first stream from this number on, or else of the lowest.
        unsigned turn = 0;
        bool held = false;

        /// Where the list of streams has, or would have, the first one from `stream` on.
        Outgoing*& from(unsigned stream);
        void choose_front();
    };

    std::uint32_t queue_of(std::uint32_t site, unsigned core, unsigned vnet) const {
        return sites_[site].first_queue + core * vnets_ + vnet;
    }
    bool end_packet(std::uint32_t site, unsigned core, unsigned vnet);
    /// Takes an interface that offers nothing out of `sending_`.
    void note_sending(std::uint32_t site);

    std::vector<InterfaceSite> sites_;
    /// With those of the slots.
    unsigned vnets_;
    std::vector<Queue> queues_;
    /// By interface and virtual network: the cores whose queues hold a message.
    std::vector<PortMask> offering_;
    ActiveSet sending_;
};

}  // namespace cubenoc
