#include "traffic/formats/msccl_layout.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cubenoc::msccl {

Layout::Layout(const Program& program)
    : kind_(program.kind),
      chunks_(program.chunks),
      in_place_(program.in_place),
      sizes_(program.gpus.size()) {
    for (std::size_t rank = 0; rank < sizes_.size(); ++rank) {
        const Gpu& gpu = program.gpus[rank];
        sizes_[rank] = {small_input() ? share() : std::max(chunks_, gpu.input_chunks),
                        small_output() ? share() : std::max(chunks_, gpu.output_chunks),
                        gpu.scratch_chunks};
    }
}

std::uint32_t Layout::own_places() const {
    return is(CollectiveKind::alltoall) ? chunks_ * sizes_.size() : chunks_;
}

std::uint32_t Layout::size_of(std::uint32_t rank, Buffer buffer) const {
    return sizes_[rank].at(static_cast<std::size_t>(buffer));
}

std::uint32_t Layout::start_of(std::uint32_t rank, Buffer buffer) const {
    if (buffer == Buffer::scratch || !in_place_) {
        return own_places() + static_cast<std::uint32_t>(buffer) * chunks_;
    }
    return own_places() + (size_of(rank, buffer) < chunks_ ? rank * share() : 0);
}

std::uint32_t Layout::first_private(std::uint32_t rank) const {
    return start_of(rank, Buffer::scratch) + size_of(rank, Buffer::scratch);
}

std::string Layout::place_name(std::uint32_t rank, std::uint32_t place) const {
    const auto at = [](std::uint32_t offset, std::string_view buffer) {
        return fmt::format("offset {} of the {}", offset, buffer);
    };
    if (place >= first_private(rank)) {
        return "the data of a message";
    }
    if (place >= start_of(rank, Buffer::scratch)) {
        return at(place - start_of(rank, Buffer::scratch), "scratch buffer s");
    }
    if (place < own_places()) {
        const std::uint32_t offset = is(CollectiveKind::alltoall)
                                         ? place / chunks_ * share() + place % share()
                                         : place % size_of(rank, Buffer::output);
        return at(offset, "output buffer o");
    }
    const std::uint32_t offset = place - own_places();
    if (in_place_ && !small_input() && !small_output()) {
        return at(offset, "buffer that is both i and o");
    }
    const bool input = in_place_ ? small_output() : offset < chunks_;
    return at(offset % chunks_, input ? "input buffer i" : "output buffer o");
}

std::string Layout::chunk_name(std::uint32_t chunk) const {
    if (!small_input() && !is(CollectiveKind::alltoall)) {
        return fmt::format("the data from offset {} of the input", chunk);
    }
    const std::uint32_t input_chunks = size_of(0, Buffer::input);
    return fmt::format("the data from offset {} of rank {}'s input", chunk % input_chunks,
                       chunk / input_chunks);
}

}  // namespace cubenoc::msccl
