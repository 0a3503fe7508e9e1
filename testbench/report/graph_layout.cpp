// The links of a graph whose routers have their places. The two directions of a link are the two
// parts of a parabola, which bends until it is clear of other routers.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "testbench/report/layouts.hpp"

namespace cubenoc::report {
namespace {

constexpr std::size_t kMaxDrawnLinks = 4096;

using RouterPair = std::pair<std::uint32_t, std::uint32_t>;

struct Bend {
    /// As Arrangement::bend.
    double pixels = 0;
    bool clear = true;
};

/// The bend nearest to `wanted` that passes all other routers at `clearance`, or else the one that
/// comes closest to that.
Bend clear_bend(const std::vector<Point>& places, RouterPair ends, double wanted,
                double clearance) {
    constexpr int kTries = 24;
    const Point from = places[ends.first];
    const double span = length(places[ends.second] - from);
    const Point along = direction(places[ends.second] - from);
    const double step = clearance / 3;
    // Each as its share of the way, and its distance to the right of the straight line.
    std::vector<Point> others;
    for (std::uint32_t router = 0; router < places.size(); ++router) {
        const Point to = places[router] - from;
        const Point other{(to.x * along.x + to.y * along.y) / span,
                          to.y * along.x - to.x * along.y};
        if (router != ends.first && router != ends.second && other.x > 0 && other.x < 1 &&
            std::abs(other.y) < std::abs(wanted) + kTries * step) {
            others.push_back(other);
        }
    }
    Bend best{wanted, false};
    double best_gap = -1;
    for (int attempt = 0; attempt <= kTries && !best.clear; ++attempt) {
        const int steps = attempt % 2 == 0 ? -attempt / 2 : (attempt + 1) / 2;
        const double bend = wanted + std::copysign(step, wanted) * steps;
        double gap = clearance;
        for (const auto [share, right] : others) {
            const double slope = 4 * bend * (1 - 2 * share) / span;
            gap = std::min(gap, std::abs(right - 4 * bend * share * (1 - share)) /
                                    std::sqrt(1 + slope * slope));
        }
        if (gap > best_gap) {
            best = {bend, gap >= clearance};
            best_gap = gap;
        }
    }
    return best;
}

/// Moves the places so that they, and the `extremes`, lie `rim` inside a panel. Returns its size.
Point fit(std::vector<Point>& places, std::vector<Point> extremes, double rim) {
    extremes.insert(extremes.end(), places.begin(), places.end());
    const auto [left, right] = std::ranges::minmax(extremes, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(extremes, {}, &Point::y);
    for (Point& place : places) {
        place = place - Point{left.x - rim, top.y - rim};
    }
    return {right.x - left.x + 2 * rim, bottom.y - top.y + 2 * rim};
}

/// The first `share` of the parabola.
Track part_way(Point from, Point to, double bend, double share) {
    const Point control = 0.5 * (from + to) + 2 * bend * turned(direction(to - from));
    const Point near = from + share * (control - from);
    const Point far = control + share * (to - control);
    return {from, near, near + share * (far - near)};
}

}  // namespace

Layout graph_layout(const StoredNetwork& network, const Arrangement& arrangement) {
    const bool with_routers = network.routers.size() <= kMaxDrawnRouters;
    const std::size_t drawn = std::min(network.links.size(), kMaxDrawnLinks);
    std::map<RouterPair, std::vector<const StoredLink*>> parallel;
    std::vector<double> degree(network.routers.size());
    for (const StoredLink& link : std::span(network.links).first(drawn)) {
        degree[link.from] += parallel[{link.from, link.to}].empty() ? 1 : 0;
        parallel[{link.from, link.to}].push_back(&link);
    }
    const double radius = std::min(arrangement.router_size * arrangement.spacing, 19.0);
    // Between the mean degree and the highest, so that one hub does not make all links thin.
    const double crowding =
        std::sqrt(std::ranges::max(degree) * static_cast<double>(parallel.size()) /
                  static_cast<double>(degree.size()));
    Panel panel{.link_width = std::max(std::min(0.45, 1.5 / crowding) * radius, 0.8),
                .timed = true,
                .crossings = true,
                .names_beside = network.kind == "file" && network.routers.size() <= 256};
    std::vector<Point> places = arrangement.places;
    std::map<RouterPair, Bend> bends;
    std::vector<Point> tips;
    for (const auto& entry : parallel) {
        const RouterPair ends = std::minmax(entry.first.first, entry.first.second);
        if (!bends.contains(ends)) {
            const double wanted = arrangement.bend ? arrangement.bend(ends.first, ends.second) : 0;
            bends[ends] = with_routers && ends.first != ends.second
                              ? clear_bend(places, ends, wanted, 1.15 * radius + panel.link_width)
                              : Bend{wanted};
            tips.push_back(
                part_way(places[ends.first], places[ends.second], bends[ends].pixels, 0.5).tip);
        }
    }
    panel.size = fit(places, tips, std::max(2 * radius, 8.0));
    for (const auto& [ends, abreast] : parallel) {
        const auto [from, to] = ends;
        const double bend = bends.at(std::minmax(from, to)).pixels;
        add_arrows(panel, abreast,
                   part_way(places[from], places[to], from < to ? bend : -bend,
                            from < to ? arrangement.meeting : 1 - arrangement.meeting),
                   3 * panel.link_width);
    }
    for (std::uint32_t router = 0; router < places.size(); ++router) {
        panel.routers.push_back({router, places[router], with_routers ? radius : 0});
    }
    std::string note = "Each line is two arrows: the links that leave the routers at its ends.";
    if (std::ranges::any_of(bends, [](const auto& entry) { return !entry.second.clear; })) {
        note += " Some lines pass close behind routers that are not their own.";
    }
    if (drawn < network.links.size()) {
        note += fmt::format(" Only the {} busiest links of {} are drawn.", figure(kMaxDrawnLinks),
                            figure(static_cast<double>(network.links.size())));
    }
    return {{std::move(panel)}, note};
}

}  // namespace cubenoc::report
