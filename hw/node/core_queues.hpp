// The messages that wait at the cores' side of some interfaces: one queue for each core and virtual
// network of each. Every message enters a network through these, whoever sends it.
#pragma once

#include "hw/base/active_set.hpp"
#include "hw/interface/packetiser.hpp"
#include "hw/node/sites.hpp"
#include "hw/pins/device.hpp"

namespace cubenoc {

/// A message while it is queued. Its sender keeps it at one address until it has left the queue.
struct Outgoing {
    Outgoing() = default;
    /// Throws InvalidInput for a field that is out of range.
    Outgoing(const Design& design, const Message& of)
        : message(of),
          header(first_header(design, of)),
          flits(
              static_cast<std::uint32_t>(flits_for(of.bytes, design.topology->link().flit_bytes))) {
    }

    bool at_last_flit() const { return header.offset + 1 == flits; }
    /// Writes the next flit, but for its `head` and `tail`, which are the packetiser's to set.
    void write_flit(Header& to, std::span<std::byte> payload) const {
        to = header;
        to.last = at_last_flit();
        write_payload(message, header.offset, payload);
    }

    Message message;
    /// Of the next flit.
    Header header;
    std::uint32_t flits = 0;
    /// The sender's own number for it.
    MessageSlot slot = 0;
    Outgoing* next = nullptr;
};

/// Interfaces are numbered by their place in `sites`, and cores within their interface.
class CoreQueues {
public:
    explicit CoreQueues(std::vector<InterfaceSite> sites);

    const std::vector<InterfaceSite>& sites() const { return sites_; }
    /// The interfaces that have a message queued.
    const ActiveSet& sending() const { return sending_; }

    void push(std::uint32_t site, Outgoing& outgoing);
    /// The oldest message of a queue that is not empty.
    Outgoing& front(std::uint32_t site, unsigned core, unsigned vnet) const {
        return *queues_[queue_of(site, core, vnet)].front;
    }
    /// The next flit of that message has been injected. Returns whether the message left the queue.
    bool advance(std::uint32_t site, unsigned core, unsigned vnet) {
        Outgoing& outgoing = front(site, core, vnet);
        const bool last = ++outgoing.header.offset == outgoing.flits;
        if (last) {
            pop(site, core, vnet);
        }
        return last;
    }
    void clear();

    /// The queues of one interface, as its Injector reads them.
    struct Port {
        PortMask offering(unsigned vnet) const {
            return queues.offering_[site * queues.vnets_ + vnet];
        }
        bool is_last(unsigned core, unsigned vnet) const {
            return queues.front(site, core, vnet).at_last_flit();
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
        Outgoing* back = nullptr;
    };

    std::uint32_t queue_of(std::uint32_t site, unsigned core, unsigned vnet) const {
        return sites_[site].first_queue + core * vnets_ + vnet;
    }
    void pop(std::uint32_t site, unsigned core, unsigned vnet);

    std::vector<InterfaceSite> sites_;
    unsigned vnets_;
    std::vector<Queue> queues_;
    /// By interface and virtual network: the cores whose queues hold a message.
    std::vector<PortMask> offering_;
    ActiveSet sending_;
};

}  // namespace cubenoc
