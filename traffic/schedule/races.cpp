#include "traffic/schedule/races.hpp"

#include "traffic/schedule/blame.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// Proves that transfers follow each other through `after`. Nearly all proofs are short, or run
/// along one chain of transfers, so a short search comes first. What it leaves open is decided
/// exactly, 64 transfers at a time.
class OrderProver {
public:
    OrderProver(const Schedule& schedule, const std::vector<TransferId>& order)
        : schedule_(schedule), order_(order), nodes_(order.size()), wanted_(order.size()) {
        std::vector<bool> continued(order.size());
        for (std::uint32_t position = 0; position < order.size(); ++position) {
            const TransferId id = order[position];
            nodes_[id] = {.position = position, .chain = id};
            for (const TransferId earlier : waits_for(id)) {
                if (!continued[earlier] &&
                    is_message(schedule.transfers[earlier]) == is_message(schedule.transfers[id])) {
                    continued[earlier] = true;
                    nodes_[id].chain = nodes_[earlier].chain;
                    break;
                }
            }
        }
    }

    /// Each of `later` must be, or follow, each of `earlier`, because they all touch `value`.
    void require(std::span<const TransferId> earlier, std::span<const TransferId> later,
                 const ChunkValue& value) {
        if (earlier.empty() || later.empty()) {
            return;
        }
        want(earlier);
        for (const TransferId id : later) {
            if (search(id, kSearchNodes + 2 * earlier.size())) {
                note_proved(id);
                continue;
            }
            for (const TransferId first : earlier) {
                open_.push_back({first, id, &value});
            }
            if (open_.size() > kMaxOpen) {
                settle();
            }
        }
    }

    /// Decides what the searches left open.
    void settle() {
        std::ranges::stable_sort(open_, {},
                                 [&](const Pair& pair) { return position(pair.earlier); });
        reached_.resize(order_.size());
        for (std::span<const Pair> left = open_; !left.empty();) {
            left = left.subspan(settle_some(left));
        }
        open_.clear();
    }

private:
    static constexpr std::size_t kSearchNodes = 128;
    static constexpr std::size_t kMaxOpen = 1U << 22U;

    struct NodeState {
        std::uint32_t position = 0;
        /// Each transfer of a chain waits for the one before it.
        TransferId chain = 0;
        std::uint64_t seen_in_search = 0;
        std::uint32_t follows_group = 0;
    };
    /// For a chain: the last of the group's transfers on it.
    struct Wanted {
        std::uint32_t group = 0;
        std::uint32_t position = 0;
        std::uint64_t found_in_search = 0;
    };
    struct Pair {
        TransferId earlier;
        TransferId later;
        const ChunkValue* value;
    };

    std::span<const TransferId> waits_for(TransferId id) const {
        return after(schedule_, schedule_.transfers[id]);
    }
    std::uint32_t position(TransferId id) const { return nodes_[id].position; }

    void want(std::span<const TransferId> group) {
        ++group_;
        chains_wanted_ = 0;
        lowest_wanted_ = kNoIndex;
        for (const TransferId id : group) {
            Wanted& wanted = wanted_[nodes_[id].chain];
            if (wanted.group != group_) {
                wanted = {.group = group_};
                ++chains_wanted_;
            }
            wanted.position = std::max(wanted.position, position(id));
            lowest_wanted_ = std::min(lowest_wanted_, position(id));
        }
    }

    /// Looks back from `start` for the wanted group.
    bool search(TransferId start, std::size_t budget) {
        ++search_;
        std::uint32_t missing = chains_wanted_;
        queue_.assign(1, start);
        for (std::size_t next = 0; next < queue_.size() && next < budget; ++next) {
            const NodeState& node = nodes_[queue_[next]];
            Wanted& wanted = wanted_[node.chain];
            if (wanted.group == group_ && wanted.found_in_search != search_ &&
                node.position >= wanted.position) {
                wanted.found_in_search = search_;
                --missing;
            }
            if (missing == 0 || node.follows_group == group_) {
                return true;
            }
            for (const TransferId earlier : waits_for(queue_[next])) {
                if (position(earlier) >= lowest_wanted_ &&
                    std::exchange(nodes_[earlier].seen_in_search, search_) != search_) {
                    queue_.push_back(earlier);
                }
            }
        }
        return false;
    }

