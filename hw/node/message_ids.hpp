// The ids of the owned messages in flight. A flit is known by its source, id and offset, and each
// owner numbers its messages without knowing of the others, so a clash must be found and resolved.
#pragma once

#include <cubenoc/message.hpp>

#include <unordered_set>

namespace cubenoc {

class MessageIds {
public:
    /// The message's id, if no message in flight from its core has that; else an id that none has.
    std::uint32_t unused_id(const Message& message) const {
        // Owners count up from 0, so the upper half is nearly empty.
        constexpr std::uint32_t kUpperHalf = 1U << 31U;
        std::uint32_t id = message.id;
        while (in_flight_.contains(key(message.source, id))) {
            id = id < kUpperHalf ? id + kUpperHalf : id + 1;
        }
        return id;
    }

    void insert(const Message& message) { in_flight_.insert(key(message.source, message.id)); }
    void erase(const Message& message) { in_flight_.erase(key(message.source, message.id)); }

private:
    static std::uint64_t key(CoreId source, std::uint32_t id) {
        return std::uint64_t{index(source)} << 32U | id;
    }

    std::unordered_set<std::uint64_t> in_flight_;
};

}  // namespace cubenoc
