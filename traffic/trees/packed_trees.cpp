// packed_trees: the data is divided among spanning trees that together use all ports and links,
// and is pipelined through them. This file chooses the number of trees and of segments.
#include <algorithm>
#include <cmath>

#include "hw/base/require.hpp"
#include "io/words.hpp"
#include "traffic/collectives/bound.hpp"
#include "traffic/collectives/builder.hpp"
#include "traffic/collectives/job.hpp"
#include "traffic/collectives/searches.hpp"
#include "traffic/trees/pipeline.hpp"

namespace cubenoc::trees {
namespace {

constexpr std::uint32_t kMostRanks = 4096;
/// Where each rank needs trees of its own.
constexpr std::uint32_t kMostRanksWithShares = 1024;
constexpr std::uint32_t kMostRouters = 4096;

/// For the whole buffer, and for each rank's share of it.
constexpr std::uint32_t kMostTrees = 64;
constexpr std::uint32_t kMostTreesOfAShare = 4;
constexpr unsigned kMostPackings = 3;
/// Another packing is looked for only if it may gain more than this.
constexpr double kLeastGain = 1.02;
/// Of the whole time, what the length of the segments may add while the pipeline fills.
constexpr double kFillShare = 0.015;

// The moves of a search at `traffic.effort=1`.
constexpr double kMovesPerEdge = 1000;
constexpr double kMostMoves = 2e6;
/// On a large network, in place of kMostMoves.
constexpr double kMostMovesPerRank = 8e3;
constexpr double kLeastMovesPerEdge = 4;

/// One way to run the collective, and its time by the formula.
struct Layout {
    std::shared_ptr<const Packing> packing;
    std::uint32_t segments = 1;
    double cycles = INFINITY;
};

class Planner {
public:
    explicit Planner(const Request& request)
        : request_(request),
          overlay_(Request::Searches::remembered(request, "overlay",
                                                 [&] { return overlay_of(request); })),
          least_cycles_per_flit_(least_cycles_per_flit(request, Routers::kForward)),
          slowest_(slowest_needed(*overlay_)),
          most_transfers_(Request::Searches::most_transfers(request)) {}

    Generated generate() const {
        const Layout best = best_layout();
        Generated generated = pipeline(request_, *best.packing, best.segments);
        generated.formula_cycles = best.packing->load_cycles * buffer_flits(request_) *
                                   passes(request_) /
                                   static_cast<double>(best.packing->trees.size());
        generated.estimated_cycles = best.cycles;
        generated.notes.push_back(fmt::format("The data takes {} of up to {}, in {} each.",
                                              counted(best.packing->trees.size(), "tree"),
                                              counted(best.packing->depth, "level"),
                                              counted(best.segments, "segment")));
        return generated;
    }

private:
    /// The cycles for a flit of the slowest resource that a tree cannot avoid.
    static double slowest_needed(const Overlay& overlay) {
        Loads loads(overlay, 0);
        Random random(1);
        const SpanningTree tree(overlay, overlay.flows.front(), 0, false, loads, random);
        double slowest = 1;
        for (std::uint32_t rank = 1; rank < overlay.ranks(); ++rank) {
            slowest = std::max(slowest, tree.connection(rank).cycles_per_flit);
        }
        return slowest;
    }

    std::uint32_t portions(std::uint32_t trees) const {
        return trees * (has_shares(request_.kind) ? request_.ranks() : 1);
    }

    double portion_flits(std::uint32_t trees) const {
        return std::ceil(buffer_flits(request_) / portions(trees));
    }

    /// What Packing::load_cycles is at least, if the slowest resource sets it.
    double least_load(std::uint32_t trees) const {
        constexpr double kRoundingOfTheBound = 1e-3;
        const double turns = least_cycles_per_flit_ * portions(trees) / slowest_;
        return slowest_ * std::max(1.0, std::ceil(turns - kRoundingOfTheBound));
    }

    double least_cycles(std::uint32_t trees) const {
        return least_load(trees) * portion_flits(trees);
    }

    /// The most promising first, and of two that promise about the same the one with fewer trees.
    std::vector<std::uint32_t> tree_counts() const {
        constexpr double kPriceOfATree = 0.001;
        const double most_portions =
            std::min(buffer_flits(request_), most_transfers_ / passes(request_) / request_.ranks());
        std::vector<std::uint32_t> counts{1};
        for (std::uint32_t trees = 2;
             portions(trees) <= most_portions &&
             trees <= (has_shares(request_.kind) ? kMostTreesOfAShare : kMostTrees);
             ++trees) {
            counts.push_back(trees);
        }
        std::ranges::stable_sort(counts, {}, [&](std::uint32_t trees) {
            return least_cycles(trees) * (1 + kPriceOfATree * trees);
        });
        return counts;
    }

