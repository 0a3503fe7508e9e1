#include "traffic/steps/sat.hpp"

#include <cadical.hpp>

#include <map>

namespace cubenoc::steps {

namespace {

constexpr std::uint64_t kMostOptions = 200'000;
/// In units of Effort.
constexpr std::uint64_t kWorkPerLiteral = 600;
constexpr std::uint64_t kWorkPerConflict = 60'000;
constexpr std::uint64_t kLiteralsPerConflictWork = 1;
constexpr int kConflictsPerCall = 2000;
constexpr int kSatisfiable = 10;
constexpr int kUnsatisfiable = 20;

/// A way to meet a need, in any step. Its variables are `first` + step.
struct Option {
    std::uint32_t need = 0;
    std::uint32_t sender = 0;
    std::uint32_t route = 0;
    int first = 0;
};

/// In the order of their needs. Empty if there would be more than `most` variables.
std::vector<Option> list_options(FoldedProblem& folded, std::uint32_t steps, std::uint64_t most) {
    std::vector<Option> options;
    for (std::uint32_t number = 0; number < folded.needs(); ++number) {
        const Need need = folded.need(number);
        std::vector<std::uint32_t> senders = folded.relays(need.rank);
        if (std::ranges::count(senders, need.origin) == 0) {
            senders.push_back(need.origin);
        }
        for (const std::uint32_t sender : senders) {
            const Slice routes = folded.routes(sender, need.rank);
            for (std::uint32_t route = routes.first; route < routes.first + routes.size; ++route) {
                options.push_back(
                    {number, sender, route, static_cast<int>(options.size() * steps + 1)});
            }
        }
        if (options.size() * steps > most) {
            return {};
        }
    }
    return options;
}

class Formula {
public:
    Formula(const FoldedProblem& folded, const std::vector<Option>& options, int steps)
        : folded_(folded),
          options_(options),
          steps_(steps),
          variables_(static_cast<int>(options.size()) * steps) {
        solver_.set("quiet", 1);
        solver_.set("phase", 0);
        meet_needs();
        respect_capacities();
    }

    std::uint64_t literals() const { return literals_; }

    int solve(int conflicts) {
        solver_.limit("conflicts", conflicts);
        return solver_.solve();
    }

    /// A need may be met more than once. Its dependants can count on the earliest.
    Choices model() {
        Choices choices(folded_.needs());
        for (const Option& option : options_) {
            for (int step = 0; step < steps_; ++step) {
                Choice& choice = choices[option.need];
                if (solver_.val(option.first + step) > 0 &&
                    static_cast<std::uint32_t>(step) < choice.step) {
                    choice = {static_cast<std::uint32_t>(step), option.sender, option.route};
                }
            }
        }
        return choices;
    }

private:
    int fresh(std::size_t count) {
        variables_ += static_cast<int>(count);
        return variables_ - static_cast<int>(count) + 1;
    }

    void add(const std::vector<int>& clause) {
        for (const int literal : clause) {
            solver_.add(literal);
        }
        solver_.add(0);
        literals_ += clause.size();
    }

    void meet_needs() {
        // met(n, s): need n is met before step s.
        const int first_met = fresh(folded_.needs() * (steps_ + 1));
        const auto met = [&](std::uint32_t need, int step) {
            return first_met + static_cast<int>(need) * (steps_ + 1) + step;
        };
        std::vector<std::vector<int>> ways(folded_.needs());
        for (const Option& option : options_) {
            ways[option.need].push_back(option.first);
            const std::uint32_t source =
                folded_.number(option.sender, folded_.need(option.need).origin);
            for (int step = 0; step < steps_; ++step) {
                // A schedule gains nothing by meeting a need again.
                add({-(option.first + step), -met(option.need, step)});
                add({-(option.first + step), met(option.need, step + 1)});
                if (source != kNone) {
                    add({-(option.first + step), met(source, step)});
                }
            }
        }
        for (std::uint32_t need = 0; need < folded_.needs(); ++need) {
            add({-met(need, 0)});
            add({met(need, steps_)});
            for (int step = 0; step < steps_; ++step) {
                add({-met(need, step), met(need, step + 1)});
                std::vector<int> clause{-met(need, step + 1), met(need, step)};
                for (const int first : ways[need]) {
                    clause.push_back(first + step);
                }
                add(clause);
            }
        }
    }

    void respect_capacities() {
        // For each resource and need, the options that take one unit, two units, and so on.
        std::vector<std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<int>>> takers(
            folded_.resources());
        for (const Option& option : options_) {
            const Choice choice{0, option.sender, option.route};
            folded_.for_each_use(folded_.need(option.need).rank, choice, [&](Use use) {
                for (std::uint32_t unit = 0; unit < use.amount; ++unit) {
                    takers[use.resource][{option.need, unit}].push_back(option.first);
                }
            });
        }
        for (std::uint32_t resource = 0; resource < folded_.resources(); ++resource) {
            for (int step = 0; step < steps_; ++step) {
                std::vector<int> units;
                for (const auto& taker : takers[resource]) {
                    units.push_back(any_of(taker.second, step));
                }
                at_most(static_cast<int>(folded_.capacity(resource)), units);
            }
        }
    }

    /// A variable that is true if one of the options is taken in `step`.
    int any_of(const std::vector<int>& firsts, int step) {
        if (firsts.size() == 1) {
            return firsts[0] + step;
        }
        const int any = fresh(1);
        for (const int first : firsts) {
            add({-(first + step), any});
        }
        return any;
    }

    /// A sequential counter: variable `count` + j says that more than j literals so far are true.
    void at_most(int limit, const std::vector<int>& literals) {
        if (std::ssize(literals) <= limit) {
            return;
        }
        int before = 0;
        for (const int literal : literals) {
            const int count = fresh(limit);
            add({-literal, count});
            for (int j = 0; before != 0 && j < limit; ++j) {
                add({-(before + j), count + j});
                add(j + 1 < limit ? std::vector{-literal, -(before + j), count + j + 1}
                                  : std::vector{-literal, -(before + j)});
            }
            before = count;
        }
    }

    const FoldedProblem& folded_;
    const std::vector<Option>& options_;
    int steps_;
    int variables_;
    std::uint64_t literals_ = 0;
    CaDiCaL::Solver solver_;
};

}  // namespace

Verdict solve_exactly(FoldedProblem& folded, Choices& choices, std::uint32_t steps,
                      std::uint64_t work, Effort& effort) {
    const std::uint64_t deadline = effort.deadline(work);
    // An option brings some 20 literals, and most of the work should go into the search.
    const std::uint64_t affordable = (deadline - effort.spent()) / (80 * kWorkPerLiteral);
    const auto options = list_options(folded, steps, std::min(kMostOptions, affordable));
    if (options.empty()) {
        return Verdict::unknown;
    }
    Formula formula(folded, options, static_cast<int>(steps));
    effort.spend(formula.literals() * kWorkPerLiteral);
    const std::uint64_t conflict_work =
        kWorkPerConflict + formula.literals() / kLiteralsPerConflictWork;
    while (effort.spent() + conflict_work < deadline) {
        const auto conflicts =
            std::min<std::uint64_t>(kConflictsPerCall, (deadline - effort.spent()) / conflict_work);
        const int answer = formula.solve(static_cast<int>(conflicts));
        if (answer == kSatisfiable) {
            choices = formula.model();
            return Verdict::found;
        }
        if (answer == kUnsatisfiable) {
            return Verdict::impossible;
        }
        effort.spend(conflicts * conflict_work);
    }
    return Verdict::unknown;
}

}  // namespace cubenoc::steps
