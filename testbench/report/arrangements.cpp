// The places of routers in networks whose shape is known: circles, grids and rows.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "testbench/report/layouts.hpp"

namespace cubenoc::report {
namespace {

constexpr double kWidestPicture = 1100;
constexpr double kFullTurn = 2 * std::numbers::pi;

using Rows = std::vector<std::vector<std::uint32_t>>;

/// By router, its distance from one with cores. Disabled routers stay in the row of the router
/// before them.
std::vector<std::size_t> levels_of(const StoredNetwork& network, const Rows& neighbours) {
    constexpr std::size_t kUnreached = -1;
    std::vector<std::size_t> level(network.routers.size(), kUnreached);
    std::vector<std::uint32_t> queue;
    for (std::uint32_t router = 0; router < level.size(); ++router) {
        if (network.routers[router].has_cores) {
            level[router] = 0;
            queue.push_back(router);
        }
    }
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const std::uint32_t peer : neighbours[queue[next]]) {
            if (level[peer] == kUnreached) {
                level[peer] = level[queue[next]] + 1;
                queue.push_back(peer);
            }
        }
    }
    for (std::size_t router = 0, before = 0; router < level.size(); ++router) {
        before = level[router] = level[router] == kUnreached ? before : level[router];
    }
    return level;
}

/// Fewer links cross if each router stands at the mean place of its neighbours in the row before.
void reduce_crossings(Rows& rows, const Rows& neighbours, const std::vector<std::size_t>& level) {
    std::vector<double> place(level.size());
    std::vector<double> wanted(level.size());
    const auto number = [&](std::size_t row) {
        for (std::size_t at = 0; at < rows[row].size(); ++at) {
            place[rows[row][at]] = static_cast<double>(at);
        }
    };
    const auto follow = [&](std::size_t row, std::size_t before) {
        number(before);
        for (const std::uint32_t router : rows[row]) {
            double sum = 0;
            double count = 0;
            for (const std::uint32_t peer : neighbours[router]) {
                sum += level[peer] == before ? place[peer] : 0;
                count += level[peer] == before ? 1 : 0;
            }
            wanted[router] = count > 0 ? sum / count : 0;
        }
        std::ranges::stable_sort(rows[row], {}, [&](std::uint32_t one) { return wanted[one]; });
    };
    for (int sweep = 0; sweep < 3; ++sweep) {
        for (std::size_t row = rows.size() - 1; row > 0; --row) {
            follow(row - 1, row);
        }
        for (std::size_t row = 1; row < rows.size(); ++row) {
            follow(row, row - 1);
        }
    }
}

/// The levels of a BCube's switches stand by turns below and above the servers.
Rows bcube_rows(const Rows& rows, std::size_t levels) {
    Rows around{{}, rows[0], {}};
    for (std::size_t at = 0; at < rows[1].size(); ++at) {
        around[at * levels / rows[1].size() % 2 * 2].push_back(rows[1][at]);
    }
    std::erase_if(around, [](const auto& row) { return row.empty(); });
    return around;
}

/// Of the squarest grid in which every link keeps to a row or a column; 0 if there is none.
std::size_t grid_columns(const StoredNetwork& network) {
    const std::size_t routers = network.routers.size();
    const auto keeps_to = [&](std::size_t columns) {
        return routers % columns == 0 &&
               std::ranges::all_of(network.links, [&](const StoredLink& link) {
                   return link.from / columns == link.to / columns ||
                          link.from % columns == link.to % columns;
               });
    };
    std::size_t columns = 0;
    for (std::size_t side = 2; side * side <= routers; ++side) {
        if (routers % side == 0) {
            columns = keeps_to(routers / side) ? routers / side : keeps_to(side) ? side : columns;
        }
    }
    return columns;
}

}  // namespace

Arrangement on_a_circle(std::size_t routers, std::size_t group_routers) {
    // A gap of most of a place parts two groups.
    const auto slot = [=](std::size_t router) {
        const std::size_t group = group_routers > 1 ? router / group_routers : 0;
        return static_cast<double>(router) + 0.8 * static_cast<double>(group);
    };
    const double step = kFullTurn / slot(routers);
    const double radius = std::clamp(60 / step, 130.0, 350.0);
    Arrangement arrangement{.spacing = 2 * radius * std::sin(step / 2)};
    for (std::size_t router = 0; router < routers; ++router) {
        const double angle = step * slot(router);
        arrangement.places.push_back(radius * Point{std::sin(angle), -std::cos(angle)});
    }
    arrangement.bend = [=, spacing = arrangement.spacing](std::uint32_t low, std::uint32_t high) {
        const double apart = step * (slot(high) - slot(low));
        const double half_angle = std::min(apart, kFullTurn - apart) / 2;
        const double inwards = apart < kFullTurn / 2 ? 1 : -1;
        const double to_rim = radius * (1 - std::cos(half_angle));
        if (half_angle < 0.51 * step) {
            return routers > 8 ? -inwards * to_rim : 0;
        }
        if (group_routers > 1 && low / group_routers == high / group_routers) {
            return -inwards * (to_rim + 0.38 * spacing * (high - low));
        }
        // Straight chords of short strides would hug the rim as one band. These dive the deeper the
        // longer they are, and every second one deeper still. A diameter stays straight.
        const double power = group_routers > 1                     ? 1
                             : (inwards > 0 ? low : high) % 2 == 0 ? 0.42
                                                                   : 0.75;
        const double dive = radius * std::pow(4 * half_angle / kFullTurn, power);
        return routers > 8 ? inwards * (dive - to_rim) : 0;
    };
    return arrangement;
}

