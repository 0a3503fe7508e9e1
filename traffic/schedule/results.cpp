#include "traffic/schedule/results.hpp"

#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/progress.hpp"

#include <algorithm>
#include <bitset>

namespace cubenoc {
namespace {

/// "the allreduce" or "collective 2 (allreduce)".
std::string collective_title(const Schedule& schedule, std::uint32_t collective) {
    const std::string& kind = name(schedule.collectives[collective].kind);
    return schedule.collectives.size() == 1 ? "the " + kind
                                            : fmt::format("collective {} ({})", collective, kind);
}

/// How often each member's input is in `result`, counted up to 2.
std::vector<std::uint8_t> inputs_in(const DataFlow& flow, ValueId result) {
    const std::size_t transfers = flow.moves_of.size();
    const Definition& definition = flow.definitions[flow.values[result].collective];
    std::vector<std::uint8_t> times(flow.values.size());
    std::vector<std::uint8_t> by_member(definition.members());
    const auto count = [](std::uint8_t& sum, std::uint8_t more) { sum = std::min(sum + more, 2); };
    times[result] = 1;
    std::for_each(flow.graph.order.rbegin(), flow.graph.order.rend(), [&](WaitNode node) {
        if (node < transfers) {
            const std::span<const ChunkMove> moves = additions_of(flow, node);
            std::for_each(moves.rbegin(), moves.rend(),
                          [&](const ChunkMove& move) { count(times[move.from], times[move.to]); });
            return;
        }
        const ChunkValue& value = flow.values[node - transfers];
        const std::uint8_t own = times[node - transfers];
        if (own > 0 && value.adds_previous) {
            count(times[value.previous], own);
        }
        if (own > 0 && value.adds_input) {
            count(by_member[definition.member(value.rank)], own);
        }
    });
    return by_member;
}

struct LastWrite {
    TransferId transfer = kNoIndex;
    /// The value that it moved there.
    ValueId from = kNoIndex;
};

LastWrite last_write(const Schedule& schedule, const DataFlow& flow, ValueId value) {
    LastWrite last;
    for (const WaitNode node : flow.graph.order) {
        if (node >= schedule.transfers.size()) {
            continue;
        }
        for (const ChunkMove& move : moves_of(flow, node)) {
            last = move.to == value ? LastWrite{node, move.from} : last;
        }
    }
    return last;
}

/// Names the last transfer that wrote `value`, if one did.
[[noreturn]] void refuse_result(const Schedule& schedule, const DataFlow& flow, ValueId value,
                                const ChunkPlace& place, std::string_view fault) {
    LastWrite last = last_write(schedule, flow, value);
    std::string when =
        fmt::format("after step {}, its last", std::max(step_count(schedule), 1U) - 1);
    if (schedule.terms) {
        last = last_write(schedule, flow, last.from);
        when = "at its end";
    }
    const std::string why =
        fmt::format("{} is wrong {}: rank {} {}", collective_title(schedule, place.collective),
                    when, place.rank, fault);
    if (last.transfer != kNoIndex) {
        refuse_transfer(schedule, last.transfer, "{}; this {} is the last to write it", why,
                        schedule.terms ? "step" : "transfer");
    }
    refuse_schedule(schedule, why);
}

[[noreturn]] void refuse_sum(const Schedule& schedule, const DataFlow& flow, ValueId value,
                             const ChunkPlace& place) {
    const Definition& definition = flow.definitions[place.collective];
    const Slice sources = definition.sources(place.number);
    const std::vector<std::uint8_t> times = inputs_in(flow, value);
    std::uint32_t member = sources.first;
    while (contains(sources, member + 1) && times[member] == 1) {
        ++member;
    }
    refuse_result(
        schedule, flow, value, place,
        fmt::format(fmt::runtime(times[member] == 0 ? "has {} without the part of rank {}"
                                                    : "has {} with the part of rank {} added "
                                                      "more than once"),
                    place_name(schedule, place.rank, place.number), definition.rank(member)));
}

[[noreturn]] void refuse_missing(const Schedule& schedule, const DataFlow& flow,
                                 const ChunkPlace& place) {
    const Definition& definition = flow.definitions[place.collective];
    const Slice sources = definition.sources(place.number);
    const std::uint32_t other = sources.first + (definition.rank(sources.first) == place.rank);
    refuse_result(schedule, flow, kNoIndex, place,
                  fmt::format("never gets chunk {} from rank {}; a transfer is missing",
                              place.number, definition.rank(other)));
}

/// Compares what the members of one collective end with to its definition.
class ResultCheck {
public:
    ResultCheck(const Schedule& schedule, FinalState& state, DataFlow& flow, std::uint32_t number)
        : schedule_(schedule),
          state_(state),
          flow_(flow),
          number_(number),
          definition_(flow.definitions[number]) {
        for (std::uint32_t source = 0; source < definition_.sources(0).size; ++source) {
            expected_ += source_fingerprint(source);
        }
    }

