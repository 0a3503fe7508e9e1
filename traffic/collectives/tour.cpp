#include "traffic/collectives/tour.hpp"

#include <algorithm>

#include "hw/topology/faults.hpp"

namespace cubenoc {
namespace {

/// Offsets of nodes, each next to the one before.
struct Walk {
    std::vector<std::uint32_t> nodes;
    bool closed = false;
};

/// To and fro `along` one walk, in each of the `rows` of another. Leaving out the first column
/// frees it for the way back.
Walk sweep(const Walk& along, const Walk& rows, bool return_by_first_column) {
    Walk walk{{along.nodes.front() + rows.nodes.front()}};
    std::vector<std::uint32_t> columns = along.nodes;
    if (return_by_first_column) {
        columns.erase(columns.begin());
    } else {
        walk.nodes.clear();
    }
    for (const std::uint32_t row : rows.nodes) {
        for (const std::uint32_t column : columns) {
            walk.nodes.push_back(row + column);
        }
        std::ranges::reverse(columns);
    }
    for (std::size_t row = rows.nodes.size() - 1; return_by_first_column && row > 0; --row) {
        walk.nodes.push_back(rows.nodes[row] + along.nodes.front());
    }
    walk.closed = return_by_first_column || (rows.closed && rows.nodes.size() % 2 == 0);
    return walk;
}

Walk product(const Walk& low, const Walk& high) {
    const auto even = [](const Walk& walk) { return walk.nodes.size() % 2 == 0; };
    if (low.nodes.size() == 1) {
        return high;
    }
    if (even(high) || low.closed) {
        return sweep(low, high, !(even(high) && high.closed));
    }
    if (even(low) || high.closed) {
        return sweep(high, low, true);
    }
    return sweep(low, high, false);
}

bool adjacent(const Topology& topology, RouterId a, RouterId b) {
    return std::ranges::any_of(topology.edges(a),
                               [&](const Edge& edge) { return edge.connected && edge.peer == b; });
}

/// The unvisited neighbours of `router`, the most promising last: those with the fewest ways on.
std::vector<RouterId> ways_on(const Topology& topology, RouterId router,
                              const std::vector<bool>& visited) {
    const auto open = [&](const Edge& edge) {
        return edge.connected && !visited[index(edge.peer)];
    };
    std::vector<RouterId> ways;
    for (const Edge& edge : topology.edges(router)) {
        if (open(edge) && std::ranges::find(ways, edge.peer) == ways.end()) {
            ways.push_back(edge.peer);
        }
    }
    std::ranges::sort(ways, std::greater{}, [&](RouterId way) {
        return std::pair(std::ranges::count_if(topology.edges(way), open), index(way));
    });
    return ways;
}

/// A depth-first search. One that seeks a cycle frees the routers that it backs out of, and returns
/// nothing if its budget runs out.
std::vector<RouterId> search_tour(const Topology& topology, bool seek_cycle) {
    constexpr std::uint64_t kSpareMoves = 100000;
    std::vector<RouterId> order{topology.router_of(CoreId{0})};
    std::vector<bool> visited(topology.routers());
    visited[index(order.front())] = true;
    std::vector<std::vector<RouterId>> untried{ways_on(topology, order.front(), visited)};
    const std::uint64_t budget =
        seek_cycle ? kSpareMoves + 4 * std::uint64_t{topology.routers()} : kNever;
    const std::size_t routers = working_routers(topology.graph()).size();
    for (std::uint64_t move = 0; move < budget && !untried.empty(); ++move) {
        if (order.size() == routers && adjacent(topology, order.back(), order.front())) {
            return order;
        }
        if (untried.back().empty()) {
            untried.pop_back();
            if (seek_cycle) {
                visited[index(order.back())] = false;
                order.pop_back();
            }
            continue;
        }
        const RouterId next = untried.back().back();
        untried.back().pop_back();
        if (!visited[index(next)]) {
            visited[index(next)] = true;
            order.push_back(next);
            untried.push_back(ways_on(topology, next, visited));
        }
    }
    return seek_cycle ? std::vector<RouterId>{} : order;
}

/// All routers by number, if that is a cycle; else nothing.
std::vector<RouterId> tour_by_number(const Topology& topology) {
    std::vector<RouterId> order;
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        if (!adjacent(topology, RouterId{router}, RouterId{(router + 1) % topology.routers()})) {
            return {};
        }
        order.push_back(RouterId{router});
    }
    return order;
}

}  // namespace

std::vector<std::uint32_t> box_tour(const std::vector<std::uint32_t>& radix,
                                    const std::vector<bool>& wraps) {
    Walk tour{{0}};
    for (std::size_t dimension = 0; dimension < radix.size(); ++dimension) {
        Walk line{.closed = wraps[dimension] || radix[dimension] == 2};
        for (std::uint32_t place = 0; place < radix[dimension]; ++place) {
            line.nodes.push_back(place * static_cast<std::uint32_t>(tour.nodes.size()));
        }
        tour = product(tour, line);
    }
    return tour.nodes;
}

std::vector<RouterId> graph_tour(const Topology& topology) {
    std::vector<RouterId> order = tour_by_number(topology);
    for (const bool seek_cycle : {true, false}) {
        if (order.empty()) {
            order = search_tour(topology, seek_cycle);
        }
    }
    std::erase_if(order, [&](RouterId router) { return topology.cores(router) == 0; });
    return order;
}

}  // namespace cubenoc
