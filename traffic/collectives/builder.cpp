#include "traffic/collectives/builder.hpp"

#include "hw/base/require.hpp"

#include <algorithm>

namespace cubenoc {

Builder::Builder(const Request& request, std::uint32_t chunks) {
    result_.schedule.ranks = request.ranks();
    result_.schedule.collectives.push_back({.kind = request.kind,
                                            .bytes = request.bytes,
                                            .chunks = chunks,
                                            .root = request.root,
                                            .sizes = request.sizes});
}

void Builder::send(std::uint32_t step, std::uint32_t src, std::uint32_t dst,
                   std::span<const ChunkRun> chunks, unsigned port) {
    if (!collective().sizes.empty()) {
        chunks = without_empty(chunks);
    }
    if (chunks.empty()) {
        return;
    }
    add(result_.schedule,
        {.step = step,
         .src = Rank{src},
         .dst = Rank{dst},
         .chunk = chunks.front().chunk,
         .count = chunks.front().count,
         .src_port = static_cast<std::uint8_t>(port),
         .dst_port = static_cast<std::uint8_t>(port)},
        {}, {}, chunks.subspan(1));
}

std::span<const ChunkRun> Builder::without_empty(std::span<const ChunkRun> chunks) {
    filled_.clear();
    for (const ChunkRun& run : chunks) {
        for (std::uint32_t chunk = run.chunk; chunk < run.chunk + run.count; ++chunk) {
            if (collective().sizes[chunk] > 0) {
                append_chunk(filled_, chunk);
            }
        }
    }
    return filled_;
}

std::span<Transfer> Builder::open_phase() {
    return std::span(result_.schedule.transfers).subspan(phase_first_);
}

void Builder::end_phase(Op op) {
    const std::span<Transfer> phase = open_phase();
    if (!std::ranges::is_sorted(phase, {}, &Transfer::step)) {
        std::ranges::stable_sort(phase, {}, &Transfer::step);
    }
    for (Transfer& transfer : phase) {
        transfer.step += steps_;
        transfer.op = op;
    }
    if (!phase.empty()) {
        steps_ = phase.back().step + 1;
    }
    phase_first_ += phase.size();
}

void Builder::end_phase_backwards(Op op) {
    const std::span<Transfer> phase = open_phase();
    if (!phase.empty()) {
        const std::uint32_t last = std::ranges::max(phase, {}, &Transfer::step).step;
        for (Transfer& transfer : phase) {
            transfer.step = last - transfer.step;
            std::swap(transfer.src, transfer.dst);
        }
        std::ranges::reverse(phase);
    }
    end_phase(op);
}

Generated Builder::finish(std::optional<double> formula_cycles) {
    // The formulas assume equal messages.
    result_.formula_cycles = collective().sizes.empty() ? formula_cycles : std::nullopt;
    return std::move(result_);
}

void append_chunk(std::vector<ChunkRun>& runs, std::uint32_t chunk, std::uint32_t count) {
    if (!runs.empty() && runs.back().chunk + runs.back().count == chunk) {
        runs.back().count += count;
    } else {
        runs.push_back({.chunk = chunk, .count = count});
    }
}

void require_room(double transfers, double chunk_moves) {
    if (transfers > kMaxTransfers) {
        refuse("it would take {:.0f} transfers, and the limit is {}", transfers, kMaxTransfers);
    }
    if (chunk_moves > kMaxChunkMoves) {
        refuse("it would move {:.0f} chunks, and the limit is {}", chunk_moves, kMaxChunkMoves);
    }
}

std::vector<CollectiveKind> all_collectives(std::initializer_list<CollectiveKind> but) {
    std::vector<CollectiveKind> kinds;
    for (const std::string& known : collective_names()) {
        const CollectiveKind kind = collective_kind(known);
        if (std::ranges::find(but, kind) == but.end()) {
            kinds.push_back(kind);
        }
    }
    return kinds;
}

unsigned passes(const Request& request) {
    return request.kind == CollectiveKind::allreduce ? 2 : 1;
}

double buffer_flits(const Request& request) {
    return static_cast<double>(request.bytes) / request.topology().link().flit_bytes;
}

double share_flits(const Request& request) {
    return passes(request) * buffer_flits(request) * (request.ranks() - 1) / request.ranks();
}

}  // namespace cubenoc
