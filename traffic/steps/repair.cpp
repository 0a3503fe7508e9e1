#include "traffic/steps/repair.hpp"

#include "traffic/steps/assignment.hpp"
#include "traffic/steps/timetable.hpp"

#include <limits>

namespace cubenoc::steps {

namespace {

/// Resources times steps: what local search may keep in memory.
constexpr std::uint64_t kMostCells = 1U << 22U;
/// Moves for each need, after which the weights decay.
constexpr std::uint64_t kMemory = 4;
constexpr unsigned kLineagesDrawn = 4;

class Repair {
public:
    Repair(FoldedProblem& folded, std::uint32_t steps, Random& random, Effort& effort)
        : folded_(folded),
          steps_(steps),
          random_(random),
          effort_(effort),
          assignment_(folded, steps),
          for_need_(steps),
          for_sender_(steps),
          for_route_(steps) {
        effort.spend(32 * assignment_.weights());
    }

    const Choices& choices() const { return assignment_.choices(); }

    /// False if the deadline came first.
    bool start(const Choices& given, std::uint64_t deadline) {
        // Suppliers should be in place before those whom they supply. Without any, long paths are
        // the hardest to fit.
        std::vector<std::uint32_t> order = needs_by_distance(folded_, random_);
        if (!folded_.problem().forwards()) {
            std::ranges::reverse(order);
        }
        std::stable_partition(order.begin(), order.end(),
                              [&](std::uint32_t need) { return given[need].step < steps_; });
        for (const std::uint32_t need : order) {
            if (effort_.spent() > deadline) {
                return false;
            }
            place(need,
                  given[need].step < steps_ ? given[need] : cheapest(need, given[need].sender));
        }
        return true;
    }

    std::uint32_t run(std::uint64_t deadline) {
        std::uint32_t fewest = assignment_.conflicts();
        for (std::uint64_t move = 1; fewest > 0 && effort_.spent() < deadline; ++move) {
            const std::uint32_t need = assignment_.draw_conflicted(random_);
            assignment_.unplace(need);
            place(need, cheapest(need, choices()[need].sender));
            assignment_.penalise(need);
            fewest = std::min(fewest, assignment_.conflicts());
            if (move % (kMemory * folded_.needs()) == 0) {
                assignment_.decay_weights();
                effort_.spend(2 * assignment_.weights());
            }
        }
        return fewest;
    }

private:
    void place(std::uint32_t need, const Choice& choice) {
        assignment_.place(need, choice);
        effort_.spend(64 * (folded_.uses(choice.route).size() + 4));
    }

    /// `known_sender` has a route, so there is always a choice.
    Choice cheapest(std::uint32_t number, std::uint32_t known_sender) {
        const Need need = folded_.need(number);
        std::ranges::fill(for_need_, 0);
        assignment_.charge_use(folded_.receiving(need.rank), for_need_);
        assignment_.charge_dependants(number, for_need_);
        senders_ = folded_.relays(need.rank);
        add_sender(need, need.origin);
        add_sender(need, known_sender);
        if (folded_.problem().kind == CollectiveKind::broadcast &&
            senders_.size() < folded_.needs()) {
            add_early_senders(need);
        }
        least_ = std::numeric_limits<Price>::max();
        for (const std::uint32_t sender : senders_) {
            try_sender(number, sender);
        }
        return best_;
    }

    void add_sender(Need need, std::uint32_t sender) {
        if (sender != need.rank && std::ranges::find(senders_, sender) == senders_.end()) {
            senders_.push_back(sender);
        }
    }

    /// The early senders of a large broadcast are few and seldom close by, but every rank descends
    /// from them.
    void add_early_senders(Need need) {
        for (unsigned lineage = 0; lineage < kLineagesDrawn; ++lineage) {
            std::uint32_t other = random_.below(folded_.needs());
            for (std::uint32_t up = 0;
                 up < steps_ && other != kNone && choices()[other].step != kNone; ++up) {
                add_sender(need, choices()[other].sender);
                other = assignment_.supplier(other, choices()[other].sender);
            }
        }
    }

    void try_sender(std::uint32_t need, std::uint32_t sender) {
        for_sender_ = for_need_;
        assignment_.charge_use(folded_.sending(sender), for_sender_);
        assignment_.charge_sender(need, sender, for_sender_);
        std::uint64_t rows = 6;
        if (std::ranges::min(for_sender_) <= least_) {
            const Slice routes = folded_.routes(sender, folded_.need(need).rank);
            for (std::uint32_t route = routes.first; route < routes.first + routes.size; ++route) {
                try_route(sender, route);
                rows += folded_.uses(route).size() + 4;
            }
        }
        effort_.spend(rows * (steps_ + 16) / 2);
    }

    void try_route(std::uint32_t sender, std::uint32_t route) {
        for_route_ = for_sender_;
        for (const Use use : folded_.uses(route)) {
            assignment_.charge_use(use, for_route_);
        }
        // Of two senders, the closer leaves more links to others.
        const auto toll = static_cast<Price>(folded_.arcs(route).size());
        for (std::uint32_t step = 0; step < steps_; ++step) {
            const Price price = for_route_[step] + toll;
            if (price > least_) {
                continue;
            }
            ties_ = price < least_ ? 1 : ties_ + 1;
            least_ = price;
            if (random_.below(ties_) == 0) {
                best_ = {step, sender, route};
            }
        }
    }

    FoldedProblem& folded_;
    std::uint32_t steps_;
    Random& random_;
    Effort& effort_;
    Assignment assignment_;

    // While the cheapest choice is looked for. Each row of prices includes the one before.
    std::vector<std::uint32_t> senders_;
    Prices for_need_;
    Prices for_sender_;
    Prices for_route_;
    Choice best_;
    Price least_ = 0;
    std::uint32_t ties_ = 0;
};

}  // namespace

std::uint32_t repair(FoldedProblem& folded, Choices& choices, std::uint32_t steps,
                     std::uint64_t work, Random& random, Effort& effort) {
    if (std::uint64_t{folded.resources()} * steps > kMostCells) {
        return kNone;
    }
    const std::uint64_t deadline = effort.deadline(work);
    Repair search(folded, steps, random, effort);
    if (!search.start(choices, deadline)) {
        return kNone;
    }
    const std::uint32_t conflicts = search.run(deadline);
    choices = search.choices();
    return conflicts;
}

}  // namespace cubenoc::steps
