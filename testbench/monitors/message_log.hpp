// When the messages of a run were in the network, so that a slow transfer's rivals can be found
// afterwards. A long run keeps a random sample, in which a message's chance grows with its size.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/routing.hpp>

#include <algorithm>

namespace cubenoc {

struct LoggedMessage {
    /// Its `data` is gone.
    Message message;
    /// It joined its port's queue, its last flit left there, and its last flit arrived.
    Cycle sent = 0;
    Cycle injected = 0;
    Cycle delivered = 0;
    /// It stays in the sample while this is at least the sample's grain.
    double priority = 0;
};

class MessageLog {
public:
    static constexpr std::size_t kCapacity = 1U << 15U;

    /// The design must outlive it.
    explicit MessageLog(const Design& design, std::size_t capacity = kCapacity)
        : design_(design), capacity_(capacity) {}

    void on_sent(MessageSlot slot, Cycle now);
    void on_injected(MessageSlot slot, Cycle now) { under_way_[slot].injected = now; }
    void on_delivered(const Message& message, MessageSlot slot, Cycle now);

    /// Leaves at most so many.
    void thin(std::size_t messages);
    /// In the order of their sending, whatever the order of a cycle's events was.
    const std::vector<LoggedMessage>& sorted();
    /// The flits that a message stands for: its own, or the grain if that is more.
    double weight_flits(const Message& message) const;
    /// Messages of this many flits or more are all kept.
    double grain_flits() const { return grain_flits_; }

private:
    struct UnderWay {
        Cycle sent = 0;
        Cycle injected = 0;
    };

    const Design& design_;
    std::size_t capacity_;
    /// By slot.
    std::vector<UnderWay> under_way_;
    std::vector<LoggedMessage> kept_;
    double grain_flits_ = 1;
};

inline std::uint64_t flits_of(const Design& design, const Message& message) {
    return flits_for(message.bytes, design.topology->link().flit_bytes);
}

/// Of its first packet.
inline std::uint64_t packet_flits_of(const Design& design, const Message& message) {
    return std::min<std::uint64_t>(flits_of(design, message), message.packet_flits > 0
                                                                  ? message.packet_flits
                                                                  : design.packet_flits);
}

/// Observers hear of one multicast or sum on a tree as a message for each member. This is true for
/// one of those, and for every other message.
bool stands_for_its_flits(const Design& design, const Message& message);

}  // namespace cubenoc
