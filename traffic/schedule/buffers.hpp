// The ranks' memory during a run. Messages are filled from it, what arrives is added to it, and
// each result is compared with its collective's definition as soon as it is complete. A value has
// memory only from its first use to its last.
#pragma once

#include "traffic/schedule/plan.hpp"

namespace cubenoc {

class Buffers {
public:
    using Words = std::vector<std::uint32_t>;

    /// Throws InvalidInput past kMaxDataBytes.
    explicit Buffers(const Plan::Parts& plan);
    void reset();

    /// The chunks that a transfer sends, one behind the other.
    Words pack(TransferId transfer);
    /// Adds them, as they arrived at one destination after another, to the values that the transfer
    /// writes.
    void unpack(TransferId transfer, Words words);
    /// All transfers that write the value have been unpacked.
    void complete(ValueId value);

    const std::string& wrong_data() const { return wrong_data_; }

private:
    std::size_t words_in(ValueId value, Slice chunks) const;
    /// Gives the value its memory, with its input in it, unless it has that already.
    Words& open(ValueId value);
    std::span<std::uint32_t> open(ValueId value, Slice chunks);
    void release(ValueId value);
    void verify(const ChunkValue& value, std::uint32_t chunk, std::span<const std::uint32_t> words);

    const Plan::Parts& plan_;
    const DataFlow& flow_;
    std::vector<Words> words_;
    /// Reads that each value still has to serve, and one for its own completion.
    std::vector<std::uint32_t> uses_;
    /// For each collective, the sum of its workers' weights.
    std::vector<std::uint32_t> worker_weights_;
    std::string wrong_data_;
};

}  // namespace cubenoc
