// The flit buffer of one port: a queue for each VC, as rings in one array.
#pragma once

#include <bit>

#include "hw/base/arena.hpp"
#include "hw/flit/flit_pool.hpp"

namespace cubenoc {

/// The two ends of one queue. Its owner keeps it beside the rest of that VC's state.
struct FifoCursor {
    std::uint16_t read = 0;
    std::uint16_t write = 0;

    unsigned size() const { return static_cast<std::uint16_t>(write - read); }
    bool empty() const { return read == write; }
};

/// Credits keep a queue from overflowing, so the buffer does not check.
class Fifo {
public:
    Fifo(Arena& arena, unsigned queues, unsigned depth_flits)
        : ring_(std::bit_ceil(depth_flits)),
          slots_(arena.array<FlitRef>(std::size_t{queues} * ring_).data()) {}

    void push(unsigned queue, FifoCursor& cursor, FlitRef flit) const {
        slots_[slot(queue, cursor.write++)] = flit;
    }
    FlitRef front(unsigned queue, FifoCursor cursor) const {
        return slots_[slot(queue, cursor.read)];
    }
    FlitRef pop(unsigned queue, FifoCursor& cursor) const {
        return slots_[slot(queue, cursor.read++)];
    }

private:
    unsigned slot(unsigned queue, unsigned position) const {
        return queue * ring_ + (position & (ring_ - 1));
    }

    unsigned ring_;
    FlitRef* slots_;
};

}  // namespace cubenoc
