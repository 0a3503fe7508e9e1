// Stress majorisation: the routers move until their distances in the picture best match those in
// the graph. Nothing is random, so a graph always looks the same.
#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numeric>
#include <queue>

#include "testbench/report/layouts.hpp"

namespace cubenoc::report {
namespace {

using Distances = std::vector<std::vector<double>>;
using Places = std::vector<Point>;

constexpr double kTiny = 1e-6;
constexpr double kNoWay = std::numeric_limits<double>::infinity();
/// The pairs of routers that may be visited in all, which bounds the time.
constexpr double kPairVisits = 2e7;

/// The fastest link has length 1, and a slower one is a little longer.
Distances distances_of(const StoredNetwork& network) {
    const std::size_t routers = network.routers.size();
    const double fastest =
        std::ranges::min(network.links, {}, &StoredLink::latency_cycles).latency_cycles;
    std::vector<std::map<std::uint32_t, double>> edges(routers);
    for (const StoredLink& link : network.links) {
        const double slowness = (link.latency_cycles + 1) / (fastest + 1);
        edges[link.from][link.to] = edges[link.to][link.from] =
            std::min(1 + 0.25 * std::log2(slowness), 2.5);
    }
    Distances all(routers, std::vector<double>(routers, kNoWay));
    double farthest = 0;
    for (std::uint32_t start = 0; start < routers; ++start) {
        std::priority_queue<std::pair<double, std::uint32_t>> nearest;
        all[start][start] = 0;
        for (nearest.emplace(0, start); !nearest.empty();) {
            const std::uint32_t router = nearest.top().second;
            nearest.pop();
            farthest = std::max(farthest, all[start][router]);
            for (const auto& [peer, edge] : edges[router]) {
                if (all[start][router] + edge < all[start][peer]) {
                    all[start][peer] = all[start][router] + edge;
                    nearest.emplace(-all[start][peer], peer);
                }
            }
        }
    }
    // A router without links stands at the rim.
    for (std::vector<double>& from : all) {
        std::ranges::replace(from, kNoWay, farthest / 2 + 1);
    }
    return all;
}

/// A step of the length `size`, whose direction differs from router to router and with `seed`.
Point scattered(std::size_t router, std::size_t seed, double size) {
    const double angle = 2.4 * static_cast<double>(router * (seed + 1));
    return size * Point{std::cos(angle), std::sin(angle)};
}

/// A first guess, by classical scaling: the two main eigenvectors of the centred squares of the
/// distances, found by power iteration.
Places projected(const Distances& distances) {
    constexpr int kIterations = 15;
    const std::size_t routers = distances.size();
    Places axes;
    for (std::size_t router = 0; router < routers; ++router) {
        axes.push_back(scattered(router, router, 1));
    }
    const auto product = [&](double Point::*a, double Point::*b) {
        return std::accumulate(axes.begin(), axes.end(), 0.0,
                               [&](double sum, Point at) { return sum + at.*a * at.*b; });
    };
    Point lengths;
    for (int iteration = 0; iteration < kIterations; ++iteration) {
        Places next(routers);
        for (std::size_t router = 0; router < routers; ++router) {
            for (std::size_t other = 0; other < routers; ++other) {
                next[router] =
                    next[router] - std::pow(distances[router][other], 2) / 2 * axes[other];
            }
        }
        const Point mean =
            1 / static_cast<double>(routers) * std::accumulate(next.begin(), next.end(), Point{});
        std::ranges::transform(next, axes.begin(), [&](Point at) { return at - mean; });
        const double shared =
            product(&Point::x, &Point::y) / (product(&Point::x, &Point::x) + kTiny);
        std::ranges::for_each(axes, [&](Point& at) { at.y -= shared * at.x; });
        lengths = {std::sqrt(product(&Point::x, &Point::x)) + kTiny,
                   std::sqrt(product(&Point::y, &Point::y)) + kTiny};
        std::ranges::for_each(axes, [&](Point& at) { at = {at.x / lengths.x, at.y / lengths.y}; });
    }
    std::ranges::for_each(axes, [&](Point& at) {
        at = {at.x * std::sqrt(lengths.x), at.y * std::sqrt(lengths.y)};
    });
    return axes;
}

/// Moves each router once to where the others want it. Returns the stress before that.
double relax(Places& places, const Distances& distances) {
    double stress = 0;
    for (std::size_t router = 0; router < places.size(); ++router) {
        Point sum;
        double weights = 0;
        for (std::size_t other = 0; other < places.size(); ++other) {
            if (other != router) {
                const double wanted = distances[router][other];
                const Point away = places[router] - places[other];
                const double apart = std::max(length(away), kTiny);
                // Routers that crowd each other count for more, so that each keeps some room.
                const double weight = (apart < 0.6 ? 4 : 1) / (wanted * wanted);
                sum = sum + weight * (places[other] + wanted / apart * away);
                weights += weight;
                stress += weight * (apart - wanted) * (apart - wanted);
            }
        }
        places[router] = weights > 0 ? 1 / weights * sum : places[router];
    }
    return stress;
}

/// Lays the longest extent across the page, or the links along the axes if they form a grid.
void straighten(Places& places, const StoredNetwork& network) {
    const auto as_complex = [](Point at) { return std::complex(at.x, at.y); };
    std::complex<double> sum;
    std::complex<double> squares;
    for (const Point place : places) {
        sum += as_complex(place);
        squares += as_complex(place) * as_complex(place);
    }
    double angle = std::arg(squares - sum * sum / static_cast<double>(places.size())) / 2;
    std::complex<double> grid;
    for (const StoredLink& link : network.links) {
        grid += std::pow(
            as_complex(direction(places[link.to] - places[link.from])) * std::polar(1.0, -angle),
            4);
    }
    angle +=
        std::abs(grid) > 0.8 * static_cast<double>(network.links.size()) ? std::arg(grid) / 4 : 0;
    for (Point& place : places) {
        const std::complex<double> moved = as_complex(place) * std::polar(1.0, -angle);
        place = {moved.real(), moved.imag()};
    }
    // The first router stands at the top left, as in a mesh.
    const std::complex<double> centre =
        sum / static_cast<double>(places.size()) * std::polar(1.0, -angle);
    const Point flip{places[0].x > centre.real() ? -1.0 : 1.0,
                     places[0].y > centre.imag() ? -1.0 : 1.0};
    for (Point& place : places) {
        place = {flip.x * place.x, flip.y * place.y};
    }
}

}  // namespace

Arrangement by_stress(const StoredNetwork& network) {
    const Distances distances = distances_of(network);
    const double rounds = kPairVisits / std::pow(distances.size(), 2);
    const auto starts = static_cast<std::size_t>(std::clamp(rounds / 200, 1.0, 12.0));
    const Places guess = projected(distances);
    Places best;
    double least = kNoWay;
    for (std::size_t start = 0; start < starts; ++start) {
        // Each start is shaken harder. That also parts the routers which the guess cannot tell
        // apart.
        Places places = guess;
        for (std::size_t router = 0; router < places.size(); ++router) {
            places[router] =
                places[router] + scattered(router, start, 0.1 + 0.2 * static_cast<double>(start));
        }
        double stress = 0;
        for (int round = 0; round < std::min(rounds, 200.0); ++round) {
            stress = relax(places, distances);
        }
        if (best.empty() || stress < 0.999 * least) {
            best = std::move(places);
            least = stress;
        }
    }
    straighten(best, network);
    double closest = 1;
    for (std::size_t router = 0; router < best.size(); ++router) {
        for (std::size_t other = 0; other < router; ++other) {
            closest = std::min(closest, length(best[router] - best[other]));
        }
    }
    const auto [left, right] = std::ranges::minmax(best, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(best, {}, &Point::y);
    const double scale =
        std::min({120.0, 800 / (right.x - left.x + kTiny), 760 / (bottom.y - top.y + kTiny)});
    for (Point& place : best) {
        place = scale * place;
    }
    return {.places = best, .spacing = scale * std::max(closest, 0.2)};
}

}  // namespace cubenoc::report
