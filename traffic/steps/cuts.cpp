#include "traffic/steps/cuts.hpp"

#include "hw/base/bits.hpp"

#include <algorithm>
#include <queue>

namespace cubenoc::steps {

namespace {

constexpr std::uint32_t kAllCutsRouters = 20;
constexpr std::size_t kSweptArcs = 1U << 18U;

using Visitor = std::function<void(const Cut&)>;

/// A set of routers, with its cut kept up to date.
class Side {
public:
    explicit Side(const Problem& problem) : problem_(problem), inside_(problem.routers()) {}

    bool has(std::uint32_t router) const { return inside_[router] != 0; }

    const Cut& flip(std::uint32_t router) {
        for (const Arc& arc : problem_.arcs_from(router)) {
            cut_.lanes =
                has(arc.to) == has(router) ? cut_.lanes + arc.lanes : cut_.lanes - arc.lanes;
        }
        const auto ranks = static_cast<std::uint32_t>(problem_.ranks_at[router].size());
        cut_.ranks = has(router) ? cut_.ranks - ranks : cut_.ranks + ranks;
        cut_.routers = has(router) ? cut_.routers - 1 : cut_.routers + 1;
        inside_[router] ^= 1U;
        cut_.has_root = has(problem_.router_of[problem_.root]);
        cut_.inside = inside_;
        return cut_;
    }

private:
    const Problem& problem_;
    std::vector<std::uint8_t> inside_;
    Cut cut_;
};

/// Takes the routers in the order of their keys.
template <class Key>
void sweep(const Problem& problem, const Visitor& visit, const Key& key) {
    std::vector<std::pair<std::int64_t, std::uint32_t>> order;
    for (std::uint32_t router = 0; router < problem.routers(); ++router) {
        order.emplace_back(key(router), router);
    }
    std::ranges::sort(order);
    Side side(problem);
    for (const auto& entry : order) {
        visit(side.flip(entry.second));
    }
}

/// Takes next the neighbour that adds the fewest lanes to the cut.
void grow_region(const Problem& problem, const Visitor& visit, std::uint32_t seed) {
    std::vector<std::int64_t> gain(problem.routers());
    for (const Arc& arc : problem.arcs) {
        gain[arc.from] -= arc.lanes;
    }
    std::priority_queue<std::pair<std::int64_t, std::uint32_t>> frontier;
    frontier.emplace(0, seed);
    Side side(problem);
    while (!frontier.empty()) {
        const std::uint32_t router = frontier.top().second;
        frontier.pop();
        if (side.has(router)) {
            continue;
        }
        visit(side.flip(router));
        for (const Arc& arc : problem.arcs_from(router)) {
            gain[arc.to] += 2 * arc.lanes;
            frontier.emplace(gain[arc.to], arc.to);
        }
    }
}

void cuts_around(const Problem& problem, const Visitor& visit, std::uint32_t seed) {
    grow_region(problem, visit, seed);
    const auto near = distances(problem, seed);
    const auto farthest = static_cast<std::uint32_t>(std::ranges::max_element(near) - near.begin());
    const auto far = distances(problem, farthest);
    sweep(problem, visit, [&](std::uint32_t router) { return near[router]; });
    sweep(problem, visit,
          [&](std::uint32_t router) { return std::int64_t{near[router]} - far[router]; });
}

}  // namespace

void for_each_cut(const Problem& problem, const Visitor& visit) {
    const std::uint32_t routers = problem.routers();
    if (routers <= kAllCutsRouters) {
        // A Gray code changes one router at a time. The last router stays outside.
        Side side(problem);
        for (std::uint32_t code = 1; code < bit<std::uint32_t>(routers - 1); ++code) {
            visit(side.flip(lowest(code)));
        }
        return;
    }
    sweep(problem, visit, [](std::uint32_t router) { return router; });
    for (unsigned dimension = 0; problem.cube && dimension < problem.cube->radix.size();
         ++dimension) {
        sweep(problem, visit, [&](std::uint32_t router) {
            return coordinate(*problem.cube, RouterId{router}, dimension);
        });
    }
    const auto seeds = std::min<std::size_t>(routers, 1 + kSweptArcs / (problem.arcs.size() + 1));
    for (std::size_t seed = 0; seed < seeds; ++seed) {
        const std::size_t offset = seed * routers / seeds;
        cuts_around(problem, visit, (problem.router_of[problem.root] + offset) % routers);
    }
}

}  // namespace cubenoc::steps
