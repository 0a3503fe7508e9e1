// Where an MSCCL program's buffers lie among a schedule's places, and back from a place or a chunk
// to the buffer and offset that the file would give.
#pragma once

#include "traffic/formats/msccl_program.hpp"

#include <array>

namespace cubenoc::msccl {

/// Above the collective's own places come the input, the output and the scratch buffer, and then
/// the steps' private copies. In place, the smaller of input and output lies within the larger.
class Layout {
public:
    explicit Layout(const Program& program);

    /// The chunks that belong to one rank.
    std::uint32_t share() const { return chunks_ / static_cast<std::uint32_t>(sizes_.size()); }
    /// Whether that buffer holds only the rank's share.
    bool small_input() const { return is(CollectiveKind::allgather) || is(CollectiveKind::gather); }
    bool small_output() const {
        return is(CollectiveKind::reducescatter) || is(CollectiveKind::scatter);
    }
    /// The collective's own places, one for each of its chunks.
    std::uint32_t own_places() const;
    std::uint32_t size_of(std::uint32_t rank, Buffer buffer) const;
    std::uint32_t start_of(std::uint32_t rank, Buffer buffer) const;
    std::uint32_t first_private(std::uint32_t rank) const;

    /// "offset 0 of the scratch buffer s". One of the collective's own places stands for the output
    /// that is copied there.
    std::string place_name(std::uint32_t rank, std::uint32_t place) const;
    /// "the data from offset 1 of rank 2's input".
    std::string chunk_name(std::uint32_t chunk) const;

private:
    bool is(CollectiveKind kind) const { return kind_ == kind; }

    std::optional<CollectiveKind> kind_;
    std::uint32_t chunks_;
    bool in_place_;
    /// By rank and Buffer.
    std::vector<std::array<std::uint32_t, 3>> sizes_;
};

}  // namespace cubenoc::msccl
