#include "testbench/report/panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/words.hpp"
#include "testbench/report/style.hpp"

namespace cubenoc::report {
namespace {

std::string link_text(const StoredLink& link) {
    const std::string rate =
        link.cycles_per_flit == 0
            ? ""
            : fmt::format(" (between dies, {} a flit)", counted(link.cycles_per_flit, "cycle"));
    return fmt::format("{}{}: {} busy, {} flits", link.name, rate, percent(link.utilisation),
                       figure(link.flits));
}

/// A letter for each window, from '?' for idle, in steps of two per cent. page.js reads it.
std::string load_letters(const StoredLink& link) {
    std::string letters;
    for (const float utilisation : link.load) {
        letters += static_cast<char>('?' + (ramp_step(utilisation) + 1) / 2);
    }
    return letters;
}

Point on_circle(double turns) {
    return {std::cos(2 * std::numbers::pi * turns), std::sin(2 * std::numbers::pi * turns)};
}

class PanelWriter {
public:
    PanelWriter(const Panel& panel, const StoredNetwork& network, const Highlights& highlights)
        : panel_(panel),
          network_(network),
          highlights_(highlights),
          width_(std::max(panel.size.x, Frame::kWidths.front())),
          indent_((width_ - panel.size.x) / 2),
          margins_(margins()),
          frame_(0, panel.size.y / width_, margins_) {}

    Html write() {
        add_ticks();
        for (const DrawnRouter& router : panel_.routers) {
            if (router.radius > 0) {
                frame_.keep_clear(share(router.at), 0.75 * router.radius / width_, 0);
            }
        }
        for (const Callout& callout : highlights_.callouts) {
            const auto link = std::ranges::find(panel_.links, callout.output, &DrawnLink::link);
            if (link != panel_.links.end()) {
                frame_.keep_clear(share(link->middle), 0, 4);
            }
        }
        // A letter has more places to choose from than a name beside its router, but it must find
        // one even among names that fill their routers.
        if (panel_.names_beside) {
            add_names();
        }
        std::ranges::for_each(highlights_.callouts, [&](const Callout& one) { add_letter(one); });
        if (!panel_.names_beside) {
            add_names();
        }
        const std::string marks = fmt::format(
            R"(<svg viewBox="{:.1f} 0 {:.1f} {:.1f}" style="--link:{:.2f}px;--rim:{}">{}{}{}</svg>)",
            -indent_, width_, panel_.size.y, panel_.link_width, panel_.crossings ? 0.3 : 0,
            panel_.backdrop, links(), routers());
        return {fmt::format("<figure style=\"--width:{:.0f}px\">{}{}</figure>\n",
                            width_ + margins_.left + margins_.right,
                            panel_.caption.empty()
                                ? ""
                                : "<figcaption>" + escaped(panel_.caption) + "</figcaption>",
                            frame_.html(marks).markup)};
    }

private:
    Point share(Point at) const { return {(at.x + indent_) / width_, at.y / panel_.size.y}; }

    double tick_width(bool of_column) const {
        double widest = 0;
        for (const GridTick& tick : panel_.ticks) {
            widest = std::max(widest, tick.of_column == of_column ? text_width(tick.label) : 0);
        }
        return widest;
    }

    Margins margins() const {
        const double rim = panel_.names_beside ? 12 : 6;
        return {tick_width(true) > 0 ? kLabelHeight + 2 : rim, rim, rim,
                std::max(tick_width(false) + 6, rim)};
    }

    void add_ticks() {
        const double column_room = tick_width(true) + 6;
        for (const GridTick& tick : panel_.ticks) {
            const double along = (static_cast<double>(tick.number) + 0.5) * tick.pitch;
            Place place = tick.of_column ? Place{share({along, 0}), {0, -kLabelHeight / 2 - 1}}
                                         : Place{share({0, along}), {-2, 0}, Align::kEnd};
            place.from_width = width_for_tick(tick.number, tick.pitch / width_,
                                              tick.of_column ? column_room : kLabelHeight + 2);
            frame_.label(tick.label, {place});
        }
    }

    /// A letter stands in the nearest gap between the routers, or failing that on them.
    void add_letter(const Callout& callout) {
        const auto link = std::ranges::find(panel_.links, callout.output, &DrawnLink::link);
        const auto router = std::ranges::find(panel_.routers, callout.router, &DrawnRouter::router);
        if (link == panel_.links.end() && router == panel_.routers.end()) {
            return;
        }
        const bool at_link = link != panel_.links.end();
        const Point first =
            at_link ? link->across : on_circle(callout.output != nullptr ? 0.125 : -0.125);
        std::vector<Place> places;
        for (const bool on_mark : {false, true}) {
            for (const double pixels : {21, 28, 38, 50, 64}) {
                for (const double turns : {0.0, 0.5, 0.05, 0.55, 0.45, 0.95, 0.1, 0.6, 0.4, 0.9,
                                           0.17, 0.67, 0.33, 0.83, 0.25, 0.75}) {
                    const Point turn = on_circle(turns);
                    const Point way = turn.x * first + turn.y * turned(first);
                    places.push_back(
                        {share(at_link ? link->middle : router->at + router->radius * way),
                         pixels * way, Align::kMiddle, 0, on_mark});
                }
            }
        }
        frame_.label(callout.letter, places, LabelKind::kBadge);
    }

