#include "traffic/steps/ring.hpp"

#include "traffic/steps/timetable.hpp"

namespace cubenoc::steps {

namespace {

constexpr std::size_t kRotationsPerNode = 64;
constexpr unsigned kToursRouted = 32;

/// The nodes in the order in which a ring visits them.
using Tour = std::vector<std::uint32_t>;

std::optional<Choices> pass_round(FoldedProblem& folded, const Tour& tour, unsigned ways,
                                  Effort& effort) {
    const Problem& problem = folded.problem();
    std::vector<std::uint32_t> ring;
    for (const std::uint32_t router : tour) {
        ring.insert(ring.end(), problem.ranks_at[router].begin(), problem.ranks_at[router].end());
    }
    const std::uint32_t size = problem.ranks();
    const auto upstream = [&](unsigned way, std::uint32_t position, std::uint32_t by) {
        return ring[(way == 0 ? position + size - by : position + by) % size];
    };
    Timetable timetable(folded, effort);
    Choices hops;
    for (std::uint32_t hop = 0; hop < size * ways; ++hop) {
        const std::uint32_t rank = ring[hop / ways];
        hops.push_back(timetable.earliest(upstream(hop % ways, hop / ways, 1), rank, 0));
        if (hops.back().step != 0) {
            return std::nullopt;
        }
        timetable.book(rank, hops.back());
    }
    Choices choices(folded.needs());
    for (std::uint32_t position = 0; position < size; ++position) {
        for (std::uint32_t token = 0; token + 1 < size; ++token) {
            Choice choice = hops[position * ways + token % ways];
            choice.step = token / ways;
            const std::uint32_t origin = upstream(token % ways, position, choice.step + 1);
            choices[folded.number(ring[position], origin)] = choice;
        }
    }
    return choices;
}

/// On a tree, this order uses each link once in each direction.
Tour depth_first_tour(const Problem& problem) {
    Tour tour;
    std::vector<bool> seen(problem.routers());
    std::vector<std::uint32_t> stack{problem.router_of[0]};
    while (!stack.empty()) {
        const std::uint32_t router = stack.back();
        stack.pop_back();
        if (seen[router]) {
            continue;
        }
        seen[router] = true;
        if (!problem.ranks_at[router].empty()) {
            tour.push_back(router);
        }
        for (const Arc& arc : problem.arcs_from(router)) {
            stack.push_back(arc.to);
        }
    }
    return tour;
}

/// Looks for Hamiltonian paths: grows a path at its end and, where that is stuck, joins the end to
/// an earlier node and reverses what lies between.
class PathWalker {
public:
    explicit PathWalker(const Problem& problem)
        : neighbours_(problem.routers()), on_path_(problem.routers()) {
        const auto hosts = nodes(problem);
        for (const std::uint32_t router : hosts) {
            const auto distance = neighbour_distances(problem, router);
            std::ranges::copy_if(
                hosts, std::back_inserter(neighbours_[router]),
                [&](std::uint32_t other) { return other != router && distance[other] != kNone; });
        }
        append(hosts[0]);
    }

    const Tour& path() const { return path_; }

    void advance(Random& random) {
        const auto& around = neighbours_[path_.back()];
        std::uint32_t tightest = kNone;
        std::ptrdiff_t fewest = 0;
        for (const std::uint32_t next : around) {
            const auto exits = std::ranges::count_if(
                neighbours_[next], [&](std::uint32_t other) { return !on_path_[other]; });
            if (!on_path_[next] && (tightest == kNone || exits < fewest)) {
                tightest = next;
                fewest = exits;
            }
        }
        if (tightest != kNone) {
            append(tightest);
        } else if (random.below(8) == 0) {
            std::ranges::reverse(path_);
        } else {
            const auto pivot = around[random.below(static_cast<std::uint32_t>(around.size()))];
            std::reverse(std::ranges::find(path_, pivot) + 1, path_.end());
        }
    }

    std::size_t degree() const { return neighbours_[path_.back()].size(); }

private:
    void append(std::uint32_t router) {
        path_.push_back(router);
        on_path_[router] = true;
    }

    std::vector<std::vector<std::uint32_t>> neighbours_;
    std::vector<bool> on_path_;
    Tour path_;
};

}  // namespace

std::optional<Choices> ring_allgather(FoldedProblem& folded, unsigned ways, Random& random,
                                      Effort& effort) {
    const Problem& problem = folded.problem();
    const Tour hosts = nodes(problem);
    for (const Tour& tour : {hosts, depth_first_tour(problem)}) {
        if (auto choices = pass_round(folded, tour, ways, effort)) {
            return choices;
        }
    }
    if (hosts.size() < 3) {
        return std::nullopt;
    }
    PathWalker walker(problem);
    unsigned routed = 0;
    const std::uint64_t deadline = effort.deadline(effort.left() / 4);
    for (std::size_t move = 0; move < kRotationsPerNode * hosts.size() && routed < kToursRouted &&
                               effort.spent() < deadline;
         ++move) {
        walker.advance(random);
        effort.spend(hosts.size() + 4 * walker.degree() * walker.degree());
        const Tour& tour = walker.path();
        // The closing hop may be a longer one, as it must be on a mesh with odd sides.
        const Need closing{problem.ranks_at[tour.front()][0], problem.ranks_at[tour.back()][0]};
        if (tour.size() < hosts.size() || folded.distance(closing) > 2) {
            continue;
        }
        if (auto choices = pass_round(folded, tour, ways, effort)) {
            return choices;
        }
        ++routed;
    }
    return std::nullopt;
}

}  // namespace cubenoc::steps
