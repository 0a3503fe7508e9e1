#include "traffic/schedule/data_flow.hpp"

#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/pools.hpp"
#include "traffic/schedule/races.hpp"
#include "traffic/schedule/results.hpp"
#include "traffic/schedule/structure.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// Runs the transfers on symbols instead of data, and notes the values that they read and write.
class SymbolicRun {
public:
    SymbolicRun(const Schedule& schedule, DataFlow& flow) : schedule_(schedule), flow_(flow) {}

    const Places& places() const { return places_; }
    const std::vector<Fingerprint>& sums() const { return sums_; }

    void run_steps() {
        const Lists steps = transfers_by_step(schedule_);
        std::vector<TransferId> messages;
        std::vector<TransferId> local;
        for (std::uint32_t step = 0; step < steps.keys(); ++step) {
            messages.clear();
            local.clear();
            std::ranges::partition_copy(
                steps[step], std::back_inserter(messages), std::back_inserter(local),
                [&](TransferId id) { return is_message(schedule_.transfers[id]); });
            std::ranges::for_each(messages, [&](TransferId id) { read(id); });
            std::ranges::for_each(messages, [&](TransferId id) { write(id); });
            run_in_order(local);
        }
    }

    void run_in_order(std::span<const TransferId> order) {
        for (const TransferId id : order) {
            read(id);
            write(id);
        }
    }

private:
    struct History {
        TransferId last_writer = kNoIndex;
        bool read = false;
    };

    /// Calls `visit(move, source place, destination place)` for each chunk.
    template <class Visit>
    void each_move(TransferId id, const Visit& visit) {
        const Transfer& transfer = schedule_.transfers[id];
        if (transfer.op == Op::send) {
            return;
        }
        std::uint32_t next = flow_.first_move[id];
        each_destination(schedule_, transfer, [&](Rank dst) {
            const auto visit_run = [&](const ChunkRun& run) {
                const std::uint32_t target =
                    run.dst_chunk == kSameChunk ? run.chunk : run.dst_chunk;
                for (std::uint32_t offset = 0; offset < run.count; ++offset) {
                    visit(flow_.moves[next++],
                          ChunkPlace{transfer.collective, transfer.src, run.chunk + offset},
                          ChunkPlace{transfer.collective, dst, target + offset});
                }
            };
            visit_run({transfer.chunk, transfer.count, transfer.dst_chunk});
            std::ranges::for_each(more_chunks(schedule_, transfer), visit_run);
        });
    }

    void read(TransferId id) {
        each_move(id, [&](ChunkMove& move, const ChunkPlace& from, const ChunkPlace& /*to*/) {
            move.from = held(from);
            if (move.from == kNoIndex) {
                refuse_transfer(schedule_, id, "rank {} {} {} {}", from.rank,
                                schedule_.terms ? "has nothing at" : "does not hold",
                                place_name(schedule_, from.rank, from.number),
                                schedule_.ordering == Ordering::steps
                                    ? "before this step"
                                    : "when its dependencies are met");
            }
            history_[move.from].read = true;
        });
    }

    void write(TransferId id) {
        if (schedule_.transfers[id].op == Op::combine) {
            return write_sum(id);
        }
        each_move(id, [&](ChunkMove& move, const ChunkPlace& /*from*/, const ChunkPlace& to) {
            const ValueId old = adds(id) ? held(to) : places_.find(to);
            if (old != kNoIndex) {
                check_same_step(id, move.from, old, to);
            }
            move.to = adds(id) && old != kNoIndex ? accumulator(id, move.from, old, to)
                                                  : replace(to, move.from, old);
            sums_[move.to] += sums_[move.from];
            history_[move.to].last_writer = id;
        });
    }

    /// The first part's places gather all parts, and the other results are copies of them.
    void write_sum(TransferId lead) {
        if (flow_.trees.lead(lead) != lead) {
            return;
        }
        const std::vector<TransferId>& parts = flow_.trees.sums[flow_.trees.sum_of[lead]];
        std::vector<ChunkMove> gathered;
        std::vector<ChunkMove> spread;
        for (const TransferId id : parts) {
            const ChunkMove* first = moves_of(flow_, lead).data();
            each_move(id, [&](ChunkMove& move, const ChunkPlace& from, const ChunkPlace& to) {
                require_same_chunk(id, move.from, first->from);
                if (from.rank == to.rank) {
                    move.to = fresh_result(id, move.from, to);
                }
                gathered.push_back({move.from, first->to});
                if (id != lead && move.to != kNoIndex) {
                    spread.push_back({first->to, move.to});
                }
                ++first;
            });
        }
        gathered.insert(gathered.end(), spread.begin(), spread.end());
        for (const ChunkMove& move : gathered) {
            sums_[move.to] += sums_[move.from];
        }
        flow_.sum_moves[flow_.trees.sum_of[lead]] = std::move(gathered);
    }

    /// It counts as read, so that no later transfer adds to it in place.
    ValueId fresh_result(TransferId id, ValueId like, const ChunkPlace& place) {
        const ValueId old = places_.find(place);
        if (old != kNoIndex) {
            check_same_step(id, like, old, place);
        }
        const ValueId result = replace(place, like, old);
        history_[result] = {.last_writer = id, .read = true};
        return result;
    }

    /// In a barrier, every message adds to what its receiver has heard.
    bool adds(TransferId id) const {
        const Transfer& transfer = schedule_.transfers[id];
        return transfer.op == Op::reduce ||
               schedule_.collectives[transfer.collective].kind == CollectiveKind::barrier;
    }