Arrangement as_a_star(std::size_t routers) {
    Arrangement star = on_a_circle(routers - 1);
    star.places.insert(star.places.begin(), Point{});
    star.bend = {};
    return star;
}

std::optional<Arrangement> on_a_grid(const StoredNetwork& network) {
    const std::size_t routers = network.routers.size();
    const std::size_t columns = grid_columns(network);
    if (columns == 0) {
        return std::nullopt;
    }
    const auto across = static_cast<double>(std::max(columns, routers / columns));
    const double pitch = std::min(780 / across, 130.0);
    Arrangement arrangement{.spacing = pitch, .router_size = 0.18};
    for (std::size_t router = 0; router < routers; ++router) {
        const std::size_t row = router / columns;
        arrangement.places.push_back(
            pitch * Point{static_cast<double>(router % columns), static_cast<double>(row)});
    }
    // Longer links make higher arcs. Those of some lengths bend outwards, and the others inwards.
    const bool rim_only = network.kind == "express_mesh";
    arrangement.bend = [=](std::uint32_t low, std::uint32_t high) {
        const bool in_row = low / columns == high / columns;
        const bool first_half =
            in_row ? 2 * (low / columns) < routers / columns : 2 * (low % columns) < columns;
        const std::size_t span = (high - low) / (in_row ? 1 : columns);
        const double height = 0.26 + 0.14 * static_cast<double>(span - 1) / across;
        const bool outwards = rim_only || span % 4 == 1 || span % 4 == 2;
        return span == 1 ? 0
                         : pitch * height * (outwards == first_half ? -1 : 1) * (in_row ? 1 : -1);
    };
    return arrangement;
}

std::optional<Arrangement> in_rows(const StoredNetwork& network) {
    constexpr std::size_t kMaxRows = 16;
    Rows neighbours(network.routers.size());
    for (const StoredLink& link : network.links) {
        neighbours[link.from].push_back(link.to);
    }
    const std::vector<std::size_t> level = levels_of(network, neighbours);
    Rows rows(std::ranges::max(level) + 1);
    if (rows.size() < 2 || rows.size() > kMaxRows ||
        std::ranges::any_of(network.links, [&](const StoredLink& link) {
            return level[link.from] == level[link.to];
        })) {
        return std::nullopt;
    }
    for (std::uint32_t router = 0; router < level.size(); ++router) {
        rows[level[router]].push_back(router);
    }
    // The built-in trees are numbered in their best order.
    if (network.kind == "file") {
        reduce_crossings(rows, neighbours, level);
    } else if (network.kind == "bcube" && rows.size() == 2) {
        const std::vector<std::uint32_t>& switches = neighbours[rows[0].front()];
        rows = bcube_rows(rows, std::set(switches.begin(), switches.end()).size());
    }
    const auto longest = static_cast<double>(
        std::ranges::max(rows, {}, [](const auto& row) { return row.size(); }).size());
    const double width = std::min(76 * longest, kWidestPicture);

    // Links cross most often half way, where arrows that met would seem to turn.
    Arrangement arrangement{
        .places = std::vector<Point>(level.size()), .spacing = width / longest, .meeting = 0.41};
    std::vector<Point>& places = arrangement.places;
    std::vector<std::size_t> row_of(places.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::vector<std::uint32_t>& members = rows[row];
        for (std::size_t at = 0; at < members.size(); ++at) {
            row_of[members[at]] = row;
            places[members[at]].x =
                (static_cast<double>(at) + 0.5) * width / static_cast<double>(members.size());
        }
    }
    // Two rows stand so far apart that the flattest link between them clears its routers'
    // neighbours.
    std::vector<double> gap(rows.size(), 140);
    for (const StoredLink& link : network.links) {
        double& below = gap[std::max(row_of[link.from], row_of[link.to])];
        below = std::max(below, 0.42 * std::abs(places[link.from].x - places[link.to].x));
    }
    std::partial_sum(gap.begin(), gap.end(), gap.begin());
    for (std::size_t router = 0; router < places.size(); ++router) {
        places[router].y = -gap[row_of[router]];
    }
    return arrangement;
}

}  // namespace cubenoc::report
