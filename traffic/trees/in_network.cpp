// in_network: the routers copy and add the data on trees, so each rank sends it once. This file
// chooses the number of trees, and gives each a portion of the data.
#include <algorithm>
#include <cmath>

#include "hw/design/pipeline.hpp"
#include "hw/design/rates.hpp"
#include "hw/design/tree_table.hpp"
#include "io/words.hpp"
#include "traffic/collectives/bound.hpp"
#include "traffic/collectives/builder.hpp"
#include "traffic/collectives/job.hpp"
#include "traffic/collectives/searches.hpp"
#include "traffic/trees/router_trees.hpp"

namespace cubenoc::trees {
namespace {

/// One more tree is taken only if it gains this much.
constexpr double kGainOfATree = 1.05;

/// The part of the buffer that passes the busiest place of a single tree.
double busiest_share(const Request& request) {
    return request.kind == CollectiveKind::allgather ? 1 - 1.0 / request.ranks() : 1;
}

double tree_flits(const Request& request, std::uint64_t bytes) {
    return std::max(1.0, busiest_share(request) * static_cast<double>(bytes) /
                             request.topology().link().flit_bytes);
}

double expected_cycles(const Request& request, const Forest& forest, std::uint64_t bytes) {
    // The first flit of each tree takes only the latency.
    const double first_flits = std::max(1.0, static_cast<double>(forest.trees.size()));
    return forest.cycles_per_flit * std::max(0.0, tree_flits(request, bytes) - first_flits) +
           forest.depth_cycles * (is_rooted(request.kind) ? 1 : 2) + request.costs.start_cycles +
           static_cast<double>(lone_latency(body_stages(request.design.router), 0, 0, 1));
}

bool gains(const Request& request, const Forest& forest, const Forest& over, std::uint64_t bytes) {
    return expected_cycles(request, forest, bytes) * kGainOfATree <
           expected_cycles(request, over, bytes);
}

/// By the bound, for each of `tree_flits`.
double least_tree_cycles_per_flit(const Request& request) {
    return *Request::Searches::remembered(request, "bound with trees", [&] {
        return least_cycles_per_flit(request, Routers::kCombine) / busiest_share(request);
    });
}

std::shared_ptr<const Forest> best_forest(const Request& request) {
    constexpr double kRoundingOfTheBound = 1e-3;
    auto shallow = Request::Searches::remembered(request, "shallow tree",
                                                 [&] { return shallow_tree(request); });
    const Tree& tree = shallow->trees.front();
    const unsigned most = request.most_trees;
    if (most < 2 || tree.links.size() >= kMostPackedRouters ||
        request.kind == CollectiveKind::barrier) {
        return shallow;
    }
    const std::uint64_t bytes = Request::Searches::typical_bytes(request);
    const double least = least_tree_cycles_per_flit(request);
    std::shared_ptr<const Forest> best = shallow;
    for (unsigned count = 2; count <= most; ++count) {
        request.progress(count, most + 1);
        const double goal = std::ceil(least * count - kRoundingOfTheBound) / count;
        if (gains(request, {{}, goal, shallow->depth_cycles}, *best, bytes)) {
            const auto packed = Request::Searches::remembered(
                request, fmt::format("{} router trees", count),
                [&] { return packed_forest(request, tree, count, goal); });
            best = gains(request, *packed, *best, bytes) ? packed : best;
        }
    }
    return best;
}

/// A single tree names no links, and so fits any network. Without a root, any tree of its members
/// can stand in for it.
RankTree of_ranks(const Request& request, const Tree& tree, bool alone) {
    const Topology& topology = request.topology();
    const unsigned first_port = trees_of(request.design).quietest_port(topology, request.mapping);
    RankTree result{.port = (first_port + tree.port) % topology.node().ports,
                    .links = alone ? std::vector<PortId>() : tree.links};
    if (request.most_trees > 0 || request.kind == CollectiveKind::reduce) {
        result.root = static_cast<Rank>(std::ranges::find(request.mapping, tree.root) -
                                        request.mapping.begin());
    }
    for (std::uint32_t rank = 0; rank < request.ranks(); ++rank) {
        result.members.push_back(Rank{rank});
    }
    return result;
}

/// Tree t carries chunk t of the buffer or, in an all-gather, of each rank's share.
void add_transfers(Schedule& schedule, const Request& request, TreeId tree) {
    const std::vector<Rank> ranks = schedule.trees[tree].members;
    const auto multicast = [&](Rank source, std::uint32_t chunk) {
        std::vector<Rank> others = ranks;
        std::erase(others, source);
        add_multicast(schedule, {.src = source, .chunk = chunk, .tree = tree}, others);
    };
    if (request.kind == CollectiveKind::broadcast) {
        return multicast(Rank{request.root}, tree);
    }
    for (const Rank rank : ranks) {
        if (request.kind == CollectiveKind::allgather) {
            multicast(rank, index(rank) * schedule.trees.size() + tree);
        } else {
            add(schedule,
                {.src = rank,
                 .dst = request.kind == CollectiveKind::reduce ? Rank{request.root} : rank,
                 .chunk = tree,
                 .op = Op::combine,
                 .tree = tree});
        }
    }
}

Generated build_in_network(const Request& request) {
    if (request.ranks() == 1) {
        return Builder(request).finish();
    }
    const std::shared_ptr<const Forest> forest = best_forest(request);
    const auto count = static_cast<std::uint32_t>(forest->trees.size());
    const std::uint32_t chunks =
        count * (request.kind == CollectiveKind::allgather ? request.ranks() : 1);
    require_room(static_cast<double>(count) * request.ranks(),
                 static_cast<double>(chunks) * request.ranks());
    Generated generated = Builder(request, chunks)
                              .finish(forest->cycles_per_flit * tree_flits(request, request.bytes));
    Schedule& schedule = generated.schedule;
    for (const Tree& tree : forest->trees) {
        schedule.trees.push_back(of_ranks(request, tree, count == 1));
    }
    for (TreeId tree = 0; tree < count; ++tree) {
        add_transfers(schedule, request, tree);
    }
    schedule.bound_steps = 1;
    generated.bound_steps_by = "routers that copy and add";
    generated.estimated_cycles = expected_cycles(request, *forest, request.bytes);
    if (count > 1) {
        generated.notes.push_back(
            fmt::format("The data is divided among {}.", counted(count, "tree")));
    }
    const Forest ideal{{}, least_tree_cycles_per_flit(request), forest->depth_cycles};
    if (count == std::max(request.most_trees, 1U) && count < kMaxTreesOfAGroup &&
        gains(request, ideal, *forest, request.bytes)) {
        generated.notes.emplace_back(
            "With more slots, more trees could use more of the ports, links and buffers.");
    }
    return generated;
}

const DefaultRegistration<Algorithm> kInNetwork{
    "in_network",
    {.collectives = {CollectiveKind::broadcast, CollectiveKind::reduce, CollectiveKind::allgather,
                     CollectiveKind::allreduce, CollectiveKind::barrier},
     .build = build_in_network,
     .automatic = true,
     .uses_trees = true}};

}  // namespace
}  // namespace cubenoc::trees
