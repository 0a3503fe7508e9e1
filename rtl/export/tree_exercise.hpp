// What an exported testbench sends on the design's trees, and what must arrive. A flit on a tree
// does not name its message, so the testbench compares a checksum of all that arrive.
#pragma once

#include <cubenoc/fabric.hpp>

#include <deque>

namespace cubenoc {

class TreeExercise {
public:
    /// Rebuilds the empty fabric from parts whose pins it can watch. It must outlive the fabric's
    /// run. With `timed`, the checksum covers the cycles too.
    void watch(Fabric& fabric, bool timed);

    /// On each tree: a multicast, an all-reduce and a reduction to the root. They carry what
    /// cubenoc_exerciser gives its records from `first_record` on.
    std::vector<Message> messages(const Design& design, std::uint32_t first_record,
                                  std::uint32_t most_flits, std::uint64_t seed);

    std::uint32_t flits() const { return flits_; }
    std::uint32_t checksum() const { return checksum_; }
    Cycle last_cycle() const { return last_cycle_; }

private:
    class Tap;

    std::deque<std::vector<std::uint32_t>> payloads_;
    std::uint32_t flits_ = 0;
    std::uint32_t checksum_ = 0;
    Cycle last_cycle_ = 0;
};

}  // namespace cubenoc
