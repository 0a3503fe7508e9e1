#include "traffic/schedule/structure.hpp"

#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/dependencies.hpp"
#include "traffic/schedule/pools.hpp"
#include "traffic/schedule/tree_use.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

void check_members(const Schedule& schedule, const Collective& collective) {
    std::vector<Rank> sorted = collective.members;
    std::ranges::sort(sorted);
    if (!sorted.empty() && index(sorted.back()) >= schedule.ranks) {
        refuse_schedule(schedule, "members has rank {}; the schedule has ranks 0 to {}",
                        sorted.back(), schedule.ranks - 1);
    }
    if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
        refuse_schedule(schedule, "members has rank {} twice", *twice);
    }
    const std::uint32_t members = member_count(collective, schedule.ranks);
    if (collective.root >= members) {
        refuse_schedule(schedule, "root is {}; it must be from 0 to {}", collective.root,
                        members - 1);
    }
    if (collective.servers > 0 && collective.kind != CollectiveKind::allreduce) {
        refuse_schedule(schedule, "servers is {}, but only an allreduce has servers",
                        collective.servers);
    }
    if (collective.servers >= members) {
        refuse_schedule(schedule, "servers is {}, which leaves none of the {} ranks to work",
                        collective.servers, members);
    }
}

/// The number of chunks must be a multiple of this.
std::uint64_t chunk_unit(CollectiveKind kind, std::uint64_t members) {
    switch (kind) {
        case CollectiveKind::alltoall:
            return members * members;
        case CollectiveKind::scatter:
        case CollectiveKind::gather:
        case CollectiveKind::allgather:
        case CollectiveKind::reducescatter:
            return members;
        default:
            return 1;
    }
}

void check_unequal_sizes(const Schedule& schedule, const Collective& collective) {
    const std::uint64_t members = member_count(collective, schedule.ranks);
    if (collective.kind != CollectiveKind::alltoall) {
        refuse_schedule(schedule, "the {} has sizes, which only an alltoall can have",
                        name(collective.kind));
    }
    if (collective.sizes.size() != members * members ||
        collective.sizes.size() != chunk_count(collective, schedule.ranks)) {
        refuse_schedule(schedule,
                        "sizes has {} entries and chunks is {}; an alltoall with sizes on {} ranks "
                        "needs {} of each",
                        collective.sizes.size(), chunk_count(collective, schedule.ranks), members,
                        members * members);
    }
    std::uint64_t total = 0;
    for (const std::uint64_t bytes : collective.sizes) {
        if (bytes % kElementBytes != 0 || bytes > kMaxBytes) {
            refuse_schedule(schedule, "sizes has {}; each must be a multiple of {}, up to {}",
                            bytes, kElementBytes, kMaxBytes);
        }
        total += bytes;
        if (total > members * kMaxBytes) {
            refuse_schedule(schedule, "sizes adds up to more than the limit of {} bytes a rank",
                            kMaxBytes);
        }
    }
    if (const std::uint64_t mean = mean_input_bytes(collective.sizes); collective.bytes != mean) {
        refuse_schedule(schedule,
                        "the alltoall has sizes, which give a rank {} bytes on average, and not "
                        "{}. Leave out the field bytes and the key traffic.bytes",
                        mean, collective.bytes);
    }
}

void check_sizes(const Schedule& schedule, const Collective& collective) {
    if (!collective.sizes.empty()) {
        check_unequal_sizes(schedule, collective);
    }
    if (collective.bytes % kElementBytes != 0 || collective.bytes > kMaxBytes) {
        refuse_schedule(schedule, "bytes is {}; it must be a multiple of {}, up to {}",
                        collective.bytes, kElementBytes, kMaxBytes);
    }
    const std::uint32_t members = member_count(collective, schedule.ranks);
    const std::uint64_t unit = chunk_unit(collective.kind, members);
    if (unit > kMaxChunkMoves) {
        refuse_schedule(schedule, "{} on {} ranks has {} chunks; the limit is {}",
                        name(collective.kind), members, unit, kMaxChunkMoves);
    }
    if (collective.chunks % unit != 0) {
        refuse_schedule(schedule, "chunks is {}; {} on {} ranks needs a multiple of {}",
                        collective.chunks, name(collective.kind), members, unit);
    }
    if (collective.kind == CollectiveKind::barrier && collective.chunks > 1) {
        refuse_schedule(schedule, "chunks is {}; a barrier has one", collective.chunks);
    }
}

