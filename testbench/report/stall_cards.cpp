// Where flits waited: the roots of congestion trees, the stalls of routers, and the busiest links.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

#include "testbench/explain/result_words.hpp"
#include "testbench/report/pages.hpp"

namespace cubenoc::report {
namespace {

constexpr std::size_t kListedRows = 6;

using StallCycles = std::array<double, Stalls::kCauses.size()>;

double sum_of(const StallCycles& stalls) { return std::reduce(stalls.begin(), stalls.end()); }

/// Of the field `stalls`.
StallCycles stalls_in(const Json& fields) {
    StallCycles stalls{};
    std::ranges::transform(Stalls::kCauses, stalls.begin(), [&](const std::string& cause) {
        return number_at(fields, "stalls." + cause).value_or(0);
    });
    return stalls;
}

Html stall_bars(const StallCycles& stalls) {
    std::vector<Bar> bars;
    for (std::size_t cause = 0; cause < stalls.size(); ++cause) {
        bars.push_back(
            {stall_words(Stalls::kCauses[cause]), stalls[cause], figure(stalls[cause]),
             percent(stalls[cause] / std::max(1.0, sum_of(stalls))) + " of these stalls"});
    }
    std::ranges::stable_sort(bars, std::greater(), &Bar::value);
    return bar_list(bars);
}

Html bottleneck_card(const Json& result) {
    constexpr std::string_view kNote =
        "Cycles lost by flits at the front of their queues, over all VCs";
    if (!holds_object(result, "stalls")) {
        return card("Stall causes", "",
                    paragraph("Unavailable: a router is seen only at its pins."));
    }
    const std::span<const Json> trees = list_at(result, "congestion");
    if (trees.empty()) {
        return card("Stall causes", fmt::format("{} of the whole network.", kNote),
                    stall_bars(stalls_in(result)));
    }
    return card("Stall causes at router " + text_at(trees.front(), "router"),
                fmt::format("{} of this router.", kNote),
                lead(congestion_words(trees.front())) + stall_bars(stalls_in(trees.front())));
}

Html congestion_card(const Json& result) {
    std::vector<Row> rows;
    const std::span<const Json> trees = list_at(result, "congestion");
    for (const Json& tree : trees.first(std::min(trees.size(), kListedRows))) {
        rows.push_back({text_at(tree, "root"), percent(number_at(tree, "utilisation").value_or(0)),
                        text_at(tree, "victims"), text_at(tree, "stall_cycles"),
                        stall_words(text_at(tree, "cause"))});
    }
    return card(
        "Congestion trees",
        "Flits that queue for a root fill the buffers of the links behind it, which are "
        "its victims.",
        rows.empty() ? Html{} : table({"Root", "Busy", "Victims", "Stalls", "At the root"}, rows));
}

Html stalled_routers(const Json& result, const StoredNetwork& network) {
    std::vector<std::pair<std::string, StallCycles>> routers;
    for (const StoredRouter& router : network.routers) {
        if (sum_of(router.stalls) > 0) {
            routers.emplace_back(router.name, router.stalls);
        }
    }
    if (routers.empty()) {
        return {};
    }
    std::ranges::stable_sort(routers, std::greater(),
                             [](const auto& router) { return sum_of(router.second); });
    routers.resize(std::min(routers.size(), kListedRows));
    if (holds_object(result, "stalls")) {
        routers.emplace_back("All routers", stalls_in(result));
    }
    std::vector<Row> rows;
    for (const auto& [name, stalls] : routers) {
        Row& row = rows.emplace_back(Row{name});
        std::ranges::transform(stalls, std::back_inserter(row),
                               [](double cycles) { return figure(cycles); });
    }
    return table({"Router", "No free VC", "Lost a VC", "No credit", "Lost the switch"}, rows);
}

Html busiest_links(const Json& result, const StoredNetwork& network) {
    const bool measured = number_at(result, "config.run.measure_cycles").has_value();
    std::vector<Row> rows;
    for (const StoredLink& link :
         std::span(network.links).first(std::min(network.links.size(), kListedRows))) {
        rows.push_back({link.name, percent(link.utilisation),
                        fmt::format("{:.2f}", link.mean_buffered_flits), figure(link.flits)});
    }
    return card("Busiest links",
                measured ? "The first two figures cover the measurement. The last also counts the "
                           "warm-up and the drain."
                         : "",
                table({"Link", "Busy", "Mean flits buffered", "Flits in the whole run"}, rows));
}

}  // namespace

Html stall_cards(const Json& result, const StoredNetwork& network) {
    return bottleneck_card(result) + congestion_card(result) +
           card("Most stalled routers",
                "In cycles. The routers far behind a root often stall most, as its victims.",
                stalled_routers(result, network)) +
           busiest_links(result, network);
}

}  // namespace cubenoc::report
