// A run of blocks that one thread steps together. Within a cycle, no strip reads what another
// writes.
#pragma once

#include <cubenoc/fabric.hpp>

#include "hw/pins/device.hpp"
#include "hw/vector/cell_list.hpp"
#include "hw/vector/vector_context.hpp"

namespace cubenoc {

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

    /// Wakes the busy blocks, and those to which they have sent.
    void wake_receivers(const CellMasks& flits, const CellMasks& credits, const Tick& tick);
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
    /// By phase.
    std::vector<ToCores> to_cores;

    /// A bit for each block that is stepped in this cycle.
    alignas(64) unsigned awake_blocks = 0;
    /// Those that held a flit once this cycle's had come.
    unsigned busy_blocks = 0;
    /// Those that had Block::heads then, and the cells that had them.
    unsigned blocks_with_heads = 0;
    CellMasks heads{};
    /// The blocks that took part in the last switch allocation, and the flits that won it.
    unsigned switched_blocks = 0;
    unsigned last_switched_flits = 0;
    /// The present period, if the strip has woken all its blocks and their neighbours in it.
    std::optional<unsigned> woke_all_in;
    /// The credits that have come in this cycle.
    unsigned new_credits = 0;
    std::uint64_t switched_flits = 0;
    std::uint64_t returned_credits = 0;
    /// By block: the cycles that its recent counts cover.
    std::array<std::uint8_t, kStripBlocks> recent_cycles{};
};

inline void Strip::send(CellMasks& flits, CellMasks& credits, const Tick& tick) {
    const CellWires& wires = context.wires;
    if (woke_all_in != tick.period) {
        wake_receivers(flits, credits, tick);
    }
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
}

/// The two halves of a strip's cycle, as in Datapath.
struct StripCycle {
    /// One for each set of vector instructions that this processor has, and the fastest first.
    static std::vector<StripCycle> available(unsigned vcs);

    void (*arrive)(Strip& strip, const Tick& tick);
    void (*advance)(Strip& strip, const Tick& tick);
};

}  // namespace cubenoc
