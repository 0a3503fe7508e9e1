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

/// By block of a strip: a bit for each of its cells.
using CellMasks = std::array<std::uint64_t, kStripBlocks>;

/// An entry for each of some cells of a strip, in rising order.
template <class Entry>
class CellList {
public:
    /// Lists `entry(cell)` for those cells of some `blocks`, counting from the strip's first. How
    /// many a block has is as good as random to a branch predictor. So it writes kBatch at a time,
    /// where the spare ones are of the block's last cell, and counts only the real ones.
    template <unsigned kBatch, class MakeEntry>
    void assign(unsigned blocks, const CellMasks& masks, const MakeEntry& entry) {
        constexpr auto kLastCell = bit<std::uint64_t>(kBlockCells - 1);
        Entry* end = entries_.data();
        for (const unsigned block : Bits{blocks}) {
            std::uint64_t mask = masks[block];
            Entry* next = std::exchange(end, end + std::popcount(mask));
            do {
                for (unsigned turn = 0; turn < kBatch; ++turn, mask &= mask - 1) {
                    *next++ = entry(block * kBlockCells + lowest(mask | kLastCell));
                }
            } while (mask != 0);
        }
        size_ = end - entries_.data();
    }

    std::uint32_t size() const { return size_; }
    const Entry* begin() const { return entries_.data(); }
    const Entry* end() const { return entries_.data() + size_; }

private:
    std::uint32_t size_ = 0;
    std::array<Entry, kStripCells> entries_;
};

/// A flit or a credit for an interface.
class CoreSignal {
public:
    CoreSignal() = default;
    CoreSignal(std::uint32_t site, std::uint8_t vc_mask) : bits_(site << kCellVcs | vc_mask) {}

    std::uint32_t site() const { return bits_ >> kCellVcs; }
    VcMask vc_mask() const { return static_cast<std::uint8_t>(bits_); }
    unsigned vc() const { return lowest(bits_ | bit<unsigned>(kCellVcs)); }

private:
    std::uint32_t bits_;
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
    /// A block adds up its recent counts after so many cycles, before one can overflow.
    unsigned recent_cycles;
    std::vector<VcClasses> classes;
    CellWires wires;
    Arena arena;
    PacketQueues queues;
    Wakefulness wakefulness;
};

struct alignas(64) Strip {
    /// What has left for interfaces in one cycle.
    struct alignas(64) ToCores {
        CellList<CoreSignal> flits;
        CellList<CoreSignal> credits;
    };

    Strip(VectorContext& of, std::uint32_t strip);

    std::uint32_t first_block() const { return number * kStripBlocks; }
    std::uint32_t first_cell() const { return number * kStripCells; }

    /// Ends a cycle in which flits and credits have left by those cells of the busy blocks.
    void send(CellMasks& flits, CellMasks& credits, const Tick& tick);

    /// Moves a block's recent counts to its totals.
    void add_up(unsigned block) {
        if (std::exchange(recent_cycles[block], 0) > 0) {
            totals[block].take(blocks[block].recent);
        }
    }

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
    /// Those that had Block::heads then, and the cells that had them.
    unsigned blocks_with_heads = 0;
    CellMasks heads{};
    /// The blocks that took part in the last switch allocation, and the flits that won it.
    unsigned switched_blocks = 0;
    unsigned last_switched_flits = 0;
    /// The credits that have come in this cycle.
    unsigned new_credits = 0;
    std::uint64_t switched_flits = 0;
    std::uint64_t returned_credits = 0;
    /// By block: the cycles that its recent counts cover.
    std::array<std::uint8_t, kStripBlocks> recent_cycles{};
};

inline void Strip::send(CellMasks& flits, CellMasks& credits, const Tick& tick) {
    const CellWires& wires = context.wires;
    unsigned switched = 0;
    unsigned with_flits = 0;
    unsigned with_credits = 0;
    for (const unsigned block : Bits{busy_blocks}) {
        const std::uint64_t cores = wires.core_cells(first_block() + block);
        switched += std::popcount(flits[block]);
        with_flits |= unsigned{(flits[block] &= cores) != 0} << block;
        with_credits |= unsigned{(credits[block] &= cores) != 0} << block;
        if (++recent_cycles[block] == context.recent_cycles) [[unlikely]] {
            add_up(block);
        }
    }
    const auto signals_in = [&wires, first = first_cell()](const std::uint8_t* row) {
        return [&wires, first, row](unsigned cell) {
            return CoreSignal(wires.site_at(first + cell), row[first + cell]);
        };
    };
    to_cores[tick.phase].flits.assign<4>(with_flits, flits,
                                         signals_in(wires.sent(tick.phase).flits));
    to_cores[tick.phase].credits.assign<4>(with_credits, credits,
                                           signals_in(wires.sent(tick.phase).credits));
    switched_blocks = busy_blocks;
    last_switched_flits = switched;
    switched_flits += switched;
    if (busy_blocks != 0) {
        for (const std::uint32_t neighbour : neighbours) {
            context.wakefulness.wake(neighbour, tick);
        }
    }
}

/// The two halves of a strip's cycle, as in Datapath.
struct StripCycle {
    /// One for each set of vector instructions that this processor has, and the fastest first.
    static std::vector<StripCycle> available(unsigned vcs);

    void (*arrive)(Strip& strip, const Tick& tick);
    void (*advance)(Strip& strip, const Tick& tick);
};

}  // namespace cubenoc
