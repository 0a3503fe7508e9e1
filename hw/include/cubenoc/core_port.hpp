// The port through which your SC_MODULE sends and receives whole messages as one core of a network.
// Give the module a CorePort, and bind it to `core(id)` of a Network or a StructuralNetwork.
#pragma once

#include <cubenoc/types.hpp>

#include <cstddef>
#include <optional>
#include <systemc>
#include <vector>

namespace cubenoc {

/// The messages that a core's port queues in each direction, for each virtual network, by default.
inline constexpr unsigned kCoreQueueMessages = 4;

struct CoreMessage {
    CoreId destination{};
    /// Of any size. The port keeps the bytes, and the receiver gets those that crossed the network.
    std::vector<std::byte> data;
    unsigned vnet = 0;
    /// The network fills in the rest: the sender, the cycle in which the message joined its
    /// interface's queue, and the cycle in which its last flit arrived.
    CoreId source{};
    Cycle created = 0;
    Cycle arrived = 0;
    /// These get the message too. On virtual network 0 it takes the tree, if the design has one,
    /// whose members are the sender and all destinations. Otherwise the interface sends copies.
    std::vector<CoreId> more_destinations;
};

/// Messages from one core to another on one virtual network are received in the order of sending.
/// A core whose queue of received messages is full refuses that virtual network's flits. They then
/// back up through the routers, until the senders' queues fill too.
///
/// What a module does takes effect at the first clock edge after the present time. The calls that
/// wait need an SC_THREAD. An SC_METHOD can be sensitive to the port, and call the others.
class CoreInterface : public virtual sc_core::sc_interface {
public:
    virtual CoreId id() const = 0;

    /// Waits for room in the queue. Both throw InvalidInput for a virtual network that does not
    /// exist, or a destination that has no port.
    virtual void send(CoreMessage message) = 0;
    /// Returns false, and sends nothing, if the queue is full.
    virtual bool try_send(const CoreMessage& message) = 0;

    /// Waits for the oldest message of that virtual network or, without one, of any.
    virtual CoreMessage receive(std::optional<unsigned> vnet = {}) = 0;
    virtual std::optional<CoreMessage> try_receive(std::optional<unsigned> vnet = {}) = 0;

    /// Notified when a message has come, or there is room again to send one.
    const sc_core::sc_event& default_event() const override = 0;
};

using CorePort = sc_core::sc_port<CoreInterface>;

}  // namespace cubenoc
