// Whole packets, for a datapath that counts their flits and moves only a pointer to each packet.
#pragma once

#include <cubenoc/message.hpp>

#include <vector>

#include "hw/base/arena.hpp"

namespace cubenoc {

/// One cache line, which is all that the routers read. Behind it lie the cycles in which its flits
/// were injected, and then their payloads.
struct alignas(64) Packet {
    /// That of the head. From the head's arrival on, that of the flit which arrived last.
    [[no_unique_address]] Header header;
    std::uint8_t flits = 0;
    /// Its tail has the mark Header::last.
    bool ends_in_last = false;
    MessageSlot slot = 0;

    /// What route computation has found, which holds until the head has left so many `routers`.
    struct Way {
        std::uint16_t routers = 0;
        std::uint8_t port = 0;
        std::uint8_t vcs = 0;
        std::uint8_t vc_class = 0;
        std::uint8_t phase = 0;
    } way;

    Cycle* injected() { return reinterpret_cast<Cycle*>(this + 1); }
    std::byte* payloads() { return reinterpret_cast<std::byte*>(injected() + flits); }
};

static_assert(sizeof(Packet) == 64);

/// A packet keeps its address, so that one thread can allocate while others read.
class PacketPool {
public:
    static constexpr std::size_t record_bytes(unsigned packet_flits, unsigned flit_bytes) {
        return sizeof(Packet) + packet_flits * (sizeof(Cycle) + flit_bytes);
    }

    PacketPool(unsigned packet_flits, unsigned flit_bytes)
        : lines_((record_bytes(packet_flits, flit_bytes) - 1) / sizeof(Packet) + 1) {}

    /// The record holds whatever its last user left.
    Packet& allocate() {
        if (free_.empty()) [[unlikely]] {
            return arena_.array<Packet>(lines_).front();
        }
        Packet& packet = *free_.back();
        free_.pop_back();
        return packet;
    }
    void release(Packet& packet) { free_.push_back(&packet); }

private:
    std::size_t lines_;
    Arena arena_;
    std::vector<Packet*> free_;
};

}  // namespace cubenoc
