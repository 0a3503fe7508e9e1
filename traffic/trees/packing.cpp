// Simulated annealing. A move gives one rank of one tree another parent. It pays the price of its
// loads, and a little for depth.
#include "traffic/trees/packing.hpp"

#include <bit>
#include <set>

namespace cubenoc::trees {
namespace {

// In the prices of Loads.
constexpr double kFirstTemperature = 0.16;
constexpr double kLastTemperature = 0.02;
constexpr double kMeetingPrice = 2;
/// For each cycle that a move takes a leaf further from its root. A subtree pays this times the
/// square root of its size.
constexpr double kDepthPrice = 0.012;

/// One move in so many may choose a parent that is no neighbour.
constexpr std::uint32_t kFarMoves = 4;

class Annealer {
public:
    Annealer(const Overlay& overlay, const PackingGoal& goal)
        : overlay_(overlay),
          goal_(goal),
          random_(goal.seed),
          loads_(overlay, goal.may_contend ? 0 : kMeetingPrice) {
        loads_.set_goal(goal.load_cycles);
        const bool one_root = goal.roots.size() > 1 && goal.roots.front() == goal.roots.back();
        for (const std::uint32_t root : goal.roots) {
            for (const Flow flow : overlay.flows) {
                trees_.emplace_back(overlay, flow, root, one_root, loads_, random_);
            }
        }
        keep_if_best();
    }

    void anneal(double goal_cycles) {
        loads_.set_goal(goal_cycles);
        const std::uint64_t sweeps = goal_.moves / (trees_.size() * overlay_.ranks());
        for (std::uint64_t sweep = 0; sweep < sweeps; ++sweep) {
            const double left = 1 - static_cast<double>(sweep + 1) / static_cast<double>(sweeps);
            temperature_ = kLastTemperature + (kFirstTemperature - kLastTemperature) * left;
            // Depth gives way for as long as the goal has not been met.
            depth_price_ = kDepthPrice * (score(best_) > goal_cycles ? left * left : 1);
            for (SpanningTree& tree : trees_) {
                for (std::uint32_t move = 0; move < overlay_.ranks(); ++move) {
                    try_move(tree, random_.below(overlay_.ranks()));
                }
            }
            loads_.reweigh();
            keep_if_best();
        }
    }

    const Packing& best() const { return best_; }

private:
    double score(const Packing& packing) const {
        return goal_.may_contend ? packing.load_cycles : packing.expected_cycles();
    }

    void keep_if_best() {
        Packing now{.load_cycles = loads_.cycles(), .contended = loads_.contended()};
        if (score(now) > score(best_)) {
            return;
        }
        for (const SpanningTree& tree : trees_) {
            for (std::uint32_t rank = 0; rank < overlay_.ranks(); ++rank) {
                if (tree.size(rank) == 1) {
                    now.depth_cycles = std::max(now.depth_cycles, tree.latency_to(rank));
                }
            }
        }
        if (score(now) < score(best_) || now.depth_cycles <= best_.depth_cycles) {
            now.trees = trees_;
            best_ = std::move(now);
        }
    }

    /// What a move may cost this time. Each further temperature is half as likely.
    double allowance() {
        const int whole = std::countl_zero(random_.next());
        return temperature_ * (whole + random_.unit());
    }

    bool affords_depth(const SpanningTree& tree, std::uint32_t rank, const Connection& other,
                       double left) const {
        // Few moves are so much shallower as to make up for more than this.
        if (left < -kFirstTemperature) {
            return false;
        }
        const std::optional<std::uint32_t> above = tree.latency_to(other.parent, rank);
        return above && depth_price_ * std::sqrt(tree.size(rank)) *
                                (static_cast<double>(*above + other.latency_cycles) -
                                 tree.latency_to(rank)) <=
                            left;
    }

    void try_move(SpanningTree& tree, std::uint32_t rank) {
        const std::vector<Connection>& parents = overlay_.parents(tree.flow(), rank);
        const std::uint32_t choice =
            random_.below(random_.below(kFarMoves) == 0 ? static_cast<std::uint32_t>(parents.size())
                                                        : overlay_.near[rank]);
        const Connection& old = tree.connection(rank);
        const Connection& other = parents[choice];
        if (rank == tree.root() || &old == &other) {
            return;
        }
        double left = allowance();
        left += loads_.release(old);
        left -= loads_.take(other);
        if (affords_depth(tree, rank, other, left)) {
            tree.move(rank, choice);
        } else {
            loads_.release(other);
            loads_.take(old);
        }
    }

    const Overlay& overlay_;
    const PackingGoal& goal_;
    Random random_;
    Loads loads_;
    std::vector<SpanningTree> trees_;
    double temperature_ = kFirstTemperature;
    double depth_price_ = kDepthPrice;
    Packing best_{.load_cycles = INFINITY};
};

std::uint32_t most_peers(const Packing& packing, std::uint32_t ranks) {
    std::set<std::uint32_t> pairs;
    std::vector<std::uint32_t> sent(ranks);
    std::vector<std::uint32_t> received(ranks);
    for (const SpanningTree& tree : packing.trees) {
        for (std::uint32_t rank = 0; rank < ranks; ++rank) {
            const Connection& connection = tree.connection(rank);
            if (rank != tree.root() && pairs.insert(connection.pair).second) {
                ++sent[tree.flow() == Flow::inward ? rank : connection.parent];
                ++received[tree.flow() == Flow::inward ? connection.parent : rank];
            }
        }
    }
    return std::max(std::ranges::max(sent), std::ranges::max(received));
}

}  // namespace

Packing pack(const Overlay& overlay, const PackingGoal& goal) {
    Annealer annealer(overlay, goal);
    annealer.anneal(goal.load_cycles);
    // With a goal far out of reach, the search lowers the sum of the loads and not the highest.
    const double halfway = std::floor((goal.load_cycles + annealer.best().load_cycles) / 2);
    if (halfway > goal.load_cycles) {
        annealer.anneal(halfway);
    }
    Packing packing = annealer.best();
    packing.most_peers = most_peers(packing, overlay.ranks());
    for (const SpanningTree& tree : packing.trees) {
        packing.depth = std::max(packing.depth, std::ranges::max(tree.depths()));
    }
    return packing;
}

}  // namespace cubenoc::trees
