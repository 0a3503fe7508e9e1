// What the strips and the interfaces of the vector kernel share.
#pragma once

#include <atomic>

#include "hw/router/route_computer.hpp"
#include "hw/vector/cell_wires.hpp"
#include "hw/vector/packet_queues.hpp"

namespace cubenoc {

/// A cycle that is simulated.
struct Tick {
    Cycle now = 0;
    /// Unlike `now`, it leaves out the cycles that were skipped.
    std::uint64_t number = 0;
    /// As in CellWires.
    unsigned phase = 0;
};

/// Which strips are stepped. A step of a strip without work changes nothing, so the times are
/// generous, and threads that set one together need no order.
class Wakefulness {
public:
    Wakefulness(std::uint32_t strips, unsigned phases) : until_(strips), ticks_(2 * phases) {}

    bool awake(std::uint32_t strip, const Tick& tick) const {
        return tick.number < until_[strip].load(std::memory_order_relaxed);
    }
    /// Until all that is sent in this tick has arrived, and the strip's rows are clear again.
    void wake(std::uint32_t strip, const Tick& tick) {
        if (until_[strip].load(std::memory_order_relaxed) < tick.number + ticks_) [[unlikely]] {
            until_[strip].store(tick.number + ticks_ + kSpareTicks, std::memory_order_relaxed);
        }
    }

private:
    static constexpr unsigned kSpareTicks = 32;

    std::vector<std::atomic<std::uint64_t>> until_;
    unsigned ticks_;
};

struct VectorContext {
    VectorContext(const Design& of, std::span<const InterfaceSite> sites);

    std::uint32_t strips() const { return (wires.blocks() - 1) / kStripBlocks + 1; }

    const Design& design;
    /// Of one port.
    unsigned vcs;
    /// Whether a head bids for the switch in the cycle of its VC grant.
    bool allocations_merged;
    /// As in SwitchAllocator.
    bool stays;
    /// A block adds up its recent counts after so many cycles, before one can overflow.
    unsigned recent_cycles;
    std::vector<VcClasses> classes;
    CellWires wires;
    Arena arena;
    PacketQueues queues;
    Wakefulness wakefulness;
};

}  // namespace cubenoc
