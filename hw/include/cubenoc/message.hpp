// What a core hands to the network, and how a program hears what became of it.
#pragma once

#include <cubenoc/flit.hpp>

#include <optional>

namespace cubenoc {

struct Message {
    /// Chosen by the sender, and unique among its messages in flight from that core.
    std::uint32_t id = 0;
    CoreId source{};
    CoreId destination{};
    /// An empty message still takes one flit.
    std::uint64_t bytes = 0;
    /// Null, for a test pattern; or `bytes` bytes that stay unchanged until it is delivered.
    const std::byte* data = nullptr;
    /// When it became ready, if that was before it is sent. Latency counts from here.
    Cycle created = kNever;
    std::uint8_t vnet = 0;
    /// The random draws of the routing function, for all of the message's packets. On an ordered
    /// virtual network the fabric replaces them by those of the source and destination.
    std::uint16_t ties = 0;
    RouterId intermediate{};
    /// Unset, the source rotates over its ports and the last router takes the freest. On an
    /// ordered virtual network each pair of endpoints has fixed ports instead. There a message
    /// that names a port or a route keeps its order only with those that name the same.
    std::optional<std::uint8_t> injection_port;
    std::optional<std::uint8_t> ejection_port;
    /// A source route, which must outlive the delivery; empty to use the routing function.
    std::span<const Hop> route;
    /// Messages of one stream leave a port in the order of their sending. Those of different
    /// streams that wait there for one virtual network take turns by packet.
    std::uint16_t stream = 0;
    /// The size of its packets, up to Design::packet_flits; 0 for that size.
    std::uint16_t packet_flits = 0;
    /// A tree of which the source is a member; see <cubenoc/trees.hpp>. The tree then decides where
    /// the message goes, and the fields for its destination, its way and its packets do not count.
    TreeId tree = kNoTree;
    TreeOperation operation = TreeOperation::multicast;
    /// Only the tree's root gets the result of this reduction.
    bool to_root = false;
};

constexpr std::uint64_t flits_for(std::uint64_t bytes, unsigned flit_bytes) {
    return bytes == 0 ? 1 : (bytes + flit_bytes - 1) / flit_bytes;
}

/// Fills `payload` with what flit `offset` of `message` carries: its data, padded with zeros, or
/// the test pattern.
void write_payload(const Message& message, std::uint32_t offset, std::span<std::byte> payload);

/// A small number that stands for a message from its sending to its delivery, and is then reused.
/// Observers index their own tables with it.
using MessageSlot = std::uint32_t;

/// A flit in the cycle in which a core takes it. Header and payload are what crossed the network.
struct Arrival {
    const Message& message;
    MessageSlot slot;
    const Header& header;
    std::span<const std::byte> payload;
    /// The core that took it.
    CoreId core;
    Cycle cycle;
    /// When this flit, and the head of its packet, left the source's queue.
    Cycle injected;
    Cycle head_injected;
};

/// Copies a flit's payload to its place among its message's bytes, as far as those reach.
void read_payload(const Arrival& arrival, std::span<std::byte> message_bytes);

/// Hears of messages and flits: of all as a monitor, or of its own as their owner. Events of one
/// cycle come in no promised order.
class Observer {
public:
    virtual ~Observer() = default;
    /// The message has joined its port's queue, with `created` and `injection_port` filled in.
    virtual void on_sent(const Message& /*message*/, MessageSlot /*slot*/, Cycle /*now*/) {}
    /// Its last flit has left that queue.
    virtual void on_injected(const Message& /*message*/, MessageSlot /*slot*/, Cycle /*now*/) {}
    virtual void on_flit(const Arrival& /*arrival*/) {}
    /// All its flits have arrived.
    virtual void on_delivered(const Message& /*message*/, MessageSlot /*slot*/, Cycle /*now*/) {}
    /// Called in each simulated cycle, after its arrivals and before its injections: the place to
    /// send. Returns the next cycle that must be simulated even if the network is empty.
    virtual Cycle on_cycle(Cycle /*now*/) { return kNever; }
};

}  // namespace cubenoc
