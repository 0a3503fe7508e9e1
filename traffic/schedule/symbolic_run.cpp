#include "traffic/schedule/symbolic_run.hpp"

#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/pools.hpp"
#include "traffic/schedule/progress.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

class SymbolicRun {
public:
    SymbolicRun(const Schedule& schedule, DataFlow& flow)
        : schedule_(schedule), flow_(flow), reads_of_(schedule.transfers.size()) {
        // As a rule a run makes one move and one value, and at most half the runs read an input.
        const std::size_t runs = schedule.transfers.size() + schedule.chunk_pool.size();
        flow_.moves.reserve(runs);
        flow_.values.reserve(runs + runs / 2);
        sums_.reserve(flow_.values.capacity());
        history_.reserve(flow_.values.capacity());
    }

    /// All of them read before any writes.
    void run_together(std::span<const TransferId> transfers) {
        reads_.clear();
        std::ranges::for_each(transfers, [&](TransferId id) { read(id); });
        std::ranges::for_each(transfers, [&](TransferId id) { write(id); });
    }

    void run_in_turn(std::span<const TransferId> transfers) {
        for (const TransferId& id : transfers) {
            run_together({&id, 1});
        }
    }

    FinalState finish() { return {std::move(places_), std::move(sums_)}; }

private:
    struct History {
        TransferId last_writer = kNoIndex;
        bool read = false;
    };

    /// Consecutive chunks that hold the same sum.
    struct Content {
        Slice chunks;
        Fingerprint sum = 0;
    };

    /// A place, with its row already looked up.
    struct Cursor : ChunkPlace {
        PlaceRow* row = nullptr;
    };

    Cursor cursor_of(const Transfer& transfer, Rank rank) {
        return {{transfer.collective, rank}, &places_.row(transfer.collective, rank)};
    }

    /// Calls `visit(source place, destination place, count)` for each run of chunks.
    template <class Visit>
    void each_run(const Transfer& transfer, const Visit& visit) const {
        const auto visit_run = [&](const ChunkRun& run) {
            visit(run.chunk, run.dst_chunk == kSameChunk ? run.chunk : run.dst_chunk, run.count);
        };
        visit_run({transfer.chunk, transfer.count, transfer.dst_chunk});
        std::ranges::for_each(more_chunks(schedule_, transfer), visit_run);
    }

    /// The parts of a sum are matched chunk by chunk, whatever the grain.
    std::uint32_t longest_value(const Transfer& transfer) const {
        return flow_.grain == Grain::chunks || transfer.op == Op::combine ? 1 : kNoIndex;
    }

    std::uint32_t chunk_at(ValueId value, std::uint32_t place) const {
        return flow_.values[value].chunks.first + (place - flow_.values[value].place);
    }

    void read(TransferId id) {
        const Transfer& transfer = schedule_.transfers[id];
        progress_.advance();
        if (transfer.op == Op::send) {
            return;
        }
        const auto first = static_cast<std::uint32_t>(reads_.size());
        Cursor from = cursor_of(transfer, transfer.src);
        each_run(transfer, [&](std::uint32_t place, std::uint32_t /*to*/, std::uint32_t count) {
            for (from.number = place; from.number < place + count;) {
                const std::uint32_t left = place + count - from.number;
                from.number += read_some(id, from, std::min(left, longest_value(transfer)));
            }
        });
        reads_of_[id] = {first, static_cast<std::uint32_t>(reads_.size()) - first};
    }

    /// Reads up to `most` chunks of one value, and returns their number.
    std::uint32_t read_some(TransferId id, const Cursor& from, std::uint32_t most) {
        const auto [value, count] = held(from, most);
        if (value == kNoIndex) {
            refuse_transfer(schedule_, id, "rank {} {} {} {}", from.rank,
                            schedule_.terms ? "has nothing at" : "does not hold",
                            place_name(schedule_, from.rank, from.number),
                            schedule_.ordering == Ordering::steps
                                ? "before this step"
                                : "when its dependencies are met");
        }
        history_[value].read = true;
        reads_.push_back({.from = value, .chunks = {chunk_at(value, from.number), count}});
        return count;
    }

    void write(TransferId id) {
        const Transfer& transfer = schedule_.transfers[id];
        progress_.advance();
        if (transfer.op == Op::combine) {
            write_sum(id);
        } else if (transfer.op != Op::send) {
            each_destination(schedule_, transfer, [&](Rank dst) { write_at(id, dst); });
        }
    }

    void write_at(TransferId id, Rank dst) {
        const Transfer& transfer = schedule_.transfers[id];
        start_writing(id);
        Cursor to = cursor_of(transfer, dst);
        each_run(transfer, [&](std::uint32_t /*from*/, std::uint32_t place, std::uint32_t count) {
            for (to.number = place; to.number < place + count;) {
                const std::uint32_t left = place + count - to.number;
                write_content(id, next_content(std::min(left, longest_value(transfer))), to);
            }
        });
    }

