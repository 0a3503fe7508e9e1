// A schedule's data as values that are written once. Each time a place is overwritten, or reduced
// into after it was read, it gets a new value; so a transfer waits only for the data that it sends.
#pragma once

#include "traffic/schedule/definition.hpp"
#include "traffic/schedule/tree_use.hpp"

namespace cubenoc {

using ValueId = std::uint32_t;

/// The content of one place for a time: the sum of an input, an earlier value and all that
/// transfers move into it.
struct ChunkValue {
    std::uint64_t bytes = 0;
    std::uint32_t collective = 0;
    Rank rank{};
    /// The chunk that it is a part of, whichever place it lies in.
    std::uint32_t chunk = 0;
    std::uint32_t place = 0;
    /// The value that its place held before.
    ValueId previous = kNoIndex;
    bool adds_previous = false;
    bool adds_input = false;
    /// Its place's last value, which the collective's definition fixes.
    bool result = false;
};

/// One chunk of one transfer, for one destination.
struct ChunkMove {
    ValueId from = 0;
    /// kNoIndex for a part of a sum that gets no result.
    ValueId to = kNoIndex;
};

struct DataFlow {
    std::vector<Definition> definitions;
    std::vector<ChunkValue> values;
    /// Transfer t has moves first_move[t] up to first_move[t + 1], one destination's after
    /// another's.
    std::vector<std::uint32_t> first_move;
    std::vector<ChunkMove> moves;
    /// Value v is node `transfers + v`.
    WaitGraph graph;
    TreeUse trees;
    /// For each of `trees.sums`, the additions that would give the same results, in their order.
    std::vector<std::vector<ChunkMove>> sum_moves;
};

inline std::span<const ChunkMove> moves_of(const DataFlow& flow, TransferId transfer) {
    return {flow.moves.data() + flow.first_move[transfer],
            flow.moves.data() + flow.first_move[transfer + 1]};
}

/// What the transfer adds to which value. The first part of a sum stands for all.
inline std::span<const ChunkMove> additions_of(const DataFlow& flow, TransferId transfer) {
    if (flow.trees.sums.empty() || flow.trees.sum_of[transfer] == kNoIndex) {
        return moves_of(flow, transfer);
    }
    return flow.trees.lead(transfer) == transfer ? flow.sum_moves[flow.trees.sum_of[transfer]]
                                                 : std::span<const ChunkMove>();
}

/// After `check_structure`, makes all other checks that need no network. The result refers to the
/// schedule's collectives.
DataFlow check_data_flow(const Schedule& schedule);

}  // namespace cubenoc
