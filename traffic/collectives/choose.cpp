// Each candidate's time is known in three ever dearer ways, each less hopeful than the last: by a
// formula, by an estimate from its schedule, and by a short trial on the real network. Only the
// candidate in the lead is ever looked at more closely.
#include "traffic/collectives/choose.hpp"

#include <cubenoc/player.hpp>

#include "hw/base/require.hpp"
#include "traffic/collectives/bound.hpp"
#include "traffic/collectives/estimate.hpp"
#include "traffic/schedule/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cubenoc {
namespace {

/// What one trial may cost, in flits through routers.
constexpr double kTrialCrossings = 1.5e6;
/// A search has cost more than that already, and its schedule suffers more from short messages.
constexpr double kTrialOfASearch = 3;
/// A trial this cheap is always made: short messages can beat their estimate, by filling each
/// other's gaps.
constexpr double kCheapCrossings = 3e5;
/// Competing messages have not been seen to stretch an estimate by more than this.
constexpr double kWorstStretch = 3;
/// And by about this much as a rule, where all of them compete.
constexpr double kUsualStretch = 1.5;
/// The same for the estimate of a search, which has seen to it that messages seldom compete.
constexpr double kStretchOfASearch = 1.1;
/// A rival that can gain no more than this is not worth a closer look.
constexpr double kNearTie = 1.02;

/// A search is made only if it may gain this much.
constexpr double kGainOfASearch = 0.04;
/// On more ranks than this a search takes many seconds, and must promise more in proportion.
constexpr double kRanksOfAQuickSearch = 1024;
/// The time of a search grows as this power of the ranks.
constexpr double kGrowthOfASearch = 1.5;

/// `scaled_estimate` is of a schedule with too many messages for any trial.
enum class Known : std::uint8_t { formula, estimate, scaled_estimate, small_trial, trial };

struct Candidate {
    std::string algorithm;
    double cycles = 0;
    bool searches = false;
    /// The gain that it must promise before it is built.
    double least_gain = 0;
    Known known = Known::formula;
    Estimate estimate;