    void run() {
        TaskProgress progress("Checking the results",
                              std::uint64_t{definition_.chunks()} * definition_.receivers(0).size);
        std::uint64_t checked = 0;
        for (Slice chunks; end_of(chunks) < definition_.chunks();) {
            chunks.first = end_of(chunks);
            chunks.size =
                flow_.grain == Grain::chunks ? 1 : definition_.chunks_received_alike(chunks.first);
            const Slice receivers = definition_.receivers(chunks.first);
            for (std::uint32_t member = receivers.first; contains(receivers, member); ++member) {
                check_member(member, chunks);
                progress.advance_to(checked += chunks.size);
            }
        }
    }

private:
    void check_member(std::uint32_t member, Slice chunks) {
        ChunkPlace place{number_, definition_.rank(member), chunks.first};
        const PlaceRow& row = state_.places.row(number_, place.rank);
        while (place.number < end_of(chunks)) {
            const auto [value, count] = row.find({place.number, end_of(chunks) - place.number});
            if (value != kNoIndex) {
                check_value(value, place, count);
            } else if (!is_only_source(member, {place.number, count})) {
                refuse_missing(schedule_, flow_, place);
            }
            place.number += count;
        }
    }

    bool is_only_source(std::uint32_t member, Slice chunks) const {
        const Slice inputs = definition_.inputs(member);
        return definition_.sources(chunks.first).size == 1 && contains(inputs, chunks.first) &&
               end_of(chunks) <= end_of(inputs);
    }

    /// The value holds `count` places from `place` on.
    void check_value(ValueId id, const ChunkPlace& place, std::uint32_t count) {
        ChunkValue& value = flow_.values[id];
        if (value.chunks.first != value.place) {
            refuse_result(schedule_, flow_, id, place,
                          fmt::format("has {} {} {}", chunk_name(schedule_, value.chunks.first),
                                      schedule_.terms ? "at" : "in the place of",
                                      place_name(schedule_, place.rank, value.place)));
        }
        if (definition_.collective().kind != CollectiveKind::barrier &&
            state_.sums[id] != expected_) {
            refuse_sum(schedule_, flow_, id, place);
        }
        const std::uint32_t first = value.results.size == 0 ? place.number : value.results.first;
        value.results = {first, place.number + count - first};
    }

    const Schedule& schedule_;
    FinalState& state_;
    DataFlow& flow_;
    std::uint32_t number_;
    const Definition& definition_;
    /// Every chunk has as many sources as the first.
    Fingerprint expected_ = 0;
};

constexpr std::uint32_t kMembersPerPass = 256;
using Heard = std::bitset<kMembersPerPass>;

/// For each value, which of the members from `first` on it has heard from.
std::vector<Heard> spread_news(const DataFlow& flow, std::uint32_t first) {
    const std::size_t transfers = flow.moves_of.size();
    std::vector<Heard> heard(flow.values.size());
    for (const WaitNode node : flow.graph.order) {
        if (node < transfers) {
            for (const ChunkMove& move : additions_of(flow, node)) {
                heard[move.to] |= heard[move.from];
            }
            continue;
        }
        const ChunkValue& value = flow.values[node - transfers];
        if (value.adds_previous) {
            heard[node - transfers] |= heard[value.previous];
        }
        const std::uint32_t member =
            value.adds_input ? flow.definitions[value.collective].member(value.rank) : kNoIndex;
        if (contains({first, kMembersPerPass}, member)) {
            heard[node - transfers].set(member - first);
        }
    }
    return heard;
}

/// A barrier asks only that everybody has heard from everybody, however often.
void check_barriers(const Schedule& schedule, const DataFlow& flow) {
    std::vector<ValueId> results;
    std::uint32_t most_members = 0;
    for (ValueId id = 0; id < flow.values.size(); ++id) {
        const Definition& definition = flow.definitions[flow.values[id].collective];
        if (flow.values[id].results.size > 0 &&
            definition.collective().kind == CollectiveKind::barrier) {
            results.push_back(id);
            most_members = std::max(most_members, definition.members());
        }
    }
    for (std::uint32_t first = 0; first < most_members; first += kMembersPerPass) {
        const std::vector<Heard> heard = spread_news(flow, first);
        for (const ValueId id : results) {
            const ChunkValue& value = flow.values[id];
            const Definition& definition = flow.definitions[value.collective];
            const std::uint32_t left = std::max(definition.members(), first) - first;
            if (heard[id].count() < std::min(left, kMembersPerPass)) {
                std::uint32_t silent = 0;
                while (heard[id].test(silent)) {
                    ++silent;
                }
                refuse_result(
                    schedule, flow, id, {value.collective, value.rank, 0},
                    fmt::format("never hears from rank {}", definition.rank(first + silent)));
            }
        }
    }
}

}  // namespace

void check_results(const Schedule& schedule, FinalState& state, DataFlow& flow) {
    for (std::uint32_t number = 0; number < flow.definitions.size(); ++number) {
        ResultCheck(schedule, state, flow, number).run();
    }
    check_barriers(schedule, flow);
}

}  // namespace cubenoc
