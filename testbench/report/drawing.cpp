#include "testbench/report/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/words.hpp"

namespace cubenoc::report {
Html ramp_legend(std::string_view least, std::string_view most) {
    return {fmt::format(R"(<div class="legend">{}<i class="ramp"></i>{}</div>)", least, most)};
}

std::string load_colour(const StoredNetwork& /*network*/, const StoredLink& link) {
    return ramp_colour(link.utilisation);
}

std::string load_text(const StoredLink& link) {
    const std::string rate =
        link.cycles_per_flit == 0
            ? ""
            : fmt::format(" (between dies, {} a flit)", counted(link.cycles_per_flit, "cycle"));
    return fmt::format("{}{}: {} busy, {} flits", link.name, rate, percent(link.utilisation),
                       figure(link.flits));
}

std::string link_arrow(const StoredNetwork& network, const StoredLink& link, Point base, Point tip,
                       double width) {
    const double length = std::max(std::hypot(tip.x - base.x, tip.y - base.y), 1e-3);
    const Point half{(tip.x - base.x) / length * width / 2, (tip.y - base.y) / length * width / 2};
    const Point neck{tip.x - 1.2 * half.x, tip.y - 1.2 * half.y};
    std::string points;
    for (const Point corner : {Point{base.x - half.y, base.y + half.x},
                               {neck.x - half.y, neck.y + half.x},
                               tip,
                               {neck.x + half.y, neck.y - half.x},
                               {base.x + half.y, base.y - half.x}}) {
        points += fmt::format("{:.1f},{:.1f} ", corner.x, corner.y);
    }
    return mark(
        "polygon",
        fmt::format(R"(class="mark{}" points="{}" fill="{}")",
                    link.cycles_per_flit > 0 ? " die" : "", points, load_colour(network, link)),
        load_text(link));
}

std::string router_mark(const StoredNetwork& network, std::uint32_t router, Point at,
                        double radius) {
    constexpr double kRadiusForNumbers = 11;
    const StoredRouter& stored = network.routers[router];
    return mark("circle",
                fmt::format(R"(class="{}" cx="{:.1f}" cy="{:.1f}" r="{:.1f}")",
                            stored.disabled    ? "disabled"
                            : stored.has_cores ? "router"
                                               : "switch",
                            at.x, at.y, radius),
                stored.name + (stored.disabled ? ", disabled" : "")) +
           (radius >= kRadiusForNumbers
                ? svg_text({at.x, at.y + 4}, "middle", std::to_string(router))
                : "");
}

Drawing draw_network(const StoredNetwork& network) {
    if (network.links.empty()) {
        return {};
    }
    Drawing drawing = network.radix.empty() ? draw_graph(network) : draw_cube(network);
    if (std::ranges::any_of(network.routers, &StoredRouter::disabled)) {
        drawing.note += " A dashed router is disabled.";
    }
    if (std::ranges::any_of(network.links, &StoredLink::cycles_per_flit)) {
        drawing.note += " An outlined arrow is a link between dies.";
    }
    drawing.html += ramp_legend("idle", "100% busy");
    return drawing;
}

}  // namespace cubenoc::report