    /// Two messages of a step may meet in a place only if their order cannot matter.
    void check_same_step(TransferId id, ValueId from, ValueId old, const ChunkPlace& place) const {
        const TransferId other = history_[old].last_writer;
        const Transfer& transfer = schedule_.transfers[id];
        if (schedule_.ordering != Ordering::steps || other == kNoIndex || !is_message(transfer) ||
            schedule_.transfers[other].step != transfer.step) {
            return;
        }
        const bool same_data =
            sums_[from] == sums_[old] && flow_.values[from].chunk == flow_.values[old].chunk;
        const bool combines =
            transfer.op == Op::combine || schedule_.transfers[other].op == Op::combine;
        if (combines || adds(id) != adds(other) || (!adds(id) && !same_data)) {
            refuse_transfer(schedule_, id,
                            "data race: it and {} both write chunk {} of rank {} in one step",
                            describe(schedule_, other), place.number, place.rank);
        }
    }

    void require_same_chunk(TransferId id, ValueId added, ValueId other) const {
        if (flow_.values[added].chunk != flow_.values[other].chunk) {
            refuse_transfer(schedule_, id, "it adds {} to {}{}",
                            chunk_name(schedule_, flow_.values[added].chunk),
                            chunk_name(schedule_, flow_.values[other].chunk),
                            schedule_.transfers[id].op == Op::combine
                                ? ". All members must use a tree in the same order"
                                : "");
        }
    }

    /// The value that a reduction adds to: the old one itself, unless somebody has read it.
    ValueId accumulator(TransferId id, ValueId from, ValueId old, const ChunkPlace& place) {
        require_same_chunk(id, from, old);
        if (!history_[old].read) {
            return old;
        }
        const ValueId sum = replace(place, old, old);
        flow_.values[sum].adds_previous = true;
        sums_[sum] = sums_[old];
        return sum;
    }

    /// Puts an empty value for the same chunk as `like` in `place`.
    ValueId replace(const ChunkPlace& place, ValueId like, ValueId old) {
        return create(place, {.bytes = flow_.values[like].bytes,
                              .chunk = flow_.values[like].chunk,
                              .previous = old});
    }

    ValueId create(const ChunkPlace& place, ChunkValue value) {
        const auto id = static_cast<ValueId>(flow_.values.size());
        value.collective = place.collective;
        value.rank = place.rank;
        value.place = place.number;
        flow_.values.push_back(value);
        sums_.push_back(0);
        history_.emplace_back();
        places_.set(place, id);
        return id;
    }

    /// An input becomes a value when it is first needed.
    ValueId held(const ChunkPlace& place) {
        if (const ValueId found = places_.find(place); found != kNoIndex) {
            return found;
        }
        const Definition& definition = flow_.definitions[place.collective];
        const std::uint32_t member = definition.member(place.rank);
        if (place.number >= definition.chunks() ||
            !contains(definition.sources(place.number), member)) {
            return kNoIndex;
        }
        const ValueId input = create(
            place, {.bytes = chunk_bytes(definition.collective(), schedule_.ranks, place.number),
                    .chunk = place.number,
                    .adds_input = true});
        sums_[input] = member_fingerprint(member);
        return input;
    }

    const Schedule& schedule_;
    DataFlow& flow_;
    Places places_;
    std::vector<Fingerprint> sums_;
    std::vector<History> history_;
};

DataFlow empty_flow(const Schedule& schedule) {
    DataFlow flow;
    for (const Collective& collective : schedule.collectives) {
        flow.definitions.emplace_back(collective, schedule.ranks);
    }
    flow.first_move.reserve(schedule.transfers.size() + 1);
    flow.first_move.push_back(0);
    for (const Transfer& transfer : schedule.transfers) {
        flow.first_move.push_back(flow.first_move.back() + chunks_moved(schedule, transfer));
    }
    flow.moves.resize(flow.first_move.back());
    flow.trees = match_sums(schedule);
    flow.sum_moves.resize(flow.trees.sums.size());
    return flow;
}

Lists all_followers(const Schedule& schedule, const DataFlow& flow) {
    const auto transfers = static_cast<WaitNode>(schedule.transfers.size());
    return {transfers + flow.values.size(), [&](const auto& emit) {
                each_after(schedule, emit);
                for (TransferId id = 0; id < transfers; ++id) {
                    for (const ChunkMove& move : moves_of(flow, id)) {
                        emit(transfers + move.from, id);
                        if (move.to != kNoIndex) {
                            emit(id, transfers + move.to);
                        }
                    }
                }
                for (ValueId id = 0; id < flow.values.size(); ++id) {
                    if (flow.values[id].adds_previous) {
                        emit(transfers + flow.values[id].previous, transfers + id);
                    }
                }
            }};
}

}  // namespace

DataFlow check_data_flow(const Schedule& schedule) {
    DataFlow flow = empty_flow(schedule);
    SymbolicRun run(schedule, flow);
    if (schedule.ordering == Ordering::steps) {
        run.run_steps();
    } else if (!flow.moves.empty()) {
        const std::vector<TransferId> order = after_graph(schedule).order;
        run.run_in_order(order);
        check_races(schedule, flow, order);
    }
    flow.graph = sort_dependencies(schedule, all_followers(schedule, flow));
    check_step_order(schedule);
    if (!flow.trees.sums.empty()) {
        flow.graph.order = order_with_sums(schedule, flow.trees, flow.graph);
    }
    check_results(schedule, run.places(), run.sums(), flow);
    return flow;
}

void check(const Schedule& schedule) {
    check_structure(schedule);
    check_data_flow(schedule);
}

}  // namespace cubenoc