    /// By which the candidates are ranked.
    double score() const { return cycles * (known == Known::formula ? 1 + least_gain : 1); }
    bool settled() const { return known > Known::estimate; }
};

double least_gain_of_a_search(std::uint32_t ranks) {
    return kGainOfASearch * std::pow(std::max(ranks / kRanksOfAQuickSearch, 1.0), kGrowthOfASearch);
}

std::vector<Candidate> candidates_for(const CollectiveJob& job) {
    std::vector<Candidate> candidates;
    for (const std::string& name : algorithms_for(job)) {
        const Algorithm& algorithm = Registry<Algorithm>::get(name);
        const bool may_take_trees = job.auto_takes_trees && job.request.design.router.trees > 0;
        if (!algorithm.automatic || (algorithm.uses_trees && !may_take_trees)) {
            continue;
        }
        const Request request =
            group_request(job, job_mapping(job, algorithm), job.groups.largest());
        candidates.push_back({name, algorithm.least_cycles ? algorithm.least_cycles(request) : 0,
                              algorithm.searches,
                              algorithm.searches ? least_gain_of_a_search(request.ranks()) : 0});
    }
    return candidates;
}

/// Without data, and no further than `limit`.
double simulate_until(const Plan& plan, std::uint64_t seed, double limit) {
    Fabric fabric(plan.design());
    const Player player(plan, fabric, {.seed = seed, .data = false});
    TaskProgress progress("Trying an algorithm", player.times().size());
    for (Cycle next = fabric.step(); !player.finished(); next = fabric.step()) {
        progress.advance_to(player.transfers_done());
        if (static_cast<double>(next) > limit) {
            return limit;
        }
        fabric.skip_to(next);
    }
    return static_cast<double>(player.cycles());
}

/// A listed pair that has data keeps some.
void shrink(CollectiveJob& job, double scale) {
    const auto scaled = [scale](std::uint64_t bytes) {
        return static_cast<std::uint64_t>(static_cast<double>(bytes) * scale) / kElementBytes *
               kElementBytes;
    };
    job.request.bytes = scaled(job.request.bytes);
    for (PairBytes& pair : job.sizes.listed) {
        pair.bytes =
            std::max(scaled(pair.bytes), std::min<std::uint64_t>(pair.bytes, kElementBytes));
    }
}

/// An algorithm's own estimate is for one group, and knows nothing of links that groups share.
Estimate estimate_of(const BuiltCollective& built, const Design& design) {
    const Schedule& schedule = built.generated.schedule;
    Estimate found = estimate(schedule, design, built.mapping);
    if (const std::optional<double> own = built.generated.estimated_cycles) {
        found.cycles = std::max(*own, schedule.collectives.size() > 1 ? found.busiest_cycles : 0);
    }
    return found;
}

/// Scales the estimate by how much the real time exceeds it. A large collective is tried with less
/// data; one with too many messages even for that is not tried.
void settle(CollectiveJob job, Candidate& candidate) {
    if (candidate.estimate.least_crossings > kTrialCrossings / 2) {
        candidate.cycles *= candidate.searches
                                ? kStretchOfASearch
                                : 1 + (kUsualStretch - 1) * candidate.estimate.contended;
        candidate.known = Known::scaled_estimate;
        return;
    }
    const double affordable = kTrialCrossings * (candidate.searches ? kTrialOfASearch : 1);
    const double scale = std::min(1.0, affordable / candidate.estimate.crossings);
    shrink(job, scale);
    BuiltCollective built = build_collective(job, candidate.algorithm);
    const Design& design = job.request.design;
    const double expected = estimate_of(built, design).cycles;
    const Plan plan(std::move(built.generated.schedule), design, built.mapping);
    const double cycles = simulate_until(plan, job.request.seed, 4 * kWorstStretch * expected);
    candidate.cycles *= expected == 0 ? 1 : cycles / expected;
    candidate.known = scale < 1 ? Known::small_trial : Known::trial;
}

void look_closer(const CollectiveJob& job, Candidate& candidate) {
    const bool estimated = candidate.known == Known::estimate;
    if (!estimated) {
        const BuiltCollective built = build_collective(job, candidate.algorithm);
        require_room_for_trees(job, built);
        candidate.estimate = estimate_of(built, job.request.design);
        candidate.cycles = candidate.estimate.cycles;
        candidate.known = Known::estimate;
    }
    if (estimated || candidate.estimate.crossings <= kCheapCrossings) {
        settle(job, candidate);
    }
}

/// The candidate to look at next, of those sorted by time; none if the winner is clear, and then
/// that is the first.
Candidate* in_doubt(std::vector<Candidate>& candidates) {
    Candidate& leader = candidates.front();
    const auto tried = std::ranges::find_if(candidates, &Candidate::settled);
    if (tried != candidates.end() && tried->cycles <= leader.score() * kNearTie) {
        std::rotate(candidates.begin(), tried, tried + 1);
        return nullptr;
    }
    const bool unrivalled =
        candidates.size() == 1 || candidates[1].cycles >= leader.cycles * kWorstStretch;
    return leader.known == Known::estimate && unrivalled ? nullptr : &leader;
}

std::string figure_of(const Candidate& candidate) {
    const auto cycles = fmt::group_digits(whole_cycles(candidate.cycles));
    switch (candidate.known) {
        case Known::formula:
            return fmt::format("at least {} cycles by a formula", cycles);
        case Known::trial:
            return fmt::format("{} cycles in a trial", cycles);
        case Known::small_trial:
            return fmt::format("about {} cycles, scaled up from a trial with less data", cycles);
        default:
            return fmt::format("roughly {} cycles by an estimate", cycles);
    }
}

std::string choice_note(const std::vector<Candidate>& candidates) {
    const std::string& best = candidates[0].algorithm;
    if (candidates.size() == 1) {
        return fmt::format("auto picked {}, the only algorithm that fits.", best);
    }
    return fmt::format(
        "auto picked {0} ({1}); {4} is {2} ({3}). `sweep --vary traffic.algorithm={0},{2}` "
        "measures both.",
        best, figure_of(candidates[0]), candidates[1].algorithm, figure_of(candidates[1]),
        candidates[1].cycles < candidates[0].cycles ? "about as good" : "next");
}

/// The winner first. Empty if all refuse, and then `refusals` says why.
std::vector<Candidate> ranked(const CollectiveJob& job, std::vector<Candidate> candidates,
                              std::string& refusals) {
    const std::size_t most_looks = 2 * candidates.size();
    for (std::size_t looks = 0; !candidates.empty(); ++looks) {
        job.request.progress(looks, most_looks);
        std::ranges::stable_sort(candidates, {}, &Candidate::score);
        Candidate* const candidate = in_doubt(candidates);
        if (candidate == nullptr) {
            break;
        }
        try {
            look_closer(job, *candidate);
        } catch (const InvalidInput& refusal) {
            refusals += fmt::format(". {}: {}", candidate->algorithm, refusal.what());
            candidates.erase(candidates.begin());
        }
    }
    return candidates;
}

}  // namespace

Choice choose_algorithm(const CollectiveJob& job) {
    std::string refusals;
    std::vector<Candidate> candidates = ranked(job, candidates_for(job), refusals);
    if (candidates.empty()) {
        refuse("no algorithm can build this {}{}", name(job.request.kind), refusals);
    }
    // A search may buy latency with load. That is no gain where collectives overlap.
    if (job.overlaps && candidates.front().searches) {
        const std::vector<Candidate> others =
            ranked(job, {candidates.begin() + 1, candidates.end()}, refusals);
        if (!others.empty() && others.front().estimate.busiest_cycles * kNearTie <
                                   candidates.front().estimate.busiest_cycles) {
            candidates = others;
        }
    }
    return {candidates.front().algorithm, choice_note(candidates)};
}

}  // namespace cubenoc
