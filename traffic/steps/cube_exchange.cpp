#include "traffic/steps/cube_exchange.hpp"

#include "hw/base/arithmetic.hpp"
#include "traffic/steps/line_exchange.hpp"

#include <algorithm>

namespace cubenoc::steps {

namespace {

class CubeExchange {
public:
    explicit CubeExchange(FoldedProblem& folded)
        : folded_(folded),
          problem_(folded.problem()),
          cube_(*problem_.cube),
          node_ranks_(static_cast<std::uint32_t>(problem_.ranks_at[0].size())),
          choices_(folded.needs()) {
        const std::uint32_t lanes = std::ranges::min(problem_.arcs, {}, &Arc::lanes).lanes;
        ranks_at_once_ = problem_.shared ? 1 : std::min(node_ranks_, lanes);
        for (const unsigned radix : cube_.radix) {
            lines_.push_back({radix, cube_.wraps, problem_.half_duplex, lanes / ranks_at_once_});
            exchanges_.push_back(line_exchange(lines_.back()));
        }
    }

    Choices build() {
        // A router's coordinates also name one permutation for each dimension.
        for (std::uint32_t router = 0; router < problem_.routers(); ++router) {
            std::vector<const LinePermutation*> factors;
            for (unsigned dimension = 0; dimension < lines_.size(); ++dimension) {
                factors.push_back(
                    &exchanges_[dimension][coordinate(cube_, RouterId{router}, dimension)]);
            }
            permute(factors);
        }
        return std::move(choices_);
    }

private:
    /// Messages on one line differ only in that line's slot, so the sum of the slots parts them.
    void permute(const std::vector<const LinePermutation*>& factors) {
        const std::uint32_t slots = std::ranges::max(factors, {}, &LinePermutation::slots)->slots;
        for (std::uint32_t from = 0; from < problem_.routers(); ++from) {
            Path path;
            std::uint32_t slot = 0;
            std::uint32_t at = from;
            std::uint32_t weight = 1;
            for (unsigned dimension = 0; dimension < lines_.size(); ++dimension) {
                std::uint32_t x = coordinate(cube_, RouterId{from}, dimension);
                const LineMove& move = factors[dimension]->moves[x];
                slot += move.slot;
                while (x != move.to) {
                    const std::uint32_t next = lines_[dimension].next(x, move.minus);
                    path.push_back(arc_between(problem_, at, at - x * weight + next * weight));
                    at = problem_.arcs[path.back()].to;
                    x = next;
                }
                weight *= lines_[dimension].length;
            }
            send(from, at, folded_.route_along(from, path), slot % slots, slots);
        }
        step_ += slots * node_ranks_ * groups();
    }

    std::uint32_t groups() const {
        return static_cast<std::uint32_t>(ceil_div(node_ranks_, ranks_at_once_));
    }

    /// Between two routers the cores exchange by a Latin square, a group of them at a time.
    void send(std::uint32_t from, std::uint32_t to, std::uint32_t route, std::uint32_t slot,
              std::uint32_t slots) {
        for (std::uint32_t local = 0; local < node_ranks_; ++local) {
            const std::uint32_t sender = problem_.ranks_at[from][local];
            for (std::uint32_t shift = 0; shift < node_ranks_; ++shift) {
                const std::uint32_t rank = problem_.ranks_at[to][(local + shift) % node_ranks_];
                const std::uint32_t turn = shift * groups() + local / ranks_at_once_;
                if (rank != sender) {
                    choices_[folded_.number(rank, sender)] = {step_ + turn * slots + slot, sender,
                                                              route};
                }
            }
        }
    }

    FoldedProblem& folded_;
    const Problem& problem_;
    const Cube& cube_;
    /// The ranks of a router, and how many of them send in one step.
    std::uint32_t node_ranks_;
    std::uint32_t ranks_at_once_ = 1;
    std::vector<Line> lines_;
    std::vector<std::vector<LinePermutation>> exchanges_;
    Choices choices_;
    std::uint32_t step_ = 0;
};

}  // namespace

std::optional<Choices> cube_alltoall(FoldedProblem& folded) {
    const Problem& problem = folded.problem();
    const bool even = std::ranges::all_of(problem.ranks_at, [&](const auto& ranks) {
        return ranks.size() == problem.ranks_at[0].size();
    });
    if (!problem.cube || problem.arcs.empty() || !even) {
        return std::nullopt;
    }
    const unsigned longest = std::ranges::max(problem.cube->radix);
    if (longest % 2 == 1 || longest < (problem.cube->wraps ? 8 : 4)) {
        return std::nullopt;
    }
    Choices choices = CubeExchange(folded).build();
    const bool allowed = std::ranges::count(choices, kNone, &Choice::route) == 0;
    return allowed ? std::optional(std::move(choices)) : std::nullopt;
}

}  // namespace cubenoc::steps
