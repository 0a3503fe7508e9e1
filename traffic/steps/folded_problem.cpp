#include "traffic/steps/folded_problem.hpp"

#include <algorithm>

namespace cubenoc::steps {

namespace {

constexpr std::uint32_t kMostRelays = 40;
/// The routes kept for a pair of routers: fewer where there are many pairs.
constexpr std::uint64_t kMostRoutes = 48;
constexpr std::uint64_t kFewestRoutes = 2;
constexpr std::uint64_t kAllRoutes = 1U << 18U;

}  // namespace

std::uint32_t used_steps(const Choices& choices) {
    std::vector<bool> used;
    for (const Choice& choice : choices) {
        used.resize(std::max<std::size_t>(used.size(), choice.step + 1));
        used[choice.step] = true;
    }
    return static_cast<std::uint32_t>(std::count(used.begin(), used.end(), true));
}

FoldedProblem::FoldedProblem(const Problem& problem, Paths& paths, Symmetry symmetry)
    : problem_(problem), paths_(paths), symmetry_(std::move(symmetry)), relays_(problem.ranks()) {
    fold_ranks();
    fold_links();
    const std::uint64_t hosts = nodes(problem).size();
    std::uint64_t pairs = hosts / symmetry_.size();
    if (problem.kind == CollectiveKind::alltoall) {
        pairs *= hosts;
    } else if (problem.forwards()) {
        pairs *= kMostRelays;
    }
    route_limit_ =
        static_cast<std::uint32_t>(std::clamp(kAllRoutes / pairs, kFewestRoutes, kMostRoutes));
}

// Resources 2i and 2i + 1 are the ports of orbit i. Shared ports follow in the same way, under the
// orbit of a node's first rank, and then the links.
void FoldedProblem::fold_ranks() {
    local_index_.resize(problem_.ranks());
    for (const auto& ranks : problem_.ranks_at) {
        for (std::uint32_t local = 0; local < ranks.size(); ++local) {
            local_index_[ranks[local]] = local;
        }
    }
    orbit_.assign(problem_.ranks(), kNone);
    to_receiver_.resize(problem_.ranks());
    for (std::uint32_t rank = 0; rank < problem_.ranks(); ++rank) {
        for (std::uint32_t element = 0; element < symmetry_.size(); ++element) {
            const std::uint32_t image = moved(symmetry_[element], rank);
            if (orbit_[image] != kNone && receivers_[orbit_[image]] == image) {
                orbit_[rank] = orbit_[image];
                to_receiver_[rank] = element;
                break;
            }
        }
        if (orbit_[rank] == kNone) {
            orbit_[rank] = static_cast<std::uint32_t>(receivers_.size());
            receivers_.push_back(rank);
        }
    }
    capacity_.assign((problem_.shared ? 4 : 2) * receivers_.size(), problem_.ports);
}

void FoldedProblem::fold_links() {
    link_of_arc_.assign(problem_.arcs.size(), {kNone});
    for (const Arc& arc : problem_.arcs) {
        const std::uint32_t self = problem_.number(arc);
        if (link_of_arc_[self].resource != kNone) {
            continue;
        }
        // Each element that maps the link onto itself puts one more copy of a path on it.
        Use use{resources(), 0};
        std::vector<std::uint32_t> orbit;
        for (const Permutation& element : symmetry_) {
            orbit.push_back(arc_between(problem_, element[arc.from], element[arc.to]));
            if (problem_.half_duplex) {
                orbit.push_back(problem_.arcs[orbit.back()].back);
            }
        }
        use.amount = static_cast<std::uint32_t>(std::ranges::count(orbit, self));
        for (const std::uint32_t image : orbit) {
            link_of_arc_[image] = use;
        }
        capacity_.push_back(arc.lanes);
    }
}

std::uint32_t FoldedProblem::needs() const {
    const std::size_t lists = problem_.rooted() ? 1 : receivers_.size();
    return static_cast<std::uint32_t>(lists * (problem_.ranks() - 1));
}

Need FoldedProblem::need(std::uint32_t number) const {
    const std::uint32_t others = problem_.ranks() - 1;
    const std::uint32_t hub = problem_.rooted() ? problem_.root : receivers_[number / others];
    const std::uint32_t other = number % others + (number % others >= hub ? 1 : 0);
    const bool outward = problem_.rooted() && problem_.kind != CollectiveKind::gather;
    return outward ? Need{other, hub} : Need{hub, other};
}

std::uint32_t FoldedProblem::number(std::uint32_t rank, std::uint32_t origin) const {
    if (rank == origin) {
        return kNone;
    }
    if (problem_.rooted()) {
        const std::uint32_t other = rank == problem_.root ? origin : rank;
        return other - (other > problem_.root ? 1 : 0);
    }
    const std::uint32_t other = moved(symmetry_[to_receiver_[rank]], origin);
    return orbit_[rank] * (problem_.ranks() - 1) + other -
           (other > receivers_[orbit_[rank]] ? 1 : 0);
}

std::uint32_t FoldedProblem::distance(Need need) {
    return paths_.distances_to(problem_.router_of[need.rank])[problem_.router_of[need.origin]];
}

const std::vector<std::uint32_t>& FoldedProblem::relays(std::uint32_t rank) {
    std::vector<std::uint32_t>& relays = relays_[rank];
    if (!relays.empty() || !problem_.forwards()) {
        return relays;
    }
    std::vector<std::pair<std::uint64_t, std::uint32_t>> by_distance;
    for (std::uint32_t other = 0; other < problem_.ranks(); ++other) {
        const std::uint64_t links = distance({rank, other});
        if (other != rank && links != kNone) {
            // Ties fall differently for each rank, so that no relay is everybody's.
            by_distance.emplace_back(links << 32U | mix(rank << 16U | other) >> 32U, other);
        }
    }
    std::ranges::sort(by_distance);
    if (by_distance.size() > kMostRelays) {
        by_distance.resize(kMostRelays);
        exhaustive_ = false;
    }
    for (const auto& entry : by_distance) {
        relays.push_back(entry.second);
    }
    return relays;
}

Slice FoldedProblem::routes(std::uint32_t sender, std::uint32_t rank) {
    const std::uint32_t from = problem_.router_of[sender];
    const std::uint32_t to = problem_.router_of[rank];
    const auto [entry, is_new] = routes_between_.try_emplace(std::uint64_t{from} << 32U | to);
    if (is_new) {
        const PathSet found = paths_.between(from, to, route_limit_);
        exhaustive_ = exhaustive_ && found.complete;
        const auto first = static_cast<std::uint32_t>(routes_.size());
        for (const Path& path : found.paths) {
            route_along(from, path);
        }
        if (routes_.size() == first && symmetry_.size() == 1 && !found.paths.empty()) {
            add_route(from, found.paths.front());
        }
        entry->second = {first, static_cast<std::uint32_t>(routes_.size()) - first};
    }
    return entry->second;
}

std::uint32_t FoldedProblem::route_along(std::uint32_t from_router, const Path& path) {
    std::vector<std::uint32_t> image;
    const auto preferred = [&](const Permutation& element) {
        image.assign(1, element[from_router]);
        for (const std::uint32_t arc : path) {
            image.push_back(element[problem_.arcs[arc].to]);
        }
        return problem_.prefers(image);
    };
    return !problem_.prefers || std::ranges::all_of(symmetry_, preferred)
               ? add_route(from_router, path)
               : kNone;
}

std::uint32_t FoldedProblem::add_route(std::uint32_t from_router, const Path& path) {
    std::vector<Use> taken;
    if (problem_.shared && !path.empty()) {
        const std::uint32_t to = problem_.arcs[path.back()].to;
        const auto first_shared = static_cast<std::uint32_t>(2 * receivers_.size());
        taken.push_back({first_shared + sending(problem_.ranks_at[from_router][0]).resource});
        taken.push_back({first_shared + receiving(problem_.ranks_at[to][0]).resource});
    }
    for (const std::uint32_t arc : path) {
        const Use link = link_of_arc_[arc];
        const auto again = std::ranges::find(taken, link.resource, &Use::resource);
        if (again == taken.end()) {
            taken.push_back(link);
        } else {
            again->amount += link.amount;
        }
    }
    if (std::ranges::any_of(taken, [&](Use use) { return use.amount > capacity_[use.resource]; })) {
        return kNone;
    }
    routes_.push_back({append_to_pool(arc_pool_, path), append_to_pool(use_pool_, taken)});
    return static_cast<std::uint32_t>(routes_.size()) - 1;
}

}  // namespace cubenoc::steps
