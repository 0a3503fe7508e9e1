#include "testbench/report/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "testbench/report/layouts.hpp"

namespace cubenoc::report {
namespace {

/// A crossbar has no links, so its cores are drawn as routers and its ports as links.
StoredNetwork with_ports_as_links(const StoredNetwork& crossbar) {
    StoredNetwork star{.kind = "star",
                       .routers = crossbar.routers,
                       .measured = crossbar.measured,
                       .mentions = crossbar.mentions};
    star.routers.front() = {.name = "0 (xbar)",
                            .stalls = crossbar.routers.front().stalls,
                            .flits = crossbar.routers.front().flits};
    std::vector<StoredPort> ports = crossbar.ports;
    std::ranges::sort(ports, {}, &StoredPort::port);
    for (const StoredPort& port : ports) {
        const auto end = static_cast<std::uint32_t>(star.routers.size());
        const std::string core =
            port.name.substr(std::min(port.name.find("> ") + 2, port.name.size()));
        star.routers.push_back(
            {fmt::format("{} ({})", end, core.starts_with("core ") ? core.substr(5) : core), true});
        const StoredOutput& ejection = port;
        star.links.push_back({ejection, end});
        if (port.injection_utilisation) {
            star.links.push_back(
                {{end, 0, core + " -> 0", port.injected_flits, *port.injection_utilisation}, 0});
        }
    }
    std::ranges::stable_sort(star.links, std::greater{}, &StoredLink::utilisation);
    return star;
}

Layout layout_of(const StoredNetwork& network) {
    constexpr std::size_t kMaxArcRouters = 256;
    const std::size_t routers = network.routers.size();
    const std::string& kind = network.kind;
    const bool ring = kind == "kring" || (kind == "torus" && network.radix.size() == 1 &&
                                          routers > 2 && routers <= kMaxArcRouters);
    if (kind == "star") {
        Arrangement arrangement = as_a_star(routers);
        // An older folder has only the ports to the cores.
        arrangement.meeting = network.links.size() < routers ? 0.85 : 0.5;
        Layout star = graph_layout(network, arrangement);
        star.note =
            "The cores stand round the crossbar. The two arrows of a line are the ports from a "
            "core and to it.";
        return star;
    }
    if (ring || network.group_routers > 0) {
        return graph_layout(network, on_a_circle(routers, network.group_routers));
    }
    if (!network.radix.empty() &&
        (kind != "hypercube" || routers < 8 || routers > kMaxArcRouters)) {
        return cube_layout(network);
    }
    std::optional<Arrangement> arrangement =
        kind == "hypercube" || kind == "flatfly" || kind == "express_mesh" ? on_a_grid(network)
                                                                           : in_rows(network);
    if (!arrangement) {
        arrangement = kind == "flatfly" || routers > kMaxDrawnRouters ? on_a_circle(routers)
                                                                      : by_stress(network);
    }
    return graph_layout(network, *arrangement);
}

Html callout_list(const Highlights& highlights) {
    std::string items;
    for (const Callout& callout : highlights.callouts) {
        items += fmt::format("<li><i>{}</i><span><b>{}</b>{}</span></li>\n", callout.letter,
                             escaped(callout.name), escaped(callout.why));
    }
    return {items.empty() ? "" : "<ul class=\"callouts\">" + items + "</ul>\n"};
}

/// Of those that the panels show.
Html symbol_list(const StoredNetwork& network, const Layout& layout, const Highlights& highlights) {
    const auto any_link = [&](const auto& test) {
        return std::ranges::any_of(layout.panels, [&](const Panel& panel) {
            return std::ranges::any_of(panel.links, test, &DrawnLink::link);
        });
    };
    const bool with_routers = layout.panels.front().routers.front().radius > 0;
    const auto any_router = [&](const auto& test) {
        return with_routers && std::ranges::any_of(network.routers, test);
    };
    constexpr std::string_view kArrow = R"(<path class="{}" d="M3 6h14l4 3-4 3H3z"/>)";
    constexpr std::string_view kRouter = R"(<circle class="{}" cx="12" cy="9" r="7"/>)";
    constexpr std::string_view kPort =
        R"(<circle class="router" cx="12" cy="9" r="5"/><path class="port" d="{}"/>)";
    std::string items;
    const auto add = [&](bool shown, std::string_view shape, const char* part,
                         const std::string& words) {
        if (shown) {
            items += fmt::format(R"(<li><svg width="24" height="18">{}</svg>{}</li>)",
                                 fmt::format(fmt::runtime(shape), part), words);
        }
    };
    add(any_link([](auto* link) { return link->congestion == Congestion::kRoot; }), kArrow, "root",
        "The root of a congestion tree");
    add(any_link([](auto* link) { return link->congestion == Congestion::kVictim; }), kArrow,
        "victim", "A victim, held up by a root");
    add(any_link([&](auto* link) { return highlights.critical.contains(link); }), kArrow,
        "critical", "Contention on the critical path");
    add(any_router(is_stalled), kRouter, "router stalled",
        "A stalled router; deeper for more stalls");
    const std::string saturated =
        fmt::format(" a core is {:.0f}% busy or more", 100 * kSaturatedPort);
    add(with_routers && !highlights.injecting.empty(), kPort, "M8 5L1 3 6-2z",
        "A port from" + saturated);
    add(with_routers && !highlights.ejecting.empty(), kPort, "M21 18l-7-2 5-5z",
        "A port to" + saturated);
    add(any_router([](const auto& router) { return !router.has_cores && !router.disabled; }),
        kRouter, "switch", "A router without cores");
    add(any_router(&StoredRouter::disabled),
        std::string(kRouter) + R"(<path class="cross" d="M8.5 5.5l7 7m0-7l-7 7"/>)", "disabled",
        "A disabled router");
    add(with_routers && any_link(&StoredLink::cycles_per_flit),
        R"(<path class="{}" d="M12 0v18"/>)", "die", "The edge between two dies");
    return {items.empty() ? "" : "<ul class=\"symbols\">" + items + "</ul>\n"};
}

/// The first cycle of each window, and the end of the last, for the script's slider.
std::string window_attributes(const StoredNetwork& network, const Layout& layout) {
    if (network.windows.size() < 2 || !layout.panels.front().timed) {
        return "";
    }
    std::string cycles;
    for (const StoredWindow& window : network.windows) {
        cycles += fmt::format("{:.0f} ", window.from_cycle);
    }
    return fmt::format(R"( data-windows="{}{:.0f}" data-whole="{}")", cycles,
                       network.windows.back().to_cycle,
                       network.measured ? "The measurement" : "The whole run");
}

std::size_t most_parallel_links(const StoredNetwork& network) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> links;
    std::size_t most = 0;
    for (const StoredLink& link : network.links) {
        most = std::max(most, ++links[{link.from, link.to}]);
    }
    return most;
}

}  // namespace

