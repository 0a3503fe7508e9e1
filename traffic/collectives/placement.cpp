#include "traffic/collectives/placement.hpp"

#include <cubenoc/random.hpp>

#include "traffic/collectives/grid.hpp"
#include "traffic/collectives/tour.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// `cores` along a snake of their own, if they fill a box.
std::optional<Mapping> snake_of_box(const Topology& topology, const Mapping& cores) {
    const Graph& graph = topology.graph();
    if (!graph.cube && graph.host_radix.size() < 2) {
        return std::nullopt;
    }
    // Where hosts share switches, as on a fat tree, their own order leaves each switch once.
    if (topology.cores(topology.router_of(cores.front())) > topology.node().cores) {
        return cores;
    }
    const std::optional<Grid> grid = grid_of(topology, cores);
    if (!grid) {
        return std::nullopt;
    }
    std::vector<bool> wraps = grid->whole;
    if (!graph.cube || !graph.cube->wraps) {
        wraps.assign(wraps.size(), !graph.cube);
    }
    Mapping snake;
    for (const std::uint32_t node : box_tour(grid->radix, wraps)) {
        for (std::uint32_t slot = 0; slot < grid->slots; ++slot) {
            snake.push_back(cores[grid->rank_at[slot + grid->slots * node]]);
        }
    }
    return snake;
}

Mapping snake_of_network(const Topology& topology) {
    if (auto snake = snake_of_box(topology, linear_mapping(topology.cores()))) {
        return *snake;
    }
    Mapping snake;
    for (const RouterId router : graph_tour(topology)) {
        for (unsigned core = 0; core < topology.cores(router); ++core) {
            snake.push_back(CoreId{index(topology.first_core(router)) + core});
        }
    }
    return snake;
}

/// Each group on the cores that the linear mapping gives it, in the order that `reorder` leaves.
template <class Reorder>
Mapping reorder_groups(const Groups& groups, const Reorder& reorder) {
    Mapping mapping = linear_mapping(groups.size);
    for (std::uint32_t group = 0; group < groups.count(); ++group) {
        Mapping cores = group_mapping(mapping, groups, group);
        reorder(cores);
        for (std::uint32_t member = 0; member < cores.size(); ++member) {
            mapping[index(groups.rank(group, member))] = cores[member];
        }
    }
    return mapping;
}

Mapping snake_mapping(const Topology& topology, const Groups& groups) {
    Mapping whole = snake_of_network(topology);
    if (groups.count() == 1 && !groups.keep_cores) {
        whole.resize(groups.size);
        return snake_of_box(topology, linear_mapping(groups.size)).value_or(whole);
    }
    std::vector<std::uint32_t> turn(whole.size());
    for (std::uint32_t position = 0; position < whole.size(); ++position) {
        turn[index(whole[position])] = position;
    }
    return reorder_groups(groups, [&](Mapping& cores) {
        if (auto snake = snake_of_box(topology, cores)) {
            cores = std::move(*snake);
        } else {
            std::ranges::sort(cores, {}, [&](CoreId core) { return turn[index(core)]; });
        }
    });
}

Mapping one_way_mapping(const Groups& groups, Direction direction) {
    return reorder_groups(groups, [&](Mapping& cores) {
        if (direction == Direction::minus) {
            std::reverse(cores.begin() + 1, cores.end());
        }
    });
}

Mapping random_mapping(const Topology& topology, const Groups& groups, std::uint64_t seed) {
    constexpr std::uint64_t kMappingStream = 0x6d6170;
    Random random(seed, kMappingStream);
    if (groups.keep_cores) {
        return reorder_groups(groups, [&](Mapping& cores) { random.shuffle(cores); });
    }
    Mapping mapping = linear_mapping(topology.cores());
    random.shuffle(mapping);
    mapping.resize(groups.size);
    return mapping;
}

}  // namespace

Mapping place_ranks(const Topology& topology, Placement placement, const Groups& groups,
                    std::uint64_t seed, Direction direction) {
    switch (placement) {
        case Placement::snake:
            return direction == Direction::shortest ? snake_mapping(topology, groups)
                                                    : one_way_mapping(groups, direction);
        case Placement::random:
            return random_mapping(topology, groups, seed);
        default:
            return linear_mapping(groups.size);
    }
}

}  // namespace cubenoc
