#include "traffic/steps/request_problem.hpp"

#include "hw/base/require.hpp"
#include "traffic/steps/bounds.hpp"

namespace cubenoc::steps {
namespace {

/// Without a root, a schedule grows with the square of the ranks.
std::uint32_t most_ranks(CollectiveKind kind) {
    switch (kind) {
        case CollectiveKind::alltoall:
            return 1024;
        case CollectiveKind::allgather:
            return 2304;
        default:
            return 4096;
    }
}

}  // namespace

Problem problem_of(const Request& request) {
    if (request.topology().routers() > kMostRouters) {
        refuse("it takes up to {} routers, and this network has {}", kMostRouters,
               request.topology().routers());
    }
    const std::uint32_t most = most_ranks(request.kind);
    if (request.ranks() > most) {
        refuse("it builds {} for up to {} ranks, not {}", name(request.kind), most,
               request.ranks());
    }
    require_range("traffic.root", request.root, 0, request.ranks() - 1);
    return make_problem(request.topology(), request.mapping, request.kind, request.root);
}

std::optional<std::string> path_past_a_source_route(const Problem& problem) {
    const auto hosts = nodes(problem);
    for (const std::uint32_t from : hosts) {
        const auto distance = distances(problem, from);
        for (const std::uint32_t to : hosts) {
            if (distance[to] > kMaxRouteHops) {
                return fmt::format(
                    "routers {} and {} are {} links apart, and a source route holds up to {}", from,
                    to, distance[to], kMaxRouteHops);
            }
        }
    }
    return std::nullopt;
}

}  // namespace cubenoc::steps
