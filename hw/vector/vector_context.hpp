// What the strips and the interfaces of the vector kernel share.
#pragma once

#include <atomic>

#include "hw/router/route_computer.hpp"
#include "hw/vector/cell_wires.hpp"
#include "hw/vector/packet_queues.hpp"

namespace cubenoc {

/// A cycle that is simulated. The cycles that are skipped take no period and no phase.
struct Tick {
    Cycle now = 0;
    /// As in Wakefulness.
    unsigned period = 0;
    /// As in CellWires.
    unsigned phase = 0;
};

/// Which blocks are stepped. The ticks are divided into periods, and a block that is woken stays
/// awake through the next period. By then all that was sent has arrived, and the block's rows are
/// clear again. A step of a block without work changes nothing, so threads need no order here.
class Wakefulness {
public:
    Wakefulness(std::uint32_t strips, unsigned phases)
        : woken_(strips), period_bits_(std::bit_width(2 * phases)) {}

    /// A bit for each block of the strip.
    unsigned awake(std::uint32_t strip, const Tick& tick) const {
        return woken_[strip][tick.period].load(std::memory_order_relaxed) |
               woken_[strip][(tick.period - 1) % kPeriods].load(std::memory_order_relaxed);
    }
    void wake(std::uint32_t block, const Tick& tick) { wake_if(true, block, tick); }
    void wake_if(bool needed, std::uint32_t block, const Tick& tick) {
        std::atomic<std::uint8_t>& blocks = woken_[block / kStripBlocks][tick.period];
        const unsigned missing = unsigned{needed} << block % kStripBlocks &
                                 ~unsigned{blocks.load(std::memory_order_relaxed)};
        if (missing != 0) [[unlikely]] {
            blocks.fetch_or(missing, std::memory_order_relaxed);
        }
    }

    /// Counts a tick, and returns its period. The routers may still be in the tick before.
    unsigned next_tick() {
        const unsigned period = ++ticks_ >> period_bits_ & (kPeriods - 1);
        if (ticks_ % bit<std::uint64_t>(period_bits_) == 0) {
            for (auto& of_strip : woken_) {
                of_strip[period].store(0, std::memory_order_relaxed);
            }
        }
        return period;
    }

private:
    static constexpr unsigned kPeriods = 4;

    /// By strip and period.
    std::vector<std::array<std::atomic<std::uint8_t>, kPeriods>> woken_;
    unsigned period_bits_;
    alignas(64) std::uint64_t ticks_ = 0;
};

struct VectorContext {
    VectorContext(const Design& of, std::span<const InterfaceSite> sites);

    std::uint32_t strips() const { return (wires.blocks() - 1) / kStripBlocks + 1; }

    const Design& design;
    /// Of one port.
    unsigned vcs;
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
