// direct: data goes straight to the rank that needs it. Rank r turns to r+1, r+2, ... so that no
// two ranks turn to the same peer at once, and to as many peers in a step as it has ports.
#include "traffic/collectives/bound.hpp"
#include "traffic/collectives/builder.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// Each of the `senders` ranks from `first` on sends chunk `chunk(src, dst)` to every other rank.
template <class Chunk>
void send_to_all(Builder& builder, const Request& request, std::uint32_t first,
                 std::uint32_t senders, Chunk chunk) {
    const std::uint32_t ranks = request.ranks();
    const unsigned ports = request.topology().node().ports;
    const double transfers = passes(request) * (ranks - 1.0) * senders;
    require_room(transfers, transfers);
    for (std::uint32_t turn = 0; turn + 1 < ranks; ++turn) {
        for (std::uint32_t src = first; src < first + senders; ++src) {
            const std::uint32_t dst = (src + turn + 1) % ranks;
            builder.send(turn / ports, src, dst, {chunk(src, dst)}, turn % ports);
        }
    }
}

/// An all-to-all in the same order. A pair that exchanges nothing takes up no turn of its ranks.
void send_own_chunks(Builder& builder, const Request& request) {
    const std::uint32_t ranks = request.ranks();
    const unsigned ports = request.topology().node().ports;
    require_room((ranks - 1.0) * ranks, 0);
    std::vector<std::uint32_t> next_send(ranks);
    std::vector<std::uint32_t> next_receive(ranks);
    for (std::uint32_t distance = 1; distance < ranks; ++distance) {
        for (std::uint32_t src = 0; src < ranks; ++src) {
            const std::uint32_t dst = (src + distance) % ranks;
            const std::uint32_t chunk = src * ranks + dst;
            if (request.sizes.empty() || request.sizes[chunk] > 0) {
                const std::uint32_t turn = std::max(next_send[src], next_receive[dst]);
                next_send[src] = next_receive[dst] = turn + 1;
                builder.send(turn / ports, src, dst, {chunk}, turn % ports);
            }
        }
    }
}

std::uint32_t whole_buffer(std::uint32_t /*src*/, std::uint32_t /*dst*/) { return 0; }
std::uint32_t senders_chunk(std::uint32_t src, std::uint32_t /*dst*/) { return src; }
std::uint32_t receivers_chunk(std::uint32_t /*src*/, std::uint32_t dst) { return dst; }

double busy_ports(const Request& request) {
    return std::clamp(request.ranks() - 1, 1U, request.topology().node().ports);
}

Generated direct_rooted(const Request& request) {
    using enum CollectiveKind;
    const bool whole = request.kind == broadcast || request.kind == reduce;
    Builder builder(request, whole ? 1 : 0);
    send_to_all(builder, request, request.root, 1, whole ? whole_buffer : receivers_chunk);
    if (request.kind == broadcast || request.kind == scatter) {
        builder.end_phase(Op::copy);
    } else {
        builder.end_phase_backwards(whole ? Op::reduce : Op::copy);
    }
    return builder.finish(share_flits(request) * (whole ? request.ranks() : 1) /
                          busy_ports(request));
}

Generated direct_barrier(const Request& request) {
    Builder builder(request);
    send_to_all(builder, request, 0, 1, whole_buffer);
    builder.end_phase_backwards(Op::reduce);
    send_to_all(builder, request, 0, 1, whole_buffer);
    builder.end_phase(Op::copy);
    return builder.finish();
}

bool among_all(CollectiveKind kind) {
    using enum CollectiveKind;
    return kind == allgather || kind == reducescatter || kind == allreduce || kind == alltoall;
}

Generated build_direct(const Request& request) {
    using enum CollectiveKind;
    if (!among_all(request.kind)) {
        return request.kind == barrier ? direct_barrier(request) : direct_rooted(request);
    }
    const std::uint32_t ranks = request.ranks();
    Builder builder(request);
    if (request.kind == reducescatter || request.kind == allreduce) {
        send_to_all(builder, request, 0, ranks, receivers_chunk);
        builder.end_phase(Op::reduce);
    }
    if (request.kind == alltoall) {
        send_own_chunks(builder, request);
    } else if (request.kind != reducescatter) {
        send_to_all(builder, request, 0, ranks, senders_chunk);
    }
    builder.end_phase(Op::copy);
    return builder.finish(share_flits(request) / busy_ports(request));
}

/// Each pass loads the network like an all-to-all with at least a flit for every pair.
double least_direct_cycles(const Request& request) {
    if (!among_all(request.kind)) {
        return 0;
    }
    const std::uint64_t flit_each =
        std::uint64_t{request.ranks()} * request.topology().link().flit_bytes;
    const Collective alltoall{.kind = CollectiveKind::alltoall,
                              .bytes = std::max(request.bytes, flit_each),
                              .sizes = request.sizes};
    return passes(request) *
           static_cast<double>(
               volume_bound(request.topology(), request.mapping, std::span(&alltoall, 1)).cycles);
}

const Registration<Algorithm> kDirect{"direct",
                                      {.collectives = all_collectives(),
                                       .build = build_direct,
                                       .automatic = true,
                                       .least_cycles = least_direct_cycles,
                                       .takes_sizes = true}};

}  // namespace
}  // namespace cubenoc
