// Runs a schedule's transfers on symbols instead of data, and notes the values that they read and
// write.
#pragma once

#include <cubenoc/random.hpp>

#include "traffic/schedule/places.hpp"

namespace cubenoc {

/// Stands for a sum of one chunk's inputs: the wrapping sum of a 64-bit hash of each source in it.
/// Two different sums agree by a chance of about 2^-64.
using Fingerprint = std::uint64_t;

/// Sources count from the chunk's first, so the chunks of different owners have equal fingerprints
/// and can form one value.
constexpr Fingerprint source_fingerprint(std::uint32_t source) {
    return Random(source).next() | 1U;
}

/// What the ranks hold when all transfers have run.
struct FinalState {
    Places places;
    /// By value: that of each of its chunks.
    std::vector<Fingerprint> sums;
};

/// These fill in the values and moves of `flow`. They throw InvalidInput for a transfer that sends
/// what its rank lacks, adds different chunks or races with another of its step.
FinalState run_by_steps(const Schedule& schedule, DataFlow& flow);
FinalState run_in_order(const Schedule& schedule, std::span<const TransferId> order,
                        DataFlow& flow);

}  // namespace cubenoc
