#include "traffic/steps/broadcast.hpp"

#include "traffic/steps/timetable.hpp"

namespace cubenoc::steps {

namespace {

constexpr std::size_t kHoldersAsked = 8;

/// Positions `first` to `end` - 1 of the chain, which the one at `holder` serves from `step` on.
struct Range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::uint32_t holder = 0;
    std::uint32_t step = 0;
};

/// Serves `rank` in `step` from one of the closest holders, if one can.
std::optional<Choice> from_a_holder(FoldedProblem& folded, Timetable& timetable,
                                    const std::vector<std::uint32_t>& holders, std::uint32_t rank,
                                    std::uint32_t step) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> idle;
    for (const std::uint32_t holder : holders) {
        if (timetable.has_room(folded.sending(holder), step)) {
            idle.emplace_back(folded.distance({rank, holder}), holder);
        }
    }
    const std::size_t asked = std::min(idle.size(), kHoldersAsked);
    std::ranges::partial_sort(idle, idle.begin() + static_cast<std::ptrdiff_t>(asked));
    for (const auto& entry : std::span(idle).first(asked)) {
        const Choice choice = timetable.earliest(entry.second, rank, step);
        if (choice.step == step) {
            return choice;
        }
    }
    return std::nullopt;
}

}  // namespace

Choices halving_broadcast(FoldedProblem& folded, Effort& effort) {
    const Problem& problem = folded.problem();
    std::vector<std::uint32_t> chain;
    for (const auto& ranks : problem.ranks_at) {
        chain.insert(chain.end(), ranks.begin(), ranks.end());
    }
    const auto root = std::ranges::find(chain, problem.root) - chain.begin();
    std::vector<Range> ranges{{0, problem.ranks(), static_cast<std::uint32_t>(root), 0}};
    Timetable timetable(folded, effort);
    Choices choices(folded.needs());
    for (std::size_t next = 0; next < ranges.size(); ++next) {
        const Range range = ranges[next];
        if (range.end - range.first < 2) {
            continue;
        }
        const std::uint32_t middle = (range.first + range.end) / 2;
        const bool upward = range.holder < middle;
        const std::uint32_t heir = upward ? middle : middle - 1;
        const Choice choice = timetable.earliest(chain[range.holder], chain[heir], range.step);
        timetable.book(chain[heir], choice);
        choices[folded.number(chain[heir], problem.root)] = choice;
        const Range kept{0, 0, range.holder, range.step};
        const Range given{0, 0, heir, choice.step + 1};
        const Range& low = upward ? kept : given;
        const Range& high = upward ? given : kept;
        ranges.push_back({range.first, middle, low.holder, low.step});
        ranges.push_back({middle, range.end, high.holder, high.step});
    }
    return choices;
}

Choices spreading_broadcast(FoldedProblem& folded, Random& random, Effort& effort,
                            std::uint32_t far_links) {
    const Problem& problem = folded.problem();
    Timetable timetable(folded, effort);
    Choices choices(folded.needs());
    std::vector<std::uint32_t> holders{problem.root};
    std::vector<std::uint32_t> waiting;
    // From each rank to the closest that has the data or is about to get it.
    std::vector<std::uint32_t> gap(problem.ranks());
    for (std::uint32_t number = 0; number < folded.needs(); ++number) {
        waiting.push_back(folded.need(number).rank);
        gap[waiting.back()] = folded.distance({problem.root, waiting.back()});
    }
    for (std::uint32_t step = 0; !waiting.empty(); ++step) {
        const std::vector<std::uint32_t> senders = holders;
        std::vector<std::uint32_t> passed_over;
        random.shuffle(waiting);
        while (!waiting.empty()) {
            const auto farthest = std::ranges::max_element(
                waiting, {}, [&](std::uint32_t rank) { return std::min(gap[rank], far_links); });
            const std::uint32_t rank = *farthest;
            waiting.erase(farthest);
            effort.spend(8 * (waiting.size() + senders.size()));
            const auto choice = from_a_holder(folded, timetable, senders, rank, step);
            if (!choice) {
                passed_over.push_back(rank);
                continue;
            }
            timetable.book(rank, *choice);
            choices[folded.number(rank, problem.root)] = *choice;
            holders.push_back(rank);
            for (std::uint32_t other = 0; other < problem.ranks(); ++other) {
                gap[other] = std::min(gap[other], folded.distance({rank, other}));
            }
        }
        waiting = std::move(passed_over);
    }
    return choices;
}

}  // namespace cubenoc::steps
