// From masks of cells to a list, for the work that vector instructions cannot do.
#pragma once

#include <utility>

#include "hw/base/bits.hpp"
#include "hw/vector/block.hpp"

namespace cubenoc {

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

}  // namespace cubenoc
