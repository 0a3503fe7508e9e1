// ring: every message goes from a rank to the next one, so data travels one way round.
#include <cubenoc/message.hpp>

#include "traffic/collectives/builder.hpp"
#include "traffic/collectives/sizes.hpp"

#include <algorithm>
#include <cmath>

namespace cubenoc {
namespace {

/// Each rank passes on what it received in the step before. Rank r begins with chunk r - `lag`.
void circulate(Builder& builder, std::uint32_t ranks, std::uint32_t lag) {
    for (std::uint32_t step = 0; step + 1 < ranks; ++step) {
        for (std::uint32_t rank = 0; rank < ranks; ++rank) {
            builder.send(step, rank, (rank + 1) % ranks, {(rank + ranks - step - lag) % ranks});
        }
    }
}

Generated ring_of_shares(const Request& request) {
    const double transfers = passes(request) * (request.ranks() - 1.0) * request.ranks();
    require_room(transfers, transfers);
    Builder builder(request);
    if (request.kind != CollectiveKind::allgather) {
        circulate(builder, request.ranks(), 1);
        builder.end_phase(Op::reduce);
    }
    if (request.kind != CollectiveKind::reducescatter) {
        circulate(builder, request.ranks(), 0);
        builder.end_phase(Op::copy);
    }
    return builder.finish(share_flits(request));
}

/// Segments follow each other through all ranks, beginning at `first`.
void pass_along(Builder& builder, std::uint32_t ranks, std::uint32_t first,
                std::uint32_t segments) {
    for (std::uint32_t hop = 0; hop + 1 < ranks; ++hop) {
        for (std::uint32_t segment = 0; segment < segments; ++segment) {
            builder.send(hop + segment, (first + hop) % ranks, (first + hop + 1) % ranks,
                         {segment});
        }
    }
}

Cycle neighbour_latency(const Request& request) {
    return lone_latency(request.design.router.stages, 1, request.topology().link().latency_cycles,
                        1);
}

/// Short segments fill the pipeline sooner, and each costs a message: the square root balances
/// the two.
std::uint32_t pipeline_segments(const Request& request) {
    constexpr double kMostTransfers = 1U << 20U;
    const double flits = buffer_flits(request);
    const auto overhead = static_cast<double>(neighbour_latency(request)) +
                          static_cast<double>(request.costs.start_cycles);
    const double balanced = std::sqrt(flits * std::max(request.ranks() - 2.0, 0.0) / overhead);
    const double most =
        std::min(flits / request.design.packet_flits, kMostTransfers / request.ranks());
    return static_cast<std::uint32_t>(std::max(1.0, std::min(balanced, most)));
}

Generated ring_pipeline(const Request& request) {
    const std::uint32_t segments = pipeline_segments(request);
    Builder builder(request, segments);
    if (request.kind != CollectiveKind::broadcast) {
        pass_along(builder, request.ranks(), request.root + 1, segments);
        builder.end_phase(Op::reduce);
    }
    if (request.kind != CollectiveKind::reduce) {
        pass_along(builder, request.ranks(), request.root, segments);
        builder.end_phase(Op::copy);
    }
    return builder.finish();
}

/// The chunk with the longest way leaves first. A gather is a scatter the other way round, run
/// backwards.
Generated ring_relay(const Request& request) {
    const std::uint32_t ranks = request.ranks();
    const double transfers = (ranks - 1.0) * ranks / 2;
    require_room(transfers, transfers);
    const bool gather = request.kind == CollectiveKind::gather;
    const auto rank_at = [&](std::uint32_t hops) {
        return (request.root + (gather ? ranks - hops : hops)) % ranks;
    };
    Builder builder(request);
    for (std::uint32_t step = 0; step + 1 < ranks; ++step) {
        for (std::uint32_t hop = 0; hop <= step; ++hop) {
            builder.send(step, rank_at(hop), rank_at(hop + 1), {rank_at(ranks - 1 - step + hop)});
        }
    }
    if (gather) {
        builder.end_phase_backwards(Op::copy);
    } else {
        builder.end_phase(Op::copy);
    }
    return builder.finish(share_flits(request));
}

/// Each rank's buffer goes round, and every rank takes its own chunk out.
Generated ring_alltoall(const Request& request) {
    const std::uint32_t ranks = request.ranks();
    const double transfers = (ranks - 1.0) * ranks;
    require_room(transfers, transfers * ranks / 2);
    Builder builder(request);
    std::vector<ChunkRun> runs;
    for (std::uint32_t step = 0; step + 1 < ranks; ++step) {
        for (std::uint32_t rank = 0; rank < ranks; ++rank) {
            const std::uint32_t source = (rank + ranks - step) % ranks;
            runs.clear();
            for (std::uint32_t ahead = step + 1; ahead < ranks; ++ahead) {
                append_chunk(runs, source * ranks + (source + ahead) % ranks);
            }
            builder.send(step, rank, (rank + 1) % ranks, runs);
        }
    }
    builder.end_phase(Op::copy);
    return builder.finish(share_flits(request) * ranks / 2);
}

Generated build_ring(const Request& request) {
    switch (request.kind) {
        case CollectiveKind::broadcast:
        case CollectiveKind::reduce:
        case CollectiveKind::barrier:
            return ring_pipeline(request);
        case CollectiveKind::scatter:
        case CollectiveKind::gather:
            return ring_relay(request);
        case CollectiveKind::alltoall:
            return ring_alltoall(request);
        default:
            return ring_of_shares(request);
    }
}

/// What a rank sends on average, with all that it passes on.
double relayed_flits(const Request& request) {
    const std::uint32_t ranks = request.ranks();
    double byte_hops = 0;
    each_sized_pair(request.sizes, ranks, [&](auto src, auto dst, std::uint64_t bytes) {
        byte_hops += static_cast<double>(bytes * ((dst + ranks - src) % ranks));
    });
    return byte_hops / ranks / request.topology().link().flit_bytes;
}

/// With equal sizes, some chunk passes every rank, one message after another.
double least_ring_cycles(const Request& request) {
    if (!request.sizes.empty()) {
        return relayed_flits(request);
    }
    const Topology& topology = request.topology();
    const Cycle hop = topology.node().shared
                          ? bypass_latency(0)
                          : lone_latency(request.design.router.stages, 0, 0, 1) - 1;
    const double relays = request.kind == CollectiveKind::alltoall ? request.ranks() / 2.0 : 1;
    return passes(request) * (request.ranks() - 1.0) * static_cast<double>(hop) +
           share_flits(request) * relays;
}

const Registration<Algorithm> kRing{"ring",
                                    {.collectives = all_collectives(),
                                     .build = build_ring,
                                     .placement = Placement::snake,
                                     .automatic = true,
                                     .least_cycles = least_ring_cycles,
                                     .takes_sizes = true}};

}  // namespace
}  // namespace cubenoc