    void start_writing(TransferId id) {
        const std::span<const ChunkMove> reads = pool_items(reads_, reads_of_[id]);
        unwritten_.assign(reads.rbegin(), reads.rend());
    }

    /// As many of the chunks to write as can form one value, up to `most`.
    Content next_content(std::uint32_t most) const {
        Content content{{unwritten_.back().chunks.first, 0}, sums_[unwritten_.back().from]};
        for (auto next = unwritten_.rbegin();
             content.chunks.size < most && next->chunks.first == end_of(content.chunks) &&
             sums_[next->from] == content.sum;
             ++next) {
            content.chunks.size += next->chunks.size;
        }
        return content;
    }

    /// Advances `to`.
    void write_content(TransferId id, Content content, Cursor& to) {
        while (content.chunks.size > 0) {
            const ValueId value = adds(id) ? add_to(id, content, to) : overwrite(id, content, to);
            const std::uint32_t count = flow_.values[value].chunks.size;
            sums_[value] += content.sum;
            history_[value].last_writer = id;
            note_moves(id, value, count);
            content.chunks = {content.chunks.first + count, content.chunks.size - count};
            to.number += count;
        }
    }

    /// The next `count` chunks to write go to `value`.
    void note_moves(TransferId id, ValueId value, std::uint32_t count) {
        Slice& own = flow_.moves_of[id];
        own.first = own.size == 0 ? static_cast<std::uint32_t>(flow_.moves.size()) : own.first;
        for (; count > 0; ++own.size) {
            Slice& left = unwritten_.back().chunks;
            const std::uint32_t taken = std::min(count, left.size);
            flow_.moves.push_back({unwritten_.back().from, value, {left.first, taken}});
            count -= taken;
            left = {left.first + taken, left.size - taken};
            if (left.size == 0) {
                unwritten_.pop_back();
            }
        }
    }

    /// The first part's places gather all parts, and the other results are copies of them.
    void write_sum(TransferId lead) {
        if (flow_.trees.lead(lead) != lead) {
            return;
        }
        std::vector<ChunkMove> gathered;
        std::vector<ChunkMove> spread;
        for (const TransferId id : flow_.trees.sums[flow_.trees.sum_of[lead]]) {
            write_part(id, lead);
            const ChunkMove* first = moves_of(flow_, lead).data();
            for (const ChunkMove& move : moves_of(flow_, id)) {
                gathered.push_back({move.from, first->to, move.chunks});
                if (id != lead && move.to != kNoIndex) {
                    spread.push_back({first->to, move.to, move.chunks});
                }
                ++first;
            }
        }
        gathered.insert(gathered.end(), spread.begin(), spread.end());
        for (const ChunkMove& move : gathered) {
            sums_[move.to] += sums_[move.from];
        }
        flow_.sum_moves[flow_.trees.sum_of[lead]] = std::move(gathered);
    }

    /// A result counts as read, so that no later transfer adds to it in place.
    void write_part(TransferId id, TransferId lead) {
        const Transfer& part = schedule_.transfers[id];
        start_writing(id);
        Cursor to = cursor_of(part, part.dst);
        const ChunkMove* first = &reads_[reads_of_[lead].first];
        each_run(part, [&](std::uint32_t /*from*/, std::uint32_t place, std::uint32_t count) {
            for (to.number = place; to.number < place + count; ++to.number, ++first) {
                const Content content = next_content(1);
                require_same_chunk(id, content.chunks.first, first->chunks.first);
                const ValueId result = part.src == part.dst ? overwrite(id, content, to) : kNoIndex;
                if (result != kNoIndex) {
                    history_[result] = {.last_writer = id, .read = true};
                }
                note_moves(id, result, 1);
            }
        });
    }

    /// In a barrier, every message adds to what its receiver has heard.
    bool adds(TransferId id) const {
        const Transfer& transfer = schedule_.transfers[id];
        return transfer.op == Op::reduce ||
               schedule_.collectives[transfer.collective].kind == CollectiveKind::barrier;
    }

    /// An empty value for all of `content`.
    ValueId overwrite(TransferId id, const Content& content, const Cursor& to) {
        Holding old;
        for (std::uint32_t done = 0; done < content.chunks.size; done += old.count) {
            old = to.row->find({to.number + done, content.chunks.size - done});
            if (old.value != kNoIndex) {
                check_same_step(id, {{content.chunks.first + done, old.count}, content.sum},
                                old.value, {to.collective, to.rank, to.number + done});
            }
        }
        return create(to, {.chunks = content.chunks, .previous = old.value});
    }

