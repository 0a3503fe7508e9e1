// Writes an algorithm's schedule phase by phase. Most phases are written once and serve twice: a
// broadcast run backwards is a reduce, a scatter a gather, and an all-gather a reduce-scatter.
#pragma once

#include <cubenoc/algorithm.hpp>

#include <span>
#include <vector>

namespace cubenoc {

class Builder {
public:
    /// `chunks` is as in Collective.
    explicit Builder(const Request& request, std::uint32_t chunks = 0);

    Collective& collective() { return result_.schedule.collectives.front(); }

    /// `step` counts from the start of the phase. Both ends use their port `port`. Chunks to
    /// which Request::sizes gives no bytes are left out, and so is a message of only such chunks.
    void send(std::uint32_t step, std::uint32_t src, std::uint32_t dst,
              std::span<const ChunkRun> chunks, unsigned port = 0);
    void send(std::uint32_t step, std::uint32_t src, std::uint32_t dst, ChunkRun chunks,
              unsigned port = 0) {
        send(step, src, dst, std::span(&chunks, 1), port);
    }

    /// Makes what was sent since the last phase a phase, behind the earlier ones.
    void end_phase(Op op);
    /// The same, with time and every transfer's direction reversed.
    void end_phase_backwards(Op op);

    Generated finish(std::optional<double> formula_cycles = {});

private:
    std::span<Transfer> open_phase();
    /// The result is a view of `filled_`.
    std::span<const ChunkRun> without_empty(std::span<const ChunkRun> chunks);

    Generated result_;
    std::size_t phase_first_ = 0;
    std::uint32_t steps_ = 0;
    std::vector<ChunkRun> filled_;
};

/// Appends `count` chunks from `chunk` on, to the last run if they follow on.
void append_chunk(std::vector<ChunkRun>& runs, std::uint32_t chunk, std::uint32_t count = 1);

/// Refuses a schedule of this size if it is past the limits, before it is built.
void require_room(double transfers, double chunk_moves);

/// Every collective but these.
std::vector<CollectiveKind> all_collectives(std::initializer_list<CollectiveKind> but = {});

/// 2 for an all-reduce, which is a reduce-scatter and an all-gather; else 1.
unsigned passes(const Request& request);

/// W, the flits of one buffer.
double buffer_flits(const Request& request);

/// The flits that each rank sends when it owns one share of the buffer: (P-1) W / P in each pass.
double share_flits(const Request& request);

}  // namespace cubenoc
