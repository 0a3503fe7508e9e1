#include "traffic/steps/solver.hpp"

#include "hw/base/arithmetic.hpp"
#include "traffic/steps/broadcast.hpp"
#include "traffic/steps/congestion.hpp"
#include "traffic/steps/cube_exchange.hpp"
#include "traffic/steps/repair.hpp"
#include "traffic/steps/ring.hpp"
#include "traffic/steps/rounds.hpp"
#include "traffic/steps/sat.hpp"
#include "traffic/steps/timetable.hpp"
#include "traffic/steps/unfold.hpp"

#include <memory>

namespace cubenoc::steps {

namespace {

constexpr std::uint64_t kFirstTurn = 1U << 21U;
constexpr std::uint64_t kTurnPerNeed = 1U << 13U;
constexpr std::uint64_t kBoundWork = 1U << 27U;
constexpr std::size_t kFinalists = 3;
constexpr std::uint64_t kShareOfFreshStarts = 8;

/// The search under one symmetry.
struct Attempt {
    std::shared_ptr<FoldedProblem> folded;
    /// Where local search stands; not always a schedule.
    Choices choices;
    /// How many steps it tries to save at once.
    std::uint32_t stride = kNone;
    /// The unfolded conflicts left by its last turn, a measure of promise.
    std::uint64_t conflicts = 0;
    /// No schedule with this symmetry has fewer steps.
    std::uint32_t floor = 0;
};

class Solver {
public:
    Solver(const Problem& problem, std::uint32_t floor, std::uint64_t seed, Effort& effort)
        : problem_(problem),
          paths_(problem),
          random_(seed),
          effort_(effort),
          floor_(floor),
          plain_(fold({identity(problem)})) {}

    void run() {
        construct();
        if (!finished()) {
            floor_ = std::max(floor_, congestion_bound(problem_, steps_, kBoundWork, effort_));
        }
        if (!finished()) {
            for (Symmetry& symmetry : symmetries(problem_, random_)) {
                enter(fold(std::move(symmetry)));
            }
        }
        for (std::uint64_t turn = kFirstTurn; !finished() && !attempts_.empty();
             turn = std::min(2 * turn, effort_.left())) {
            for (Attempt& attempt : attempts_) {
                improve(attempt, turn);
            }
            drop_the_weakest();
            for (Attempt& attempt : attempts_) {
                decide(attempt, turn);
            }
        }
        if (problem_.kind == CollectiveKind::broadcast) {
            start_afresh(effort_.spent() / kShareOfFreshStarts);
        }
    }

    Solution solution(StepBound bound) const {
        const Proof proof = steps_ == bound.steps ? Proof::bound
                            : steps_ == floor_    ? Proof::paths
                                                  : Proof::none;
        return {unfold(*best_folded_, best_), std::move(bound), proof, method_,
                best_folded_->symmetry().size()};
    }

private:
    bool finished() const { return steps_ <= floor_ || (effort_.left() == 0 && steps_ != kNone); }

    std::shared_ptr<FoldedProblem> fold(Symmetry symmetry) {
        return std::make_shared<FoldedProblem>(problem_, paths_, std::move(symmetry));
    }

    void offer(const std::shared_ptr<FoldedProblem>& folded, const Choices& choices,
               const char* method) {
        if (const std::uint32_t steps = used_steps(choices); steps < steps_) {
            steps_ = steps;
            best_folded_ = folded;
            best_ = choices;
            method_ = method;
        }
    }

    void construct() {
        if (problem_.kind == CollectiveKind::alltoall) {
            if (const auto product = cube_alltoall(*plain_)) {
                offer(plain_, *product, "a product of exchanges along lines");
            }
        }
        if (Symmetry shifts = translations(problem_); shifts.size() > 1) {
            enter(fold(std::move(shifts)));
        }
        if (problem_.kind == CollectiveKind::broadcast) {
            offer(plain_, halving_broadcast(*plain_, effort_), "recursive halving");
        }
        // One way round, a ring takes P - 1 steps, and both ways half as many. It is worth looking
        // for where the bound is not far below that.
        for (unsigned ways = std::min(2U, problem_.ports);
             problem_.kind == CollectiveKind::allgather && ways > 0; --ways) {
            const std::uint64_t steps = ceil_div(problem_.ranks() - 1, ways);
            if (steps < steps_ && steps < 2 * floor_) {
                if (const auto ring = ring_allgather(*plain_, ways, random_, effort_)) {
                    offer(plain_, *ring, "a ring");
                }
            }
        }
        enter(plain_);
    }

