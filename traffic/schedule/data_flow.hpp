// A schedule's data as values that are written once. Each time a place is overwritten, or reduced
// into after it was read, it gets a new value; so a transfer waits only for the data that it sends.
#pragma once

#include "traffic/schedule/definition.hpp"
#include "traffic/schedule/pools.hpp"
#include "traffic/schedule/tree_use.hpp"

namespace cubenoc {

using ValueId = std::uint32_t;

/// How many chunks a value may have.
enum class Grain : std::uint8_t {
    /// Any run that all its writers write as a whole, so the flow grows with the schedule's runs.
    runs,
    /// One.
    chunks
};

/// The content of consecutive places for a time: the sum of an input, a part of an earlier value
/// and all that transfers move into it. Each of those covers all its chunks.
struct ChunkValue {
    std::uint32_t collective = 0;
    Rank rank{};
    /// The chunks that it is a part of, whichever places they lie in.
    Slice chunks;
    /// That of its first chunk.
    std::uint32_t place = 0;
    /// The value that its last place held before.
    ValueId previous = kNoIndex;
    /// From the first to the last of its chunks that end as a result of the collective.
    Slice results;
    bool adds_previous = false;
    bool adds_input = false;
};

/// Consecutive chunks of one transfer, for one destination. Both values contain them.
struct ChunkMove {
    ValueId from = 0;
    /// kNoIndex for a part of a sum that gets no result.
    ValueId to = kNoIndex;
    Slice chunks;
};

struct DataFlow {
    Grain grain = Grain::runs;
    std::vector<Definition> definitions;
    std::vector<ChunkValue> values;
    /// By transfer, its share of `moves`: one destination's after another's.
    std::vector<Slice> moves_of;
    std::vector<ChunkMove> moves;
    /// Value v is node `transfers + v`.
    WaitGraph graph;
    TreeUse trees;
    /// For each of `trees.sums`, the additions that would give the same results, in their order.
    std::vector<std::vector<ChunkMove>> sum_moves;
};

inline std::span<const ChunkMove> moves_of(const DataFlow& flow, TransferId transfer) {
    return pool_items(flow.moves, flow.moves_of[transfer]);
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

/// The same at a given grain. Both grains accept the same schedules and give the same dependencies.
/// But only single chunks tell which transfer is at fault, and only they serve Ordering::after.
DataFlow check_data_flow(const Schedule& schedule, Grain grain);

}  // namespace cubenoc