    /// The value that the first chunks of `content` are added to. That is the old one itself,
    /// unless somebody has read it or only a part of it is added to.
    ValueId add_to(TransferId id, const Content& content, const Cursor& to) {
        const auto [old, count] = held(to, content.chunks.size);
        const Slice chunks{content.chunks.first, count};
        if (old == kNoIndex) {
            return create(to, {.chunks = chunks});
        }
        check_same_step(id, content, old, to);
        require_same_chunk(id, chunks.first, chunk_at(old, to.number));
        if (!history_[old].read && count == flow_.values[old].chunks.size) {
            return old;
        }
        return create(to, {.chunks = chunks, .previous = old, .adds_previous = true}, sums_[old]);
    }

    /// Two messages of a step may meet in a place only if their order cannot matter.
    void check_same_step(TransferId id, const Content& content, ValueId old,
                         const ChunkPlace& place) const {
        const TransferId other = history_[old].last_writer;
        const Transfer& transfer = schedule_.transfers[id];
        if (schedule_.ordering != Ordering::steps || other == kNoIndex || !is_message(transfer) ||
            schedule_.transfers[other].step != transfer.step) {
            return;
        }
        const bool same_data =
            content.sum == sums_[old] && content.chunks.first == chunk_at(old, place.number);
        const bool combines =
            transfer.op == Op::combine || schedule_.transfers[other].op == Op::combine;
        if (combines || adds(id) != adds(other) || (!adds(id) && !same_data)) {
            refuse_transfer(schedule_, id,
                            "data race: it and {} both write chunk {} of rank {} in one step",
                            describe(schedule_, other), place.number, place.rank);
        }
    }

    void require_same_chunk(TransferId id, std::uint32_t added, std::uint32_t other) const {
        if (added != other) {
            refuse_transfer(schedule_, id, "it adds {} to {}{}", chunk_name(schedule_, added),
                            chunk_name(schedule_, other),
                            schedule_.transfers[id].op == Op::combine
                                ? ". All members must use a tree in the same order"
                                : "");
        }
    }

    ValueId create(const Cursor& place, ChunkValue value, Fingerprint sum = 0) {
        const auto id = static_cast<ValueId>(flow_.values.size());
        value.collective = place.collective;
        value.rank = place.rank;
        value.place = place.number;
        flow_.values.push_back(value);
        sums_.push_back(sum);
        history_.emplace_back();
        place.row->set({place.number, value.chunks.size}, id);
        return id;
    }

    /// As PlaceRow::find, but inputs become a value when they are first needed.
    Holding held(const Cursor& place, std::uint32_t most) {
        const Holding found = place.row->find({place.number, most});
        if (found.value != kNoIndex) {
            return found;
        }
        const Definition& definition = flow_.definitions[place.collective];
        const std::uint32_t member = definition.member(place.rank);
        const Slice inputs = definition.inputs(member);
        if (!contains(inputs, place.number)) {
            const std::uint32_t ahead =
                place.number < inputs.first ? inputs.first - place.number : kNoIndex;
            return {kNoIndex, std::min(found.count, ahead)};
        }
        const Slice chunks{place.number, std::min(found.count, end_of(inputs) - place.number)};
        const Fingerprint sum = source_fingerprint(member - definition.sources(chunks.first).first);
        return {create(place, {.chunks = chunks, .adds_input = true}, sum), chunks.size};
    }

    const Schedule& schedule_;
    DataFlow& flow_;
    Places places_;
    /// By value.
    std::vector<Fingerprint> sums_;
    std::vector<History> history_;
    /// What the transfers that run together have read, as moves that lead nowhere yet.
    std::vector<ChunkMove> reads_;
    /// By transfer, its share of `reads_`.
    std::vector<Slice> reads_of_;
    /// What the present transfer has still to write at one destination, with the next at the back.
    std::vector<ChunkMove> unwritten_;
    /// Each transfer counts when it reads and when it writes.
    TaskProgress progress_{"Checking the schedule", 2 * schedule_.transfers.size()};
};

}  // namespace

FinalState run_by_steps(const Schedule& schedule, DataFlow& flow) {
    SymbolicRun run(schedule, flow);
    const Lists steps = transfers_by_step(schedule);
    std::vector<TransferId> messages;
    std::vector<TransferId> local;
    for (std::uint32_t step = 0; step < steps.keys(); ++step) {
        messages.clear();
        local.clear();
        std::ranges::partition_copy(
            steps[step], std::back_inserter(messages), std::back_inserter(local),
            [&](TransferId id) { return is_message(schedule.transfers[id]); });
        run.run_together(messages);
        run.run_in_turn(local);
    }
    return run.finish();
}

FinalState run_in_order(const Schedule& schedule, std::span<const TransferId> order,
                        DataFlow& flow) {
    SymbolicRun run(schedule, flow);
    run.run_in_turn(order);
    return run.finish();
}

}  // namespace cubenoc
