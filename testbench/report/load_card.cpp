// A strip for each of a few links and ports, coloured by its load in each window of the run.
#include <fmt/core.h>

#include <algorithm>

#include "testbench/report/drawing.hpp"
#include "testbench/report/highlights.hpp"

namespace cubenoc::report {
namespace {

constexpr std::size_t kMaxStrips = 10;

struct Strip {
    std::string label;
    std::string name;
    std::vector<float> load;
};

/// The drawing's lettered outputs; then the links that were the busiest in most windows, which
/// shows a hot spot that moves; then the busiest of the whole run.
std::vector<const StoredOutput*> shown_outputs(const StoredNetwork& network,
                                               const Highlights& highlights) {
    std::vector<const StoredOutput*> shown;
    const auto add = [&](const StoredOutput* output) {
        if (output != nullptr && !output->load.empty() && shown.size() < kMaxStrips &&
            std::ranges::count(shown, output) == 0) {
            shown.push_back(output);
        }
    };
    for (const Callout& callout : highlights.callouts) {
        add(callout.output);
    }
    std::vector<const StoredOutput*> leaders;
    for (std::size_t window = 0; window < network.windows.size() && !network.links.empty();
         ++window) {
        leaders.push_back(&*std::ranges::max_element(
            network.links, {},
            [&](const StoredLink& link) { return link.load.empty() ? 0 : link.load[window]; }));
    }
    std::vector<const StoredOutput*> ranked = leaders;
    std::ranges::stable_sort(ranked, std::greater{}, [&](const StoredOutput* link) {
        return std::ranges::count(leaders, link);
    });
    std::ranges::for_each(ranked, add);
    add(network.ports.empty() ? nullptr : &network.ports.front());
    for (const StoredLink& link : network.links) {
        add(&link);
    }
    for (const StoredPort& port : network.ports) {
        add(&port);
    }
    return shown;
}

/// "3 (3,0) -> 4 (4,0)" becomes "3 → 4".
std::string strip_label(const StoredNetwork& network, const StoredOutput& output) {
    const auto link = std::ranges::find(
        network.links, &output, [](const StoredLink& one) -> const StoredOutput* { return &one; });
    const std::string end =
        link != network.links.end()
            ? short_name(network, link->to)
            : output.name.substr(std::min(output.name.rfind("> ") + 2, output.name.size()));
    return fmt::format("{} \u2192 {}", short_name(network, output.from), end);
}

std::vector<Strip> strips_of(const StoredNetwork& network) {
    std::vector<Strip> strips;
    if (!network.links.empty()) {
        Strip most{"maximum", "The busiest link", std::vector<float>(network.windows.size())};
        Strip mean{"mean", "The mean of all links", most.load};
        for (const StoredLink& link : network.links) {
            for (std::size_t window = 0; window < link.load.size(); ++window) {
                most.load[window] = std::max(most.load[window], link.load[window]);
                mean.load[window] += link.load[window] / static_cast<float>(network.links.size());
            }
        }
        strips = {most, mean};
    }
    const Highlights highlights = highlights_of(network);
    for (const StoredOutput* output : shown_outputs(network, highlights)) {
        const auto callout = std::ranges::find(highlights.callouts, output, &Callout::output);
        const std::string letter =
            callout == highlights.callouts.end() ? "" : callout->letter + ": ";
        strips.push_back({letter + strip_label(network, *output), output->name, output->load});
    }
    return strips;
}

}  // namespace

Html load_card(const StoredNetwork& network) {
    if (network.windows.size() < 2 || network.links.size() + network.ports.size() < 2) {
        return {};
    }
    const std::vector<Strip> strips = strips_of(network);
    const auto rows = static_cast<double>(strips.size());
    Axis names{.high = rows, .downwards = true};
    for (const Strip& strip : strips) {
        names.named.push_back({static_cast<double>(names.named.size()) + 0.5, strip.label});
    }
    Chart chart({"cycle", network.windows.back().to_cycle, true}, names, 700, 52 + 21 * rows);
    for (std::size_t row = 0; row < strips.size(); ++row) {
        const Strip& strip = strips[row];
        const auto top = static_cast<double>(row);
        // Neighbouring windows of one colour share a box.
        for (std::size_t first = 0, end = 1; first < strip.load.size(); ++end) {
            const unsigned step = ramp_step(strip.load[first]);
            if (end == strip.load.size() || ramp_step(strip.load[end]) != step) {
                const double from = network.windows[first].from_cycle;
                const double to = network.windows[end - 1].to_cycle;
                chart.box({from, top + 0.08}, {to, top + 0.92}, ramp_colour(strip.load[first]),
                          fmt::format("{}: {}% busy in cycles {} to {}", strip.name, step,
                                      figure(from), figure(to - 1)));
                first = end;
            }
        }
    }
    return card("Link load over time",
                network.links.empty() ? "The busiest ports to cores."
                                      : "The maximum and the mean of all links, and then the links "
                                        "and ports that were busiest.",
                Html{"<div class=\"strips\">" + chart.html().markup + "</div>"} + load_legend());
}

}  // namespace cubenoc::report
