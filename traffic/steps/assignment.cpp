#include "traffic/steps/assignment.hpp"

#include <algorithm>

namespace cubenoc::steps {

Assignment::Assignment(const FoldedProblem& folded, std::uint32_t steps)
    : folded_(folded),
      steps_(steps),
      cells_(folded.resources() * steps),
      choices_(folded.needs()),
      dependants_(folded.needs()),
      load_(cells_),
      price_(cells_),
      users_(cells_),
      weight_(cells_ + folded.needs(), kFirstWeight),
      position_in_conflicts_(weight_.size(), kNone) {}

void Assignment::set_conflict(std::uint32_t conflict, bool present) {
    std::uint32_t& position = position_in_conflicts_[conflict];
    if (present && position == kNone) {
        position = conflicts();
        conflicts_.push_back(conflict);
    } else if (!present && position != kNone) {
        conflicts_[position] = conflicts_.back();
        position_in_conflicts_[conflicts_.back()] = position;
        conflicts_.pop_back();
        position = kNone;
    }
}

void Assignment::review(Use use, std::uint32_t step) {
    const std::uint32_t at = cell(use, step);
    const auto capacity = static_cast<std::int32_t>(folded_.capacity(use.resource));
    price_[at] = load_[at] >= capacity ? weight_[at] : 0;
    set_conflict(at, load_[at] > capacity);
}

void Assignment::place(std::uint32_t need, const Choice& choice) {
    choices_[need] = choice;
    folded_.for_each_use(folded_.need(need).rank, choice, [&](Use use) {
        load_[cell(use, choice.step)] += static_cast<std::int32_t>(use.amount);
        users_[cell(use, choice.step)].push_back(need);
        review(use, choice.step);
    });
    const std::uint32_t source = supplier(need, choice.sender);
    if (source != kNone) {
        dependants_[source].push_back(need);
    }
    set_conflict(lateness(need), source != kNone && choices_[source].step >= choice.step);
    for (const std::uint32_t dependant : dependants_[need]) {
        set_conflict(lateness(dependant), choice.step >= choices_[dependant].step);
    }
}

void Assignment::unplace(std::uint32_t need) {
    const Choice& choice = choices_[need];
    folded_.for_each_use(folded_.need(need).rank, choice, [&](Use use) {
        load_[cell(use, choice.step)] -= static_cast<std::int32_t>(use.amount);
        std::erase(users_[cell(use, choice.step)], need);
        review(use, choice.step);
    });
    if (const std::uint32_t source = supplier(need, choice.sender); source != kNone) {
        std::erase(dependants_[source], need);
    }
}

std::uint32_t Assignment::draw_conflicted(Random& random) const {
    const std::uint32_t conflict = conflicts_[random.below(conflicts())];
    if (conflict < cells_) {
        return users_[conflict][random.below(static_cast<std::uint32_t>(users_[conflict].size()))];
    }
    const std::uint32_t need = conflict - cells_;
    return random.below(2) == 0 ? need : supplier(need, choices_[need].sender);
}

void Assignment::penalise(std::uint32_t need) {
    const auto raise_weight = [&](std::uint32_t conflict) {
        weight_[conflict] += position_in_conflicts_[conflict] == kNone ? 0 : 1;
    };
    const Choice& choice = choices_[need];
    folded_.for_each_use(folded_.need(need).rank, choice, [&](Use use) {
        raise_weight(cell(use, choice.step));
        review(use, choice.step);
    });
    raise_weight(lateness(need));
    for (const std::uint32_t dependant : dependants_[need]) {
        raise_weight(lateness(dependant));
    }
}

void Assignment::decay_weights() {
    for (Price& weight : weight_) {
        weight = (weight + kFirstWeight) / 2;
    }
    for (std::uint32_t at = 0; at < cells_; ++at) {
        price_[at] = price_[at] == 0 ? 0 : weight_[at];
    }
}

void Assignment::charge_use(Use use, Prices& prices) const {
    const std::size_t first = cell(use, 0);
    if (use.amount == 1) {
        for (std::size_t step = 0; step < prices.size(); ++step) {
            prices[step] += price_[first + step];
        }
        return;
    }
    const auto amount = static_cast<std::int32_t>(use.amount);
    const std::int32_t room = static_cast<std::int32_t>(folded_.capacity(use.resource)) - amount;
    for (std::size_t step = 0; step < prices.size(); ++step) {
        prices[step] += weight_[first + step] * std::clamp(load_[first + step] - room, 0, amount);
    }
}

void Assignment::charge_sender(std::uint32_t need, std::uint32_t sender, Prices& prices) const {
    const std::uint32_t source = supplier(need, sender);
    const std::uint32_t ready =
        source == kNone ? 0 : std::min(choices_[source].step, steps_ - 1) + 1;
    for (std::uint32_t step = 0; step < ready; ++step) {
        prices[step] += weight_[lateness(need)];
    }
}

void Assignment::charge_dependants(std::uint32_t need, Prices& prices) const {
    for (const std::uint32_t dependant : dependants_[need]) {
        for (std::uint32_t step = choices_[dependant].step; step < steps_; ++step) {
            prices[step] += weight_[lateness(dependant)];
        }
    }
}

}  // namespace cubenoc::steps