    /// When many transfers wait for many through one join, the join is searched only once.
    void note_proved(TransferId id) {
        nodes_[id].follows_group = group_;
        if (waits_for(id).size() == 1 && wanted_[nodes_[id].chain].group != group_) {
            nodes_[waits_for(id).front()].follows_group = group_;
        }
    }

    /// Decides the first pairs, as far as they start at 64 transfers, and returns their number.
    std::size_t settle_some(std::span<const Pair> pairs) {
        std::vector<std::uint64_t> bits;
        std::uint32_t last = 0;
        for (std::uint64_t bit = 1; bits.size() < pairs.size();) {
            const Pair& pair = pairs[bits.size()];
            if (!bits.empty() && pair.earlier != pairs[bits.size() - 1].earlier) {
                bit <<= 1U;
            }
            if (bit == 0) {
                break;
            }
            reached_[pair.earlier] |= bit;
            last = std::max({last, position(pair.earlier), position(pair.later)});
            bits.push_back(bit);
        }
        const std::uint32_t first = position(pairs.front().earlier);
        const auto window = std::span(order_).subspan(first, last - first + 1);
        for (const TransferId id : window) {
            for (const TransferId earlier : waits_for(id)) {
                reached_[id] |= reached_[earlier];
            }
        }
        for (std::size_t at = 0; at < bits.size(); ++at) {
            const Pair& pair = pairs[at];
            if ((reached_[pair.later] & bits[at]) == 0) {
                const ChunkValue& value = *pair.value;
                refuse_transfer(
                    schedule_, pair.later,
                    "data race: no dependency orders it and {}, and one writes {} on rank {}, "
                    "which the other uses",
                    describe(schedule_, pair.earlier),
                    place_name(schedule_, value.rank, value.place), value.rank);
            }
        }
        std::ranges::for_each(window, [&](TransferId id) { reached_[id] = 0; });
        return bits.size();
    }

    const Schedule& schedule_;
    const std::vector<TransferId>& order_;
    std::vector<NodeState> nodes_;
    std::vector<Wanted> wanted_;
    std::uint32_t group_ = 0;
    std::uint32_t chains_wanted_ = 0;
    std::uint32_t lowest_wanted_ = 0;
    std::uint64_t search_ = 0;
    std::vector<TransferId> queue_;
    std::vector<Pair> open_;
    std::vector<std::uint64_t> reached_;
};

/// For each value, the transfers that have it at one end of a move.
Lists users(const DataFlow& flow, const std::vector<TransferId>& order, ValueId ChunkMove::*end) {
    return {flow.values.size(), [&](const auto& emit) {
                for (const TransferId id : order) {
                    for (const ChunkMove& move : moves_of(flow, id)) {
                        emit(move.*end, id);
                    }
                }
            }};
}

}  // namespace

void check_races(const Schedule& schedule, const DataFlow& flow,
                 const std::vector<TransferId>& order) {
    const Lists readers = users(flow, order, &ChunkMove::from);
    const Lists writers = users(flow, order, &ChunkMove::to);
    OrderProver prover(schedule, order);
    for (ValueId id = 0; id < flow.values.size(); ++id) {
        const ChunkValue& value = flow.values[id];
        prover.require(writers[id], readers[id], value);
        if (!value.adds_input && !value.adds_previous &&
            schedule.transfers[writers[id].front()].op == Op::copy) {
            prover.require(writers[id].first(1), writers[id].subspan(1), value);
        }
        if (value.previous != kNoIndex) {
            const bool was_read = !readers[value.previous].empty();
            prover.require((was_read ? readers : writers)[value.previous], writers[id], value);
        }
    }
    prover.settle();
}

}  // namespace cubenoc
