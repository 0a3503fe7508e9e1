// The state of eight routers, laid out for vector instructions. Every field has one byte for each
// port of each router, and such a place is called a cell. A mask of VCs or of ports fills one byte.
#pragma once

#include <cubenoc/types.hpp>

#include <array>
#include <cstdint>

namespace cubenoc {

/// The most ports of a router, and the most VCs of a port.
inline constexpr unsigned kRouterCells = 8;
inline constexpr unsigned kCellVcs = 8;
inline constexpr unsigned kBlockRouters = 8;
inline constexpr unsigned kBlockCells = kBlockRouters * kRouterCells;
/// A strip is a run of blocks.
inline constexpr unsigned kStripBlocks = 8;
inline constexpr unsigned kStripCells = kStripBlocks * kBlockCells;
inline constexpr unsigned kStripRouters = kStripBlocks * kBlockRouters;
/// The most that a cell can count.
inline constexpr unsigned kCellLimit = 255;

/// Cells are numbered through the network.
constexpr std::uint32_t cell_of(PortId port) {
    return index(port.router) * kRouterCells + port.port;
}

/// A vector instruction looks up a cell among 16, which are those of two routers. This is the
/// number among those of `port` of the router that has `cell`.
constexpr std::uint8_t lookup_index(unsigned cell, unsigned port) {
    return static_cast<std::uint8_t>((cell & kRouterCells) | port);
}

template <class Count>
struct alignas(64) CellsOf : std::array<Count, kBlockCells> {};
using Cells = CellsOf<std::uint8_t>;

/// A round-robin arbiter is kept as the mask of the requesters that come after its last winner.
struct Block {
    /// One VC of each input port, and the VC of that number of each output port.
    struct Vc {
        Cells flits{};
        /// The flits that its packet has yet to send, while it holds an output VC.
        Cells unsent{};
        /// The output that it holds or held last, as a `lookup_index` and as a mask.
        Cells out_port{};
        Cells out_vc{};
        /// The output ports for which this VC comes after the one that won last.
        Cells in_turn{};
        /// Of the output VC.
        Cells credits{};
        /// The input VC to which the output VC was last granted, as port * kCellVcs + VC.
        Cells last_holder{};
        /// Its places in PacketQueues: the input VC reads, and the output VC writes.
        Cells read{};
        Cells write{};
    };

    /// The input VCs that hold a flit.
    Cells occupied{};
    /// Those that hold an output VC.
    Cells holding{};
    /// The output VCs that no packet holds.
    Cells free{};
    /// Those that have a credit.
    Cells credited{};
    /// The flits in all of the input port's VCs, and the most that one of those has held.
    Cells flits{};
    Cells peak_flits{};
    /// The VCs whose front flit was a head without an output VC, when this cycle's flits had come.
    Cells heads{};
    /// `occupied`, as it was before the last switch allocation.
    Cells competed{};
    /// The `lookup_index` of the output port to which the input port last sent a flit.
    Cells last_output{};
    /// The switch allocator's arbiters: an input port's among the outputs, and an output port's
    /// among the inputs.
    Cells outputs_in_turn{};
    Cells inputs_in_turn{};
    /// The output port with which an input port stays, as in SwitchBidder.
    Cells stay{};

    /// What has been counted since it was last added to the BlockTotals.
    struct Recent {
        Cells flits_out{};
        Cells credit_stalls{};
        Cells switch_stalls{};
        /// 16 bits for each cell: first those of the even cells, and then of the odd ones.
        CellsOf<std::uint16_t> buffered_flit_cycles{};
    } recent;

    std::array<Vc, kCellVcs> vcs;
};

/// The counts of PortCounters, which are too wide for vectors.
struct BlockTotals {
    /// Adds the recent counts, and clears them.
    void take(Block::Recent& recent) {
        for (unsigned cell = 0; cell < kBlockCells; ++cell) {
            flits_out[cell] += recent.flits_out[cell];
            credit_stalls[cell] += recent.credit_stalls[cell];
            switch_stalls[cell] += recent.switch_stalls[cell];
        }
        for (unsigned pair = 0; pair < kBlockCells / 2; ++pair) {
            buffered_flit_cycles[2 * pair] += recent.buffered_flit_cycles[pair];
            buffered_flit_cycles[2 * pair + 1] +=
                recent.buffered_flit_cycles[kBlockCells / 2 + pair];
        }
        recent = {};
    }

    CellsOf<std::uint64_t> flits_out{};
    CellsOf<std::uint64_t> credit_stalls{};
    CellsOf<std::uint64_t> switch_stalls{};
    CellsOf<std::uint64_t> buffered_flit_cycles{};
    CellsOf<std::uint64_t> vc_busy_stalls{};
    CellsOf<std::uint64_t> vc_arbitration_stalls{};
};

}  // namespace cubenoc
