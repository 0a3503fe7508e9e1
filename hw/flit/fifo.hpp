// The FIFOs of a set of VCs, as rings in one array.
#pragma once

#include <bit>
#include <vector>

#include "hw/flit/flit_pool.hpp"

namespace cubenoc {

/// The two ends of one FIFO. Its owner keeps it beside the rest of that VC's state.
struct FifoCursor {
    std::uint16_t read = 0;
    std::uint16_t write = 0;

    unsigned size() const { return static_cast<std::uint16_t>(write - read); }
    bool empty() const { return read == write; }
};

class FlitBuffers {
public:
    FlitBuffers(unsigned fifos, unsigned depth)
        : ring_(std::bit_ceil(depth)), slots_(std::size_t{fifos} * ring_) {}

    void push(unsigned fifo, FifoCursor& cursor, FlitRef flit) {
        slots_[slot(fifo, cursor.write++)] = flit;
    }
    FlitRef front(unsigned fifo, FifoCursor cursor) const {
        return slots_[slot(fifo, cursor.read)];
    }
    FlitRef pop(unsigned fifo, FifoCursor& cursor) const {
        return slots_[slot(fifo, cursor.read++)];
    }

private:
    unsigned slot(unsigned fifo, unsigned position) const {
        return fifo * ring_ + (position & (ring_ - 1));
    }

    unsigned ring_;
    std::vector<FlitRef> slots_;
};

}  // namespace cubenoc
