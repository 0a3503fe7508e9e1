// The shapes that layouts put into a panel.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "testbench/report/panel.hpp"

namespace cubenoc::report {
namespace {

std::string coordinates(Point at) { return fmt::format("{:.1f} {:.1f}", at.x, at.y); }

/// An arrow whose axis runs `offset` to the side of the track.
DrawnLink arrow(const StoredLink& link, const Track& track, double offset, double width) {
    const Point out = direction(track.control - track.base);
    const Point in = direction(track.tip - track.control);
    const Point across = turned(direction(track.tip - track.base));
    // The tip stops short, so that a seam parts it from the arrow that comes the other way.
    const Point tip = track.tip - std::min(0.2 * width, 0.8) * in;
    const Point neck = tip - std::min(0.75 * width, 0.4 * length(track.tip - track.control)) * in;
    const auto edge = [&](Point from, Point control, Point to) {
        const bool bent = length(out - in) > 1e-3;
        return coordinates(from) + (bent ? "Q" + coordinates(control) + " " : "L") +
               coordinates(to);
    };
    const double left = offset - width / 2;
    const double right = offset + width / 2;
    return {&link,
            fmt::format("M{}L{} {}z",
                        edge(track.base + left * turned(out), track.control + left * across,
                             neck + left * turned(in)),
                        coordinates(tip + offset * turned(in)),
                        edge(neck + right * turned(in), track.control + right * across,
                             track.base + right * turned(out))),
            0.09 * track.base + 0.42 * track.control + 0.49 * track.tip + offset * across, across};
}

}  // namespace

double length(Point way) { return std::sqrt(way.x * way.x + way.y * way.y); }

Point direction(Point way) { return length(way) > 0 ? (1 / length(way)) * way : Point{1, 0}; }

void add_arrows(Panel& panel, const std::vector<const StoredLink*>& parallel, const Track& track,
                double cut) {
    std::vector<const StoredLink*> shown = parallel;
    shown.resize(std::min(shown.size(), kMaxAbreast));
    std::ranges::sort(shown, {}, &StoredLink::port);
    const auto count = static_cast<double>(shown.size());
    // Together they are a little wider than one link, and seams part them.
    const double pitch = panel.link_width * (count > 1 ? 1.5 : 1) / count;
    double offset = -pitch * (count - 1) / 2;
    for (const StoredLink* link : shown) {
        panel.links.push_back(arrow(*link, track, offset, pitch * (count > 1 ? 0.8 : 1)));
        offset += pitch;
    }
    if (std::ranges::any_of(shown, &StoredLink::cycles_per_flit)) {
        const Point half = cut / 2 * turned(direction(track.tip - track.control));
        panel.backdrop += fmt::format(R"(<path class="die" d="M{}L{}"/>)",
                                      coordinates(track.tip - half), coordinates(track.tip + half));
    }
}

std::string cell_path(Point centre, double pitch) {
    const double side = 0.92 * pitch;
    return fmt::format("M{0}h{1:.1f}v{1:.1f}h-{1:.1f}z",
                       coordinates(centre - Point{side / 2, side / 2}), side);
}

void add_grid_axes(Panel& panel, double pitch, std::size_t across, std::size_t down) {
    for (const bool of_column : {true, false}) {
        const auto count = static_cast<std::size_t>(
            std::lround((of_column ? panel.size.x : panel.size.y) / pitch));
        for (std::size_t number = 0; number < count && count > 1; ++number) {
            panel.ticks.push_back(
                {std::to_string(number * (of_column ? across : down)), of_column, number, pitch});
        }
    }
}

}  // namespace cubenoc::report
