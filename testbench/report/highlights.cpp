#include "testbench/report/highlights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "io/words.hpp"
#include "testbench/explain/result_words.hpp"

namespace cubenoc::report {
namespace {

/// More letters would crowd the drawing. The symbols show the rest.
constexpr std::size_t kLettersForRole = 2;

std::string main_stall(const StoredRouter& router) {
    const auto* const most = std::ranges::max_element(router.stalls);
    return fmt::format("{} ({:.0f}%)", stall_words(kRouterStalls[most - router.stalls.begin()]),
                       100 * *most / all_stalls(router));
}

/// Parallel links may share a name. The busiest is then meant.
const StoredOutput* output_named(const StoredNetwork& network, const std::string& name) {
    if (const auto link = std::ranges::find(network.links, name, &StoredLink::name);
        link != network.links.end()) {
        return &*link;
    }
    const auto port = std::ranges::find(network.ports, name, &StoredPort::name);
    return port == network.ports.end() ? nullptr : &*port;
}

std::string role_words(const StoredNetwork& network, const Mention& mention,
                       const StoredOutput& output) {
    switch (mention.role) {
        case Mention::kBound:
            return mention.workload.empty() ? "Sets the bound."
                                            : "Sets the bound of " + mention.workload + ".";
        case Mention::kBusiest: {
            const auto ties =
                std::ranges::count(network.links, output.utilisation, &StoredLink::utilisation);
            return ties > 1 ? fmt::format("One of the {} busiest links.", figure(ties))
                            : "The busiest link.";
        }
        case Mention::kRoot:
            return fmt::format(
                "The root of a congestion tree with {}.",
                counted(static_cast<std::uint64_t>(std::clamp(mention.count, 0.0, 1e15)),
                        "victim"));
        case Mention::kCritical:
            return fmt::format("The critical path lost {} cycles here{}.", figure(mention.count),
                               mention.workload.empty() ? "" : " to " + mention.workload);
    }
    return "";
}

void call_out(Highlights& highlights, const StoredOutput& output, const std::string& why) {
    auto callout = std::ranges::find(highlights.callouts, &output, &Callout::output);
    if (callout == highlights.callouts.end()) {
        highlights.callouts.push_back({"", output.name, output.from, &output, why});
    } else {
        callout->why += " " + why;
    }
}

void add_mentions(const StoredNetwork& network, Highlights& highlights) {
    constexpr std::size_t kMostLookedUp = 64;
    std::map<Mention::Role, std::size_t> seen;
    for (const Mention& mention : network.mentions) {
        const std::size_t rank = seen[mention.role]++;
        const StoredOutput* const output =
            rank < kMostLookedUp ? output_named(network, mention.name) : nullptr;
        if (output == nullptr) {
            continue;
        }
        if (mention.role == Mention::kCritical) {
            highlights.critical.insert(output);
        }
        if (rank < kLettersForRole ||
            std::ranges::count(highlights.callouts, output, &Callout::output) > 0) {
            call_out(highlights, *output, role_words(network, mention, *output));
        }
    }
}

void add_ports(const StoredNetwork& network, Highlights& highlights) {
    for (const StoredPort& port : network.ports) {
        if (port.injection_utilisation >= kSaturatedPort) {
            highlights.injecting.insert(port.from);
        }
        if (port.utilisation >= kSaturatedPort) {
            highlights.ejecting.insert(port.from);
        }
    }
    if (!highlights.ejecting.empty()) {
        call_out(highlights, network.ports.front(), "The busiest port to a core.");
    }
}

}  // namespace

double all_stalls(const StoredRouter& router) {
    return std::accumulate(router.stalls.begin(), router.stalls.end(), 0.0);
}

bool is_stalled(const StoredRouter& router) {
    return all_stalls(router) >= std::max(router.flits, 1.0);
}

std::string router_text(const StoredRouter& router) {
    std::string text = router.name + (router.disabled ? ", disabled" : "");
    for (std::size_t cause = 0; cause < kRouterStalls.size(); ++cause) {
        if (router.stalls[cause] > 0) {
            text += fmt::format("\n{}: {} stalls", stall_words(kRouterStalls[cause]),
                                figure(router.stalls[cause]));
        }
    }
    return text;
}

Highlights highlights_of(const StoredNetwork& network) {
    Highlights highlights;
    add_mentions(network, highlights);
    add_ports(network, highlights);
    for (Callout& callout : highlights.callouts) {
        callout.why = percent(callout.output->utilisation) + " busy. " + callout.why;
        const StoredRouter& router = network.routers[callout.router];
        if (is_stalled(router) ||
            (callout.output->congestion == Congestion::kRoot && all_stalls(router) > 0)) {
            callout.why += fmt::format(" Main cause of stalls at router {}: {}.",
                                       short_name(network, callout.router), main_stall(router));
        }
    }
    const auto worst = std::ranges::max_element(network.routers, {}, all_stalls);
    highlights.most_stalls = worst == network.routers.end() ? 0 : all_stalls(*worst);
    if (highlights.most_stalls > 0 && is_stalled(*worst)) {
        highlights.callouts.push_back(
            {"", "Router " + worst->name,
             static_cast<std::uint32_t>(worst - network.routers.begin()), nullptr,
             fmt::format("It has the most stalls, {}. Main cause: {}.", figure(all_stalls(*worst)),
                         main_stall(*worst))});
    }
    // Capitals would be taken for the two runs of a comparison.
    char letter = 'a';
    for (Callout& callout : highlights.callouts) {
        callout.letter = letter++;
    }
    return highlights;
}

}  // namespace cubenoc::report