Html ramp_legend(std::string_view least, std::string_view most) {
    return {fmt::format(R"(<div class="scale"><i></i><span>{}</span><span>{}</span></div>)",
                        escaped(least), escaped(most))};
}

Html load_legend() {
    return {
        R"(<div class="scale"><i></i><span>idle</span><span>50% busy</span><span>100%</span></div>)"};
}

Drawing draw_network(const StoredNetwork& network) {
    if (network.links.empty()) {
        return network.routers.size() == 1 && network.ports.size() > 1
                   ? draw_network(with_ports_as_links(network))
                   : Drawing{};
    }
    Layout layout = layout_of(network);
    const Highlights highlights = highlights_of(network);
    Html panels;
    double width = 0;
    for (const Panel& panel : layout.panels) {
        panels += panel_html(panel, network, highlights);
        width += panel.size.x + 50;
    }
    if (layout.panels.front().timed && most_parallel_links(network) > kMaxAbreast) {
        layout.note +=
            fmt::format(" Of parallel links, only the {} busiest are drawn.", kMaxAbreast);
    }
    if (network.measured) {
        layout.note += " The colours cover the measurement, and the counts of flits the whole run.";
    }
    const Html key =
        load_legend() + callout_list(highlights) + symbol_list(network, layout, highlights);
    return {{fmt::format(R"(<div class="drawing"{}><div class="view" style="flex-basis:{:.0f}px">)"
                         R"(<div class="canvas"><div class="panels">{}</div></div></div>)"
                         R"(<div class="key">{}</div></div>)",
                         window_attributes(network, layout), width, panels.markup, key.markup)},
            layout.note,
            width > 560 || highlights.callouts.size() > 1,
            width > 800};
}

}  // namespace cubenoc::report
