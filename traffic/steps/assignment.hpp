// The state of local search: a choice for every need, in a fixed number of steps, with its
// conflicts. A resource may be overbooked in a step, and a sender may not have its data in time.
// Each possible conflict has a weight, which grows for as long as the conflict stays.
#pragma once

#include "traffic/steps/folded_problem.hpp"

namespace cubenoc::steps {

using Price = std::int32_t;
/// One for each step.
using Prices = std::vector<Price>;

inline constexpr Price kFirstWeight = 32;

class Assignment {
public:
    Assignment(const FoldedProblem& folded, std::uint32_t steps);

    /// A need that was never placed has step kNone.
    const Choices& choices() const { return choices_; }
    void place(std::uint32_t need, const Choice& choice);
    void unplace(std::uint32_t need);

    /// The need through which `sender` gets the data of `need`; kNone for its origin.
    std::uint32_t supplier(std::uint32_t need, std::uint32_t sender) const {
        return folded_.number(sender, folded_.need(need).origin);
    }

    std::uint32_t conflicts() const { return static_cast<std::uint32_t>(conflicts_.size()); }
    /// A need that has a part in a conflict.
    std::uint32_t draw_conflicted(Random& random) const;
    /// Makes the conflicts of `need` dearer.
    void penalise(std::uint32_t need);
    /// Halves all that conflicts have gained in weight.
    void decay_weights();
    std::size_t weights() const { return weight_.size(); }

    // Each adds what it would cost an unplaced need, in each step,

    /// to take a resource;
    void charge_use(Use use, Prices& prices) const;
    /// to come from `sender`, which may not have the data yet;
    void charge_sender(std::uint32_t need, std::uint32_t sender, Prices& prices) const;
    /// and to be too late for the needs that it supplies.
    void charge_dependants(std::uint32_t need, Prices& prices) const;

private:
    std::uint32_t cell(Use use, std::uint32_t step) const { return use.resource * steps_ + step; }
    std::uint32_t lateness(std::uint32_t need) const { return cells_ + need; }
    void set_conflict(std::uint32_t conflict, bool present);
    void review(Use use, std::uint32_t step);

    const FoldedProblem& folded_;
    std::uint32_t steps_;
    std::uint32_t cells_;
    Choices choices_;
    std::vector<std::vector<std::uint32_t>> dependants_;

    /// Of each cell, a resource in a step. The price is its weight if it has no room, else 0.
    std::vector<std::int32_t> load_;
    std::vector<Price> price_;
    std::vector<std::vector<std::uint32_t>> users_;

    /// Of each possible conflict: the cells, and then the needs.
    std::vector<Price> weight_;
    std::vector<std::uint32_t> position_in_conflicts_;
    std::vector<std::uint32_t> conflicts_;
};

}  // namespace cubenoc::steps
