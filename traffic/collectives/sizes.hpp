// The sizes of an all-to-all whose messages are unequal: skewed towards the first ranks, or listed.
#pragma once

#include <cubenoc/schedule.hpp>

#include <vector>

namespace cubenoc {

/// Ordered pairs of ranks in all groups together, whether or not they exchange anything.
inline constexpr std::uint64_t kMaxSizedPairs = kMaxTransfers;

/// The ends are positions within a group.
struct PairBytes {
    std::uint32_t src = 0;
    std::uint32_t dst = 0;
    std::uint64_t bytes = 0;
};

/// At most one of the two is set. With neither, the messages are equal.
struct MessageSizes {
    /// Each member cuts its buffer so that member d gets a share in proportion to (d + 1)^-skew.
    double skew = 0;
    /// No pair is listed twice, and the others exchange nothing.
    std::vector<PairBytes> listed;

    bool equal() const { return skew == 0 && listed.empty(); }
    /// Collective::sizes for a group. `bytes` is the buffer that a skew cuts.
    std::vector<std::uint64_t> table(std::uint32_t members, std::uint64_t bytes) const;
};

/// The most other members that one member sends to, or receives from.
std::uint32_t most_partners(const Collective& alltoall, std::uint32_t members);

/// Calls `visit(src, dst, bytes)` for each pair of different members with bytes in `sizes`.
template <class Visit>
void each_sized_pair(std::span<const std::uint64_t> sizes, std::uint32_t members,
                     const Visit& visit) {
    for (std::uint32_t chunk = 0; chunk < sizes.size(); ++chunk) {
        if (sizes[chunk] > 0 && chunk / members != chunk % members) {
            visit(chunk / members, chunk % members, sizes[chunk]);
        }
    }
}

}  // namespace cubenoc
