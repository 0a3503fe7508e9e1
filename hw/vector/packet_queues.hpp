// Which packets come to each VC, in their order. A packet joins the queue when it is granted the VC
// upstream, and leaves it when it is granted the next. Its flits are only counted.
#pragma once

#include "hw/flit/packet_pool.hpp"

namespace cubenoc {

/// Each queue is a ring with one writer and one reader, and each of those keeps its own place. The
/// reader looks only once a flit has come, which is cycles later, so the two can be threads.
class PacketQueues {
public:
    /// Beside one packet for each slot of the buffer, a ring holds the packet whose head has not
    /// been sent, and the one that was read last.
    static constexpr unsigned kSparePlaces = 2;

    /// A queue is named by a port and a VC. The ports are the cells, and then the interfaces.
    PacketQueues(Arena& arena, std::uint32_t ports, unsigned vcs, unsigned buffer_flits)
        : vcs_(vcs),
          ring_(buffer_flits + kSparePlaces),
          places_(arena.allocate<Packet*>(std::size_t{ports} * vcs * ring_)) {}

    Packet** place(std::uint32_t port, unsigned vc, unsigned number) const {
        return &places_[std::size_t{port * vcs_ + vc} * ring_ + number];
    }
    std::uint8_t after(unsigned number) const { return number + 1 == ring_ ? 0 : number + 1; }

    Packet& front(std::uint32_t port, unsigned vc, unsigned read) const {
        return **place(port, vc, read);
    }
    Packet& last_read(std::uint32_t port, unsigned vc, unsigned read) const {
        return front(port, vc, (read == 0 ? ring_ : read) - 1);
    }

private:
    unsigned vcs_;
    unsigned ring_;
    Packet** places_;
};

}  // namespace cubenoc
