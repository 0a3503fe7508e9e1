// A run of blocks that one thread steps together. Within a cycle, no strip reads what another
// writes.
#pragma once

#include <cubenoc/fabric.hpp>

#include <atomic>

#include "hw/pins/device.hpp"
#include "hw/router/route_computer.hpp"
#include "hw/vector/cell_wires.hpp"
#include "hw/vector/packet_queues.hpp"

namespace cubenoc {

inline constexpr unsigned kStripBlocks = 8;
inline constexpr unsigned kStripCells = kStripBlocks * kBlockCells;
inline constexpr unsigned kStripRouters = kStripBlocks * kBlockRouters;

/// A cycle that is simulated.
struct Tick {
    Cycle now = 0;
    /// Unlike `now`, it leaves out the cycles that were skipped.
    std::uint64_t number = 0;
    /// As in CellWires.
    unsigned phase = 0;
};

/// Some cells of a strip, counted from its first, in rising order.
struct CellList {
    /// Adds the cells of a block that `mask` names. How many those are is as good as random to a
    /// branch predictor, so it writes kBatch at a time and counts only the real ones.
    template <unsigned kBatch>
    void add(unsigned block, std::uint64_t mask) {
        std::uint16_t* next = &cells[size];
        size += std::popcount(mask);
        do {
            for (unsigned turn = 0; turn < kBatch; ++turn, mask &= mask - 1) {
                *next++ = static_cast<std::uint16_t>(block * kBlockCells + lowest(mask));
            }
        } while (mask != 0);
    }
    const std::uint16_t* begin() const { return cells.data(); }
    const std::uint16_t* end() const { return cells.data() + size; }

    std::uint32_t size = 0;
    std::array<std::uint16_t, kStripCells> cells;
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

/// What the strips and the interfaces of one network share.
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
    std::vector<VcClasses> classes;
    CellWires wires;
    PacketQueues queues;
    Wakefulness wakefulness;
};

struct alignas(64) Strip {
    /// The cells whose flits, and whose credits, have left for interfaces in one cycle.
    struct alignas(64) ToCores {
        CellList flits;
        CellList credits;
    };

    Strip(VectorContext& of, std::uint32_t strip);

    std::uint32_t first_block() const { return number * kStripBlocks; }
    std::uint32_t first_cell() const { return number * kStripCells; }

    /// As in Datapath. `cell` counts from the strip's first.
    PortCounters counters(unsigned cell);
    void list_waiting(std::vector<WaitingVc>& waiting) const;
    /// In the last cycle that was stepped.
    Activity activity() const;

    VectorContext& context;
    std::uint32_t number;
    std::vector<Block> blocks;
    std::vector<BlockTotals> totals;
    std::vector<RouteComputer> route_computers;
    /// The strips to which it has links, itself among them.
    std::vector<std::uint32_t> neighbours;
    /// By phase.
    std::vector<ToCores> to_cores;

    /// A bit for each block that held a flit once this cycle's had come.
    alignas(64) unsigned busy_blocks = 0;
    /// Those that took part in the last switch allocation, and the flits that won it.
    unsigned switched_blocks = 0;
    unsigned last_switched_flits = 0;
    /// The credits that have come in this cycle.
    unsigned new_credits = 0;
    std::uint64_t switched_flits = 0;
    std::uint64_t returned_credits = 0;
    /// By block: the cycles that its recent counts cover.
    std::array<std::uint8_t, kStripBlocks> recent_cycles{};
};

/// The two halves of a strip's cycle, as in Datapath.
struct StripCycle {
    /// One for each set of vector instructions that this processor has, and the fastest first.
    static std::vector<StripCycle> available(unsigned vcs);

    void (*arrive)(Strip& strip, const Tick& tick);
    void (*advance)(Strip& strip, const Tick& tick);
};

}  // namespace cubenoc