    /// The last try puts up with contention, which a short message hardly feels.
    Layout best_layout() const {
        Layout best;
        unsigned packings = 0;
        const auto try_out = [&](std::uint32_t trees, bool may_contend) {
            request_.progress(packings++, kMostPackings + 1);
            const Layout layout = lay_out(trees, may_contend);
            best = layout.cycles < best.cycles ? layout : best;
        };
        std::uint32_t last = 1;
        for (const std::uint32_t trees : tree_counts()) {
            // More trees cannot be much shallower than those found, unless those are one chain.
            const double fill = best.packing && best.packing->trees.size() > passes(request_)
                                    ? best.packing->depth_cycles
                                    : 0;
            if (packings < kMostPackings &&
                (least_cycles(trees) + fill) * kLeastGain < best.cycles) {
                try_out(last = trees, false);
            }
        }
        if (least_cycles(last) * kContention < best.cycles) {
            try_out(last, true);
        }
        return best;
    }

    Packing search(std::uint32_t trees, bool may_contend) const {
        PackingGoal goal{
            .load_cycles = least_load(trees), .may_contend = may_contend, .seed = request_.seed};
        const std::uint32_t count = portions(trees);
        for (std::uint64_t portion = 0; portion < count; ++portion) {
            const std::uint64_t spread = (2 * portion + 1) * request_.ranks() / count / 2;
            goal.roots.push_back(is_rooted(request_.kind) ? request_.root
                                                          : static_cast<std::uint32_t>(spread));
        }
        const double edges = passes(request_) * (request_.ranks() - 1.0) * count;
        const double most = Request::Searches::work_share(request_) *
                            std::max(kMostMoves, kMostMovesPerRank * request_.ranks());
        goal.moves = static_cast<std::uint64_t>(
            request_.effort() *
            std::max(kLeastMovesPerEdge * edges, std::min(kMovesPerEdge * edges, most)));
        return pack(*overlay_, goal);
    }

    /// While the first segment goes down a tree, the resources below it are idle. Short segments
    /// end that sooner, and where a port serves several peers, two that fit a buffer do not block
    /// it. But each costs a message, and time in the simulation.
    Layout lay_out(std::uint32_t trees, bool may_contend) const {
        Layout layout{Request::Searches::remembered(request_,
                                                    fmt::format("{} trees {}", trees, may_contend),
                                                    [&] { return search(trees, may_contend); })};
        const Packing& packing = *layout.packing;
        const double flits = portion_flits(trees);
        const double levels = std::max(1.0, passes(request_) * packing.depth - 1.0);
        const double start = packing.load_cycles * request_.costs.start_cycles;
        const double edges = static_cast<double>(packing.trees.size()) * request_.ranks();
        const bool crowded = packing.most_peers > request_.topology().node().ports;
        const double buffer = request_.design.router.buffer_flits;
        const double wanted = std::min(crowded ? buffer / 2 : flits,
                                       kFillShare * packing.load_cycles * flits / levels);
        const double segment_flits = std::ceil(std::max(
            {wanted, std::sqrt(flits * start / levels), flits * edges / most_transfers_, 1.0}));
        const double segments = std::max(1.0, std::ceil(flits / segment_flits));
        const double slowing =
            packing.contended || (crowded && segment_flits > buffer) ? kContention : 1;
        const double busy =
            segments * (slowing * packing.load_cycles * std::ceil(flits / segments) + start);
        const double fill = levels * segment_flits + passes(request_) * packing.depth_cycles;
        layout.segments = static_cast<std::uint32_t>(segments);
        layout.cycles = has_shares(request_.kind) ? std::max(busy, flits + fill) : busy + fill;
        return layout;
    }

    const Request& request_;
    std::shared_ptr<const Overlay> overlay_;
    double least_cycles_per_flit_;
    double slowest_;
    double most_transfers_;
};

Generated build_packed_trees(const Request& request) {
    const std::uint32_t most = has_shares(request.kind) ? kMostRanksWithShares : kMostRanks;
    if (request.ranks() > most) {
        refuse("it builds {} for up to {} ranks, not {}", name(request.kind), most,
               request.ranks());
    }
    if (request.topology().routers() > kMostRouters) {
        refuse("it takes up to {} routers, and this network has {}", kMostRouters,
               request.topology().routers());
    }
    return request.ranks() == 1 ? Builder(request).finish() : Planner(request).generate();
}

const DefaultRegistration<Algorithm> kPackedTrees{
    "packed_trees",
    {.collectives = {CollectiveKind::broadcast, CollectiveKind::reduce, CollectiveKind::allgather,
                     CollectiveKind::reducescatter, CollectiveKind::allreduce},
     .build = build_packed_trees,
     .automatic = true,
     .least_cycles = least_cycles_of_any,
     .searches = true}};

}  // namespace
}  // namespace cubenoc::trees
