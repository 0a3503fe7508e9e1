// Each candidate's time is known in three ever dearer ways, each less hopeful than the last: by a
// formula, by an estimate from its schedule, and by a short trial on the real network. Only the
// candidate in the lead is ever looked at more closely.
#include "traffic/collectives/choose.hpp"

#include <cubenoc/player.hpp>

#include "hw/base/require.hpp"
#include "traffic/collectives/estimate.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// What one trial may cost, in flits through routers.
constexpr double kTrialCrossings = 1.5e6;
/// A trial this cheap is always made: short messages can beat their estimate, by filling each
/// other's gaps.
constexpr double kCheapCrossings = 3e5;
/// Competing messages have not been seen to stretch an estimate by more than this.
constexpr double kWorstStretch = 3;
/// And by about this much as a rule, where all of them compete.
constexpr double kUsualStretch = 1.5;
/// A rival that can gain no more than this is not worth a closer look.
constexpr double kNearTie = 1.02;

enum class Known : std::uint8_t { formula, estimate, trial };

struct Candidate {
    std::string algorithm;
    double cycles = 0;
    Known known = Known::formula;
    Estimate estimate;
};

std::vector<Candidate> candidates_for(const CollectiveJob& job) {
    std::vector<Candidate> candidates;
    for (const std::string& name : algorithms_for(job)) {
        const Algorithm& algorithm = Registry<Algorithm>::get(name);
        if (!algorithm.automatic) {
            continue;
        }
        const Request request =
            group_request(job, job_mapping(job, algorithm), job.groups.largest());
        candidates.push_back({name, algorithm.least_cycles ? algorithm.least_cycles(request) : 0});
    }
    return candidates;
}

/// Without data, and no further than `limit`.
double simulate_until(const Plan& plan, std::uint64_t seed, double limit) {
    Fabric fabric(plan.design());
    const Player player(plan, fabric, {.seed = seed, .data = false});
    for (Cycle next = fabric.step(); !player.finished(); next = fabric.step()) {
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

/// By how much the real time exceeds the estimate. A large collective is tried with less data; one
/// with too many messages even for that is not tried.
double stretch(CollectiveJob job, const Candidate& candidate) {
    const double usual = 1 + (kUsualStretch - 1) * candidate.estimate.contended;
    if (candidate.estimate.least_crossings > kTrialCrossings / 2) {
        return usual;
    }
    const double scale = std::min(1.0, kTrialCrossings / candidate.estimate.crossings);
    shrink(job, scale);
    BuiltCollective built = build_collective(job, candidate.algorithm);
    const Design& design = job.request.design;
    const double expected = estimate(built.generated.schedule, design, built.mapping).cycles;
    const Plan plan(std::move(built.generated.schedule), design, built.mapping);
    const double cycles = simulate_until(plan, job.request.seed, 4 * kWorstStretch * expected);
    return expected == 0 ? 1 : cycles / expected;
}

void look_closer(const CollectiveJob& job, Candidate& candidate) {
    const bool estimated = candidate.known == Known::estimate;
    if (!estimated) {
        const BuiltCollective built = build_collective(job, candidate.algorithm);
        candidate.estimate = estimate(built.generated.schedule, job.request.design, built.mapping);
        candidate.cycles = candidate.estimate.cycles;
        candidate.known = Known::estimate;
    }
    if (estimated || candidate.estimate.crossings <= kCheapCrossings) {
        candidate.cycles *= stretch(job, candidate);
        candidate.known = Known::trial;
    }
}

/// The candidate to look at next, of those sorted by time; none if the winner is clear, and then
/// that is the first.
Candidate* in_doubt(std::vector<Candidate>& candidates) {
    Candidate& leader = candidates.front();
    const auto tried = std::ranges::find(candidates, Known::trial, &Candidate::known);
    if (tried != candidates.end() && tried->cycles <= leader.cycles * kNearTie) {
        std::rotate(candidates.begin(), tried, tried + 1);
        return nullptr;
    }
    const bool unrivalled =
        candidates.size() == 1 || candidates[1].cycles >= leader.cycles * kWorstStretch;
    return leader.known == Known::estimate && unrivalled ? nullptr : &leader;
}

/// The estimates only rank the candidates. They can be far from the real times, so none is quoted.
std::string choice_note(const std::vector<Candidate>& candidates) {
    const std::string& best = candidates[0].algorithm;
    if (candidates.size() == 1) {
        return fmt::format("auto picked {}, the only algorithm that fits.", best);
    }
    return fmt::format(
        "auto picked {0} by rough estimates; next is {1}{2}. `sweep --vary "
        "traffic.algorithm={0},{1}` measures both.",
        best, candidates[1].algorithm,
        candidates[1].cycles < candidates[0].cycles ? ", in a near tie" : "");
}

}  // namespace

Choice choose_algorithm(const CollectiveJob& job) {
    std::vector<Candidate> candidates = candidates_for(job);
    const std::size_t most_looks = 2 * candidates.size();
    std::string refusals;
    for (std::size_t looks = 0; !candidates.empty(); ++looks) {
        job.request.progress(looks, most_looks);
        std::ranges::stable_sort(candidates, {}, &Candidate::cycles);
        Candidate* const candidate = in_doubt(candidates);
        if (candidate == nullptr) {
            return {candidates.front().algorithm, choice_note(candidates)};
        }
        try {
            look_closer(job, *candidate);
        } catch (const InvalidInput& refusal) {
            refusals += fmt::format(". {}: {}", candidate->algorithm, refusal.what());
            candidates.erase(candidates.begin());
        }
    }
    refuse("no algorithm can build this {}{}", name(job.request.kind), refusals);
}

}  // namespace cubenoc
