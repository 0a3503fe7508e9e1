#include "traffic/steps/paths.hpp"

#include <cubenoc/random.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace cubenoc::steps {

namespace {

/// The arcs that lead one link closer to a router.
class MinimalArcs {
public:
    MinimalArcs(const Problem& problem, const std::vector<std::uint32_t>& distance)
        : problem_(problem), distance_(distance) {}

    /// Appends all ways on from `router`; false as soon as there are more than `limit`.
    bool list(std::uint32_t router, Path& prefix, std::uint32_t limit,
              std::vector<Path>& paths) const {
        if (distance_[router] == 0) {
            paths.push_back(prefix);
            return paths.size() <= limit;
        }
        for (const Arc& arc : problem_.arcs_from(router)) {
            if (!descends(arc)) {
                continue;
            }
            prefix.push_back(problem_.number(arc));
            if (!list(arc.to, prefix, limit, paths)) {
                return false;
            }
            prefix.pop_back();
        }
        return true;
    }

    /// Takes directions in an order of preference: samples 0 and 1 rising and falling, the others
    /// at random, and every second of those with a change of mind on the way. Before all that comes
    /// keeping to one slope, where the routers have heights.
    Path sample(std::uint32_t router, std::uint32_t number, Random& random) const {
        std::array<std::uint8_t, kMaxPorts> place{};
        std::iota(place.begin(), place.end(), 0);
        if (number == 1) {
            std::ranges::reverse(place);
        } else if (number > 1) {
            random.shuffle(place);
        }
        const std::uint32_t change = number < 2 ? 0 : random.below(distance_[router]);
        bool rising = (number + number / 2) % 2 == 1;
        const auto order = [&](const Arc& arc) {
            return std::pair(!problem_.heights.empty() && rises(arc) != rising, place[arc.edge]);
        };
        Path path;
        while (distance_[router] != 0) {
            if (number % 2 == 1 && distance_[router] == change) {
                random.shuffle(place);
                rising = !rising;
            }
            std::uint32_t best = kNone;
            for (const Arc& arc : problem_.arcs_from(router)) {
                if (descends(arc) && (best == kNone || order(arc) < order(problem_.arcs[best]))) {
                    best = problem_.number(arc);
                }
            }
            path.push_back(best);
            rising = rises(problem_.arcs[best]);
            router = problem_.arcs[best].to;
        }
        return path;
    }

private:
    bool rises(const Arc& arc) const {
        return !problem_.heights.empty() && problem_.heights[arc.to] > problem_.heights[arc.from];
    }

    bool descends(const Arc& arc) const {
        const bool passable = !problem_.neighbours_only || distance_[arc.to] == 0 ||
                              problem_.ranks_at[arc.to].empty();
        return passable && distance_[arc.to] == distance_[arc.from] - 1;
    }

    const Problem& problem_;
    const std::vector<std::uint32_t>& distance_;
};

}  // namespace

Path only_arcs(const Problem& problem, std::uint32_t from, std::uint32_t to) {
    const std::vector<std::uint32_t> routers = problem.only_path(from, to);
    Path path;
    for (std::size_t hop = 0; hop + 1 < routers.size(); ++hop) {
        path.push_back(arc_between(problem, routers[hop], routers[hop + 1]));
    }
    return path;
}

const std::vector<std::uint32_t>& Paths::distances_to(std::uint32_t to) {
    if (rows_[to].empty()) {
        rows_[to] =
            problem_.neighbours_only ? neighbour_distances(problem_, to) : distances(problem_, to);
    }
    return rows_[to];
}

PathSet Paths::between(std::uint32_t from, std::uint32_t to, std::uint32_t limit) {
    if (problem_.only_path) {
        return {{only_arcs(problem_, from, to)}};
    }
    const auto& distance = distances_to(to);
    PathSet found;
    if (distance[from] == kNone) {
        return found;
    }
    const MinimalArcs minimal(problem_, distance);
    Path prefix;
    found.complete = minimal.list(from, prefix, limit, found.paths);
    if (!found.complete) {
        found.paths.clear();
        Random random(from, to);
        for (std::uint32_t number = 0; number < 2 * limit && found.paths.size() < limit; ++number) {
            Path path = minimal.sample(from, number, random);
            if (std::ranges::find(found.paths, path) == found.paths.end()) {
                found.paths.push_back(std::move(path));
            }
        }
    }
    return found;
}

}  // namespace cubenoc::steps
