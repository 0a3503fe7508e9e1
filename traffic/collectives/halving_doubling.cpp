// halving_doubling: in step s a rank gives half of what it holds to the rank 2^s away, so the
// largest messages go the shortest way; doubling is the same backwards. Ranks pair up if their
// number is a power of two. Otherwise each sends to r + 2^s, which takes no extra step and no extra
// data.
#include "hw/base/arithmetic.hpp"
#include "hw/base/bits.hpp"
#include "traffic/collectives/hierarchy.hpp"
#include "traffic/collectives/job.hpp"
#include "traffic/collectives/tree.hpp"

#include <bit>

namespace cubenoc {
namespace {

LineRule halving_line(std::uint32_t size) {
    const std::uint32_t rounds = ceil_log(2, size);
    if (!std::has_single_bit(size)) {
        return {.rounds = rounds,
                .peer = [size](auto place, auto round) { return (place + (1U << round)) % size; },
                .departure = [size](auto place,
                                    auto owner) { return lowest((owner + size - place) % size); }};
    }
    std::vector<std::uint32_t> bit_reversed(size);
    for (std::uint32_t owner = 1; owner < size; ++owner) {
        bit_reversed[owner] = bit_reversed[owner / 2] / 2 + (owner % 2) * (size / 2);
    }
    return {.rounds = rounds,
            .peer = [](auto place, auto round) { return place ^ (1U << round); },
            .departure = [](auto place, auto owner) { return lowest(place ^ owner); },
            .positions = bit_reversed};
}

/// The ranks past the greatest power of two hand their data to a partner.
void fold_in(Builder& builder, std::uint32_t ranks) {
    const std::uint32_t paired = std::bit_floor(ranks);
    for (std::uint32_t rank = paired; rank < ranks; ++rank) {
        builder.send(0, rank, rank - paired, ChunkRun{});
    }
}

/// Halving a single flit saves nothing, so partners exchange whole buffers, in half the steps.
Generated exchange_whole_buffers(const Request& request) {
    const std::uint32_t paired = std::bit_floor(request.ranks());
    require_room(static_cast<double>(paired) * (lowest(paired) + 2), 0);
    Builder builder(request, 1);
    fold_in(builder, request.ranks());
    builder.end_phase(Op::reduce);
    for (std::uint32_t step = 0; step < lowest(paired); ++step) {
        for (std::uint32_t rank = 0; rank < paired; ++rank) {
            builder.send(step, rank, rank ^ (1U << step), ChunkRun{});
        }
    }
    builder.end_phase(Op::reduce);
    fold_in(builder, request.ranks());
    builder.end_phase_backwards(Op::copy);
    return builder.finish();
}

/// A chunk moves 2^s ranks on in step s if that bit of its distance is set.
Generated alltoall_by_bits(const Request& request) {
    const std::uint32_t ranks = request.ranks();
    const std::uint32_t steps = ceil_log(2, ranks);
    require_room(0, static_cast<double>(ranks) * ranks * steps / 2);
    Builder builder(request);
    std::vector<ChunkRun> runs;
    for (std::uint32_t step = 0; step < steps; ++step) {
        const std::uint32_t jump = 1U << step;
        for (std::uint32_t rank = 0; rank < ranks; ++rank) {
            runs.clear();
            for (std::uint32_t distance = jump; distance < ranks;
                 distance = (distance + 1) | jump) {
                const std::uint32_t source = (rank + ranks - distance % jump) % ranks;
                append_chunk(runs, source * ranks + (source + distance) % ranks);
            }
            builder.send(step, rank, (rank + jump) % ranks, runs);
        }
    }
    builder.end_phase(Op::copy);
    return builder.finish();
}

/// A broadcast is a scatter and an all-gather; a reduce is the two backwards.
Generated halve_from_root(const Request& request) {
    using enum CollectiveKind;
    const bool outwards = request.kind == broadcast || request.kind == scatter;
    const bool whole = request.kind == broadcast || request.kind == reduce;
    const BinomialTree tree{request.ranks(), request.root};
    Builder builder(request, request.ranks());
    if (outwards) {
        tree_scatter(builder, tree);
        builder.end_phase(Op::copy);
    }
    if (whole) {
        Hierarchy(request, flat_grid(request.ranks()), {halving_line}).reduce_scatter(builder);
    }
    if (outwards) {
        builder.end_phase_backwards(Op::copy);
    } else {
        builder.end_phase(Op::reduce);
        tree_scatter(builder, tree);
        builder.end_phase_backwards(Op::copy);
    }
    return builder.finish(share_flits(request) * (whole ? 2 : 1));
}

Generated build_halving_doubling(const Request& request) {
    using enum CollectiveKind;
    const bool one_flit = request.bytes <= request.topology().link().flit_bytes;
    if (request.kind == barrier || (request.kind == allreduce && one_flit)) {
        return exchange_whole_buffers(request);
    }
    if (request.kind == alltoall) {
        return alltoall_by_bits(request);
    }
    if (is_rooted(request.kind)) {
        return halve_from_root(request);
    }
    Builder builder(request);
    Hierarchy(request, flat_grid(request.ranks()), {halving_line}).add_phases(builder);
    return builder.finish(share_flits(request));
}

const Registration<Algorithm> kHalvingDoubling{"halving_doubling",
                                               {.collectives = all_collectives(),
                                                .build = build_halving_doubling,
                                                .automatic = true,
                                                .takes_sizes = true}};

}  // namespace
}  // namespace cubenoc