    /// The directions around a router, those farthest from its links first. The distances are
    /// rounded, so that routers with like links have their names on the same side.
    std::vector<Point> open_ways(const DrawnRouter& router) const {
        constexpr int kWays = 16;
        std::vector<std::pair<double, Point>> ways;
        ways.reserve(kWays);
        for (int way = 0; way < kWays; ++way) {
            ways.emplace_back(-10, on_circle(static_cast<double>(way) / kWays - 0.25));
        }
        for (const DrawnLink& link : panel_.links) {
            for (auto& [nearness, way] : ways) {
                if (link.link->from == router.router) {
                    nearness =
                        std::max(nearness,
                                 std::round(-5 * length(way - direction(link.middle - router.at))));
                }
            }
        }
        std::ranges::stable_sort(ways, {}, &std::pair<double, Point>::first);
        std::vector<Point> open;
        std::ranges::transform(ways, std::back_inserter(open), &std::pair<double, Point>::second);
        return open;
    }

    void add_names() {
        constexpr double kWidestName = 110;
        // Numbers appear all at once, so that none seems to be missing.
        const double widest_number = text_width(std::to_string(network_.routers.size() - 1));
        for (const DrawnRouter& router : panel_.routers) {
            if (router.radius == 0 || network_.routers[router.router].disabled) {
                continue;
            }
            const std::string name = shortened(short_name(network_, router.router), kWidestName);
            const double needed = std::max({text_width(name), widest_number, kLabelHeight}) + 1;
            std::vector<Place> places{{share(router.at),
                                       {},
                                       Align::kMiddle,
                                       needed * width_ / (2 * router.radius),
                                       true}};
            for (const Point way : panel_.names_beside ? open_ways(router) : std::vector<Point>{}) {
                places.push_back(
                    place_beside(share(router.at + 1.2 * router.radius * way), way, 1));
            }
            frame_.label(name, places,
                         panel_.names_beside ? LabelKind::kRimmed : LabelKind::kPlain);
        }
    }

    /// The busiest come last, and so lie on top.
    std::string links() const {
        std::vector<const DrawnLink*> order;
        for (const DrawnLink& link : panel_.links) {
            order.push_back(&link);
        }
        std::ranges::stable_sort(order, {},
                                 [](const DrawnLink* one) { return one->link->utilisation; });
        std::string halos;
        std::string markup;
        for (const DrawnLink* drawn : order) {
            const StoredLink& link = *drawn->link;
            if (highlights_.critical.contains(&link)) {
                halos += fmt::format(R"(<path class="critical" d="{}"/>)", drawn->path);
            }
            if (link.congestion == Congestion::kRoot) {
                halos += fmt::format(R"(<path class="root" d="{}"/>)", drawn->path);
            }
            const bool ringed =
                highlights_.critical.contains(&link) || link.congestion == Congestion::kRoot;
            const auto callout = std::ranges::find(highlights_.callouts, &link, &Callout::output);
            markup +=
                mark("path",
                     fmt::format(R"(class="link{}" data-link="{}:{}"{}{} d="{}" style="fill:{}")",
                                 link.congestion == Congestion::kVictim ? " victim"
                                 : ringed                               ? " ringed"
                                                                        : "",
                                 link.from, link.port,
                                 callout == highlights_.callouts.end()
                                     ? ""
                                     : " data-letter=\"" + callout->letter + '"',
                                 panel_.timed && !link.load.empty()
                                     ? " data-load=\"" + load_letters(link) + '"'
                                     : "",
                                 drawn->path, ramp_colour(link.utilisation)),
                     link_text(link));
        }
        return halos + markup;
    }

    std::string routers() const {
        std::string markup;
        for (const auto& [router, at, radius] : panel_.routers) {
            if (radius == 0) {
                continue;
            }
            const StoredRouter& stored = network_.routers[router];
            markup += mark(
                "circle",
                fmt::format(R"(class="{}{}" data-router="{}" cx="{:.1f}" cy="{:.1f}" r="{:.1f}"{})",
                            stored.disabled    ? "disabled"
                            : stored.has_cores ? "router"
                                               : "switch",
                            is_stalled(stored) ? " stalled" : "", router, at.x, at.y, radius,
                            is_stalled(stored)
                                ? fmt::format(R"( style="--stalls:{:.0f}%")",
                                              100 * all_stalls(stored) / highlights_.most_stalls)
                                : ""),
                router_text(stored));
            if (stored.disabled) {
                markup += fmt::format(
                    R"(<path class="cross" d="M{0:.1f} {1:.1f}l{2:.1f} {2:.1f}m0 -{2:.1f}l-{2:.1f} {2:.1f}"/>)",
                    at.x - radius / 2, at.y - radius / 2, radius);
            }
            if (highlights_.injecting.contains(router)) {
                markup += port_mark(at, radius, true);
            }
            if (highlights_.ejecting.contains(router)) {
                markup += port_mark(at, radius, false);
            }
        }
        return markup;
    }

    /// A triangle that points into the router from its upper left, or out of it to its lower right.
    static std::string port_mark(Point centre, double radius, bool injection) {
        const Point way = on_circle(0.125);
        const Point base = centre + (injection ? -1.85 : 1.1) * radius * way;
        const Point tip = base + 0.75 * radius * way;
        const Point half = 0.45 * radius * turned(way);
        return mark(
            "path",
            fmt::format(R"(class="port" d="M{:.1f} {:.1f}L{:.1f} {:.1f} {:.1f} {:.1f}z")", tip.x,
                        tip.y, (base + half).x, (base + half).y, (base - half).x, (base - half).y),
            injection ? "a saturated port from a core" : "a saturated port to a core");
    }

    const Panel& panel_;
    const StoredNetwork& network_;
    const Highlights& highlights_;
    /// A narrow panel is indented in a wider frame.
    double width_;
    double indent_;
    Margins margins_;
    Frame frame_;
};

}  // namespace

Html panel_html(const Panel& panel, const StoredNetwork& network, const Highlights& highlights) {
    return PanelWriter(panel, network, highlights).write();
}

}  // namespace cubenoc::report