void check_chunks(const Schedule& schedule, TransferId id) {
    const Transfer& transfer = schedule.transfers[id];
    if (schedule.collectives.empty()) {
        refuse_transfer(schedule, id, "it moves chunks, but the schedule names no collective");
    }
    if (transfer.collective >= schedule.collectives.size()) {
        refuse_transfer(schedule, id, "collective is {}; it must be from 0 to {}",
                        transfer.collective, schedule.collectives.size() - 1);
    }
    if (transfer.bytes != 0) {
        refuse_transfer(schedule, id,
                        "bytes is {}, but a copy or a reduce is as large as its chunks",
                        transfer.bytes);
    }
    const auto check_run = [&](const ChunkRun& run) {
        const std::uint32_t highest =
            run.dst_chunk == kSameChunk ? run.chunk : std::max(run.chunk, run.dst_chunk);
        if (run.count == 0) {
            refuse_transfer(schedule, id, "count is 0; it must be at least 1");
        }
        if (std::uint64_t{highest} + run.count > kSameChunk) {
            refuse_transfer(schedule, id, "{} chunks from chunk {} on pass the highest number, {}",
                            run.count, highest, kSameChunk - 1);
        }
    };
    check_run({transfer.chunk, transfer.count, transfer.dst_chunk});
    std::ranges::for_each(more_chunks(schedule, transfer), check_run);
}

void check_transfer(const Schedule& schedule, TransferId id) {
    const Transfer& transfer = schedule.transfers[id];
    const auto at_most = [&](std::string_view field, std::uint64_t value, std::uint64_t limit) {
        if (value > limit) {
            refuse_transfer(schedule, id, "{} is {}; it must be from 0 to {}", field, value, limit);
        }
    };
    const std::uint32_t highest = index(highest_rank(schedule, transfer));
    if (highest >= schedule.ranks) {
        refuse_transfer(schedule, id, "there is no rank {}: the schedule has {} ranks, 0 to {}",
                        highest, schedule.ranks, schedule.ranks - 1);
    }
    at_most("step", transfer.step, kMaxSteps - 1);
    at_most("bytes", transfer.bytes, kMaxBytes);
    at_most("cycle", transfer.cycle, kMaxStartCycle);
    at_most("delay_cycles", transfer.delay_cycles, kMaxStartCycle);
    for (const TransferId earlier : after(schedule, transfer)) {
        at_most("an entry of after", earlier, schedule.transfers.size() - 1);
    }
    if (transfer.op != Op::send) {
        check_chunks(schedule, id);
    }
}

}  // namespace

std::uint64_t chunks_moved(const Schedule& schedule, const Transfer& transfer) {
    if (transfer.op == Op::send) {
        return 0;
    }
    std::uint64_t count = transfer.count;
    for (const ChunkRun& run : more_chunks(schedule, transfer)) {
        count += run.count;
    }
    return count * (1 + transfer.more_dsts.size);
}

Rank highest_rank(const Schedule& schedule, const Transfer& transfer) {
    Rank highest = transfer.src;
    each_destination(schedule, transfer, [&](Rank rank) { highest = std::max(highest, rank); });
    return highest;
}

void check_structure(const Schedule& schedule) {
    if (schedule.ranks == 0 || schedule.ranks > kMaxCores) {
        refuse_schedule(schedule, "ranks is {}; it must be from 1 to {}", schedule.ranks,
                        kMaxCores);
    }
    if (!schedule.draws.empty() && schedule.draws.size() != schedule.transfers.size()) {
        refuse_schedule(schedule, "the schedule has routing draws for {} of its {} transfers",
                        schedule.draws.size(), schedule.transfers.size());
    }
    if (schedule.conflict_free && schedule.ordering != Ordering::steps) {
        refuse_schedule(schedule, "a conflict_free schedule must be ordered by its steps");
    }
    std::uint64_t chunks = 0;
    for (const Collective& collective : schedule.collectives) {
        check_members(schedule, collective);
        check_sizes(schedule, collective);
        chunks += chunk_count(collective, schedule.ranks);
    }
    std::uint64_t moves = 0;
    // Delays add up along a chain of dependencies, and the sum must not wrap.
    constexpr Cycle kMaxDelaySum = Cycle{1} << 62U;
    Cycle delays = 0;
    for (TransferId id = 0; id < schedule.transfers.size(); ++id) {
        check_transfer(schedule, id);
        moves += chunks_moved(schedule, schedule.transfers[id]);
        delays += schedule.transfers[id].delay_cycles;
        if (delays > kMaxDelaySum) {
            refuse_transfer(schedule, id, "the delays so far add up to more than {} cycles",
                            kMaxDelaySum);
        }
    }
    if (std::max(chunks, moves) > kMaxChunkMoves) {
        refuse_schedule(schedule,
                        "the schedule has {} chunks and makes {} moves; the limit for each is {}",
                        chunks, moves, kMaxChunkMoves);
    }
    check_trees(schedule);
}

void check_step_order(const Schedule& schedule) {
    each_after(schedule, [&](TransferId earlier, TransferId id) {
        if (schedule.transfers[earlier].step > schedule.transfers[id].step) {
            refuse_transfer(schedule, id, "it waits for {}, which belongs to a later step",
                            describe(schedule, earlier));
        }
    });
}

}  // namespace cubenoc