    std::optional<Choices> build(const std::shared_ptr<FoldedProblem>& folded, std::uint32_t target,
                                 std::uint64_t work) {
        std::optional<Choices> choices;
        const char* method = "first fit";
        if (problem_.kind == CollectiveKind::allgather) {
            choices = gossip_rounds(*folded, target, work, random_, effort_);
            method = "matching round by round";
        } else if (problem_.kind == CollectiveKind::broadcast) {
            choices = spreading_broadcast(*folded, random_, effort_);
            method = "spreading";
        } else {
            choices = first_fit(*folded, random_, effort_);
        }
        if (choices) {
            offer(folded, *choices, method);
        }
        return choices;
    }

    void enter(const std::shared_ptr<FoldedProblem>& folded) {
        if (finished()) {
            return;
        }
        const std::uint64_t all_needs = folded->needs() * folded->symmetry().size();
        const bool favoured = folded == plain_ || attempts_.empty();
        if (auto choices = build(folded, floor_, favoured ? all_needs * 2048 : 0)) {
            attempts_.push_back({folded, std::move(*choices)});
        }
    }

    /// A turn of local search, which goes on for as long as it saves steps.
    void improve(Attempt& attempt, std::uint64_t turn) {
        FoldedProblem& folded = *attempt.folded;
        const std::uint64_t work = turn + folded.needs() * kTurnPerNeed;
        if (problem_.kind == CollectiveKind::allgather && !finished()) {
            build(attempt.folded, steps_ - 1, work / 4);
        }
        while (!finished() && attempt.floor < steps_) {
            attempt.stride = std::min(attempt.stride, steps_ - std::max(floor_, attempt.floor));
            const std::uint32_t target = steps_ - attempt.stride;
            const std::uint32_t conflicts =
                repair(folded, attempt.choices, target, work, random_, effort_);
            attempt.conflicts = conflicts * folded.symmetry().size();
            if (conflicts == 0) {
                offer(attempt.folded, attempt.choices, "local search");
            } else if (attempt.stride == 1) {
                return;
            } else {
                attempt.stride = ceil_div(attempt.stride, 4);
            }
        }
    }

    /// Local search seldom changes the ranks that a broadcast reaches first, since all others
    /// depend on them. So a last share of work goes into many short searches from other starts.
    void start_afresh(std::uint64_t work) {
        Effort extra(work, [](auto /*done*/, auto /*total*/) {});
        while (steps_ > floor_ && extra.left() > 0) {
            Choices choices =
                spreading_broadcast(*plain_, random_, extra, 1 + random_.below(steps_));
            if (repair(*plain_, choices, steps_ - 1, 8 * plain_->needs() * kTurnPerNeed, random_,
                       extra) == 0) {
                offer(plain_, choices, "local search");
            }
        }
    }

    /// A turn of the SAT solver on one step fewer than the best.
    void decide(Attempt& attempt, std::uint64_t turn) {
        if (finished() || attempt.floor >= steps_) {
            return;
        }
        FoldedProblem& folded = *attempt.folded;
        const Verdict verdict =
            solve_exactly(folded, attempt.choices, steps_ - 1, turn / 2, effort_);
        if (verdict == Verdict::found) {
            offer(attempt.folded, attempt.choices, "SAT");
        } else if (verdict == Verdict::impossible) {
            attempt.floor = steps_;
            if (attempt.folded == plain_ && folded.exhaustive()) {
                floor_ = steps_;
            }
        }
    }

    /// The search without symmetry always stays, since only it can find every schedule.
    void drop_the_weakest() {
        std::erase_if(attempts_, [&](const Attempt& attempt) { return attempt.floor >= steps_; });
        std::ranges::stable_sort(attempts_, {}, [&](const Attempt& attempt) {
            return attempt.folded == plain_ ? 0 : attempt.conflicts;
        });
        if (attempts_.size() > kFinalists) {
            attempts_.resize(std::max(kFinalists, attempts_.size() * 2 / 3));
        }
    }

    const Problem& problem_;
    Paths paths_;
    Random random_;
    Effort& effort_;
    /// No schedule on the allowed paths has fewer steps.
    std::uint32_t floor_;
    std::shared_ptr<FoldedProblem> plain_;
    std::vector<Attempt> attempts_;

    std::uint32_t steps_ = kNone;
    std::shared_ptr<FoldedProblem> best_folded_;
    Choices best_;
    std::string method_;
};

}  // namespace

Solution solve(const Problem& problem, std::uint64_t seed, Effort& effort) {
    StepBound bound = step_bound(problem);
    Solver solver(problem, bound.steps, seed, effort);
    solver.run();
    return solver.solution(std::move(bound));
}

}  // namespace cubenoc::steps
