#include <cubenoc/schedule.hpp>

#include "hw/base/require.hpp"
#include "traffic/schedule/pools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cubenoc {

const std::vector<std::string>& collective_names() {
    static const std::vector<std::string> names{"broadcast", "scatter",   "gather",
                                                "reduce",    "allgather", "reducescatter",
                                                "allreduce", "alltoall",  "barrier"};
    return names;
}

const std::string& name(CollectiveKind kind) {
    return collective_names()[static_cast<std::size_t>(kind)];
}

CollectiveKind collective_kind(std::string_view name) {
    std::string plain;
    for (const unsigned char letter : name) {
        if (letter != '_' && letter != '-' && letter != ' ') {
            plain += static_cast<char>(std::tolower(letter));
        }
    }
    const auto& names = collective_names();
    const auto found = std::ranges::find(names, plain);
    if (found == names.end()) {
        refuse("the collective '{}' is not one of: {}", name, fmt::join(names, ", "));
    }
    return static_cast<CollectiveKind>(found - names.begin());
}

TransferId add(Schedule& schedule, Transfer transfer, std::span<const TransferId> after,
               std::span<const Waypoint> path, std::span<const ChunkRun> more_chunks) {
    if (schedule.transfers.size() >= kMaxTransfers) {
        refuse("the schedule has more than the limit of {} transfers", kMaxTransfers);
    }
    transfer.after = append_to_pool(schedule.after_pool, after);
    transfer.path = append_to_pool(schedule.path_pool, path);
    transfer.more_chunks = append_to_pool(schedule.chunk_pool, more_chunks);
    transfer.more_dsts = {};
    schedule.transfers.push_back(transfer);
    return static_cast<TransferId>(schedule.transfers.size() - 1);
}

TransferId add_multicast(Schedule& schedule, Transfer transfer, std::span<const Rank> dsts,
                         std::span<const TransferId> after, std::span<const Waypoint> path,
                         std::span<const ChunkRun> more_chunks) {
    if (dsts.empty()) {
        refuse("a transfer from rank {} has no destination", transfer.src);
    }
    transfer.dst = dsts.front();
    const TransferId id = add(schedule, transfer, after, path, more_chunks);
    schedule.transfers[id].more_dsts = append_to_pool(schedule.dst_pool, dsts.subspan(1));
    return id;
}

std::vector<Rank> destinations(const Schedule& schedule, const Transfer& transfer) {
    std::vector<Rank> all;
    each_destination(schedule, transfer, [&](Rank rank) { all.push_back(rank); });
    return all;
}

std::span<const TransferId> after(const Schedule& schedule, const Transfer& transfer) {
    return pool_items(schedule.after_pool, transfer.after);
}

std::span<const Waypoint> path(const Schedule& schedule, const Transfer& transfer) {
    return pool_items(schedule.path_pool, transfer.path);
}

std::span<const ChunkRun> more_chunks(const Schedule& schedule, const Transfer& transfer) {
    return pool_items(schedule.chunk_pool, transfer.more_chunks);
}

std::uint32_t step_count(const Schedule& schedule) {
    std::uint32_t steps = 0;
    for (const Transfer& transfer : schedule.transfers) {
        steps = std::max(steps, transfer.step + 1);
    }
    return steps;
}

unsigned stream_count(const Schedule& schedule) {
    return schedule.transfers.empty()
               ? 1
               : std::ranges::max(schedule.transfers, {}, &Transfer::stream).stream + 1U;
}

std::uint32_t member_count(const Collective& collective, std::uint32_t ranks) {
    return collective.members.empty() ? ranks
                                      : static_cast<std::uint32_t>(collective.members.size());
}

std::uint32_t chunk_count(const Collective& collective, std::uint32_t ranks) {
    if (collective.chunks != 0) {
        return collective.chunks;
    }
    const std::uint32_t members = member_count(collective, ranks);
    switch (collective.kind) {
        case CollectiveKind::broadcast:
        case CollectiveKind::barrier:
            return 1;
        case CollectiveKind::alltoall:
            return members * members;
        default:
            return members;
    }
}

std::uint64_t chunk_bytes(const Collective& collective, std::uint32_t ranks, std::uint32_t chunk,
                          std::uint32_t count) {
    if (collective.kind == CollectiveKind::barrier) {
        return 0;
    }
    if (!collective.sizes.empty()) {
        const auto first = collective.sizes.begin() + chunk;
        return std::accumulate(first, first + count, std::uint64_t{0});
    }
    std::uint64_t chunks_per_buffer = chunk_count(collective, ranks);
    if (collective.kind == CollectiveKind::alltoall) {
        chunks_per_buffer /= member_count(collective, ranks);
    }
    const std::uint64_t elements = collective.bytes / kElementBytes;
    // floor(c * elements / chunks), in two parts so that the product cannot overflow.
    const auto first_element = [&](std::uint64_t c) {
        return c * (elements / chunks_per_buffer) +
               c * (elements % chunks_per_buffer) / chunks_per_buffer;
    };
    return (first_element(std::uint64_t{chunk} + count) - first_element(chunk)) * kElementBytes;
}

std::uint64_t mean_input_bytes(std::span<const std::uint64_t> sizes) {
    const auto members = std::max<std::uint64_t>(std::llround(std::sqrt(sizes.size())), 1);
    return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}) / members / kElementBytes *
           kElementBytes;
}

Mapping linear_mapping(std::uint32_t ranks) {
    Mapping mapping(ranks);
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
        mapping[rank] = CoreId{rank};
    }
    return mapping;
}

}  // namespace cubenoc
