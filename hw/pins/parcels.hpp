// The cores of a network whose pins carry bytes and not flits, as those of AXI do. A message leaves
// its queue in parcels, and each flit is delivered with the bytes that have come out for it.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/routing.hpp>

#include <memory>

namespace cubenoc {

class FlitPool;
class Terminals;

/// Flits of one message that follow each other.
struct Parcel {
    Message message;
    bool ends_message = false;
    /// As the source sends them. An empty message has none.
    std::vector<std::byte> bytes;
    std::size_t arrived_bytes = 0;
    /// The flits' places in the pool, and how many of them have been delivered.
    std::vector<std::uint32_t> flits;
    std::size_t delivered_flits = 0;

    /// `more` is the next parcel of the same message.
    void append(const Parcel& more);
};

class Parcels {
public:
    /// Both outlive it.
    Parcels(const Design& design, Terminals& terminals);
    ~Parcels();
    Parcels(const Parcels&) = delete;
    Parcels& operator=(const Parcels&) = delete;

    /// The message whose turn it is at an endpoint; null if none waits.
    const Message* next(CoreId source, unsigned vnet);
    /// Injects flits of that message for as long as it keeps its turn: one, and further ones up to
    /// `most_bytes`.
    Parcel take(CoreId source, unsigned vnet, std::size_t most_bytes, Cycle now);
    /// The next bytes of a parcel have reached its destination.
    void receive(Parcel& parcel, std::span<const std::byte> bytes, Cycle now);

    bool stalled(CoreId endpoint, unsigned vnet, Cycle now) const;

private:
    const Design& design_;
    Terminals& terminals_;
    std::unique_ptr<FlitPool> pool_;
    /// By endpoint: the interfaces that have queues of it. The one in front has the turn.
    std::vector<std::vector<std::uint32_t>> sites_;
};

}  // namespace cubenoc
