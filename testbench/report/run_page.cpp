#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "testbench/design/network_fields.hpp"
#include "testbench/explain/result_words.hpp"
#include "testbench/report/drawing.hpp"
#include "testbench/report/pages.hpp"

namespace cubenoc::report {
namespace {

Html collective_tiles(const Json& result) {
    const std::optional<double> cycles = number_at(result, "cycles");
    const std::optional<double> bound = number_at(result, "collective.bound_cycles");
    const bool verified = text_at(result, "collective.verified") == "true";
    const bool timing_only = text_at(result, "config.run.data") == "false";
    const bool completed = verified || (timing_only && text_at(result, "status") == "ok");
    const std::string ratio = completed && cycles && bound.value_or(0) > 0
                                  ? fmt::format(", {:.2f} times the bound", *cycles / *bound)
                                  : "";
    return tile(completed ? "Completed in" : "Stopped after", text_at(result, "cycles"),
                "cycles" + ratio) +
           tile("Lower bound", text_at(result, "collective.bound_cycles"),
                bound_words(result, "collective.")) +
           tile("Data",
                verified      ? "verified"
                : timing_only ? "not moved"
                              : "not verified",
                text_at(result, "flits.delivered") + " flits delivered");
}

Html synthetic_tiles(const Json& result) {
    const bool saturated = text_at(result, "status") == "saturated";
    return tile("Mean packet latency",
                saturated ? "unbounded" : text_at(result, "latency.packet.mean"),
                saturated ? "the sources' backlog keeps growing"
                          : "cycles; p99 " + text_at(result, "latency.packet.p99")) +
           tile("Offered", text_at(result, "throughput.offered"), "flits per core per cycle") +
           tile("Accepted", text_at(result, "throughput.accepted"),
                exceeds_bound(result) ? kAboveBoundWords
                : saturated           ? "under overload, which is not the saturation point"
                            : "slowest source " + text_at(result, "throughput.slowest_source")) +
           tile("Throughput bound", text_at(result, "throughput.bound"),
                bound_words(result, "throughput."));
}

Html run_tiles(const Json& result) {
    Html all = has_workloads(result)                   ? workload_tiles(result)
               : number_at(result, "throughput.bound") ? synthetic_tiles(result)
                                                       : collective_tiles(result);
    if (const std::optional<double> busiest = number_at(result, "links.busiest.utilisation")) {
        all += tile("Busiest link", percent(*busiest), text_at(result, "links.busiest.name"));
    }
    if (list_at(result, "collective.step_done").size() > 1 &&
        number_at(result, "collective.slowest_step.step")) {
        all += tile("Slowest step", text_at(result, "collective.slowest_step.step"),
                    text_at(result, "collective.slowest_step.cycles") + " cycles");
    }
    if (number_at(result, "axi.beats")) {
        all += tile("AXI beats", text_at(result, "axi.beats"),
                    fmt::format("of {} bits, at {} ports", text_at(result, "axi.data_bits"),
                                text_at(result, "axi.interface")));
    }
    return tiles(all + power_tiles(result));
}

/// `unit` is packet or flit, and `count` its column.
Html latency_histogram(const std::vector<StoredLatencies>& rows, const Json& result,
                       const std::string& unit, double StoredLatencies::*count) {
    constexpr double kMaxBars = 80;
    double end = 0;
    double grain = 1;
    for (const StoredLatencies& row : rows) {
        end = row.*count > 0 ? std::max(end, row.to_cycles + 1) : end;
        grain = std::max(grain, row.to_cycles + 1 - row.from_cycles);
    }
    if (end == 0) {
        return {};
    }
    const double width = std::ceil(end / kMaxBars / grain) * grain;
    std::map<double, double> bars;
    double tallest = 0;
    for (const StoredLatencies& row : rows) {
        if (row.*count > 0 && row.from_cycles < end) {
            tallest =
                std::max(tallest, bars[std::floor(row.from_cycles / width) * width] += row.*count);
        }
    }
    Chart chart({"cycles", std::ceil(end / width) * width, true}, {unit + "s", tallest, true}, 530,
                240);
    for (const auto& [from, samples] : bars) {
        chart.box(
            {from, 0}, {from + 0.85 * width, samples}, series_colour(0),
            fmt::format("{}{} cycles: {} {}s", figure(from),
                        width > 1 ? " to " + figure(from + width - 1) : "", figure(samples), unit));
    }
    for (const char* statistic : {"p50", "p99"}) {
        if (const auto cycles = number_at(result, fmt::format("latency.{}.{}", unit, statistic))) {
            const std::string label = fmt::format("{} {}", statistic, figure(*cycles));
            chart.rule_at_x(*cycles, series_colour(3), label, label + " cycles");
        }
    }
    return chart.html();
}

/// The most links between the root and another router.
std::size_t tree_depth(const Json& links) {
    const auto up = links.get<std::map<std::uint32_t, std::uint32_t>>();
    std::size_t deepest = 0;
    for (const auto& [router, parent] : up) {
        std::size_t depth = 1;
        for (auto at = up.find(parent); at != up.end() && depth < up.size();
             at = up.find(at->second)) {
            ++depth;
        }
        deepest = std::max(deepest, depth);
    }
    return deepest;
}

Html tree_card(const Json& result) {
    constexpr std::size_t kListed = 16;
    const Json* const trees = find_field(result, "trees");
    if (trees == nullptr || !trees->is_array()) {
        return {};
    }
    std::vector<Row> rows;
    for (std::size_t id = 0; id < std::min(trees->size(), kListed); ++id) {
        const Json& tree = trees->at(id);
        rows.push_back({std::to_string(id), text_at(tree, "slot"), "core " + text_at(tree, "root"),
                        std::to_string(tree.at("members").size()),
                        std::to_string(tree.at("links").size()),
                        std::to_string(tree_depth(tree.at("links")))});
    }
    return card("Trees",
                fmt::format("The routers copy and add flits on {}.{} Those flits count in the link "
                            "loads, but not among the buffered flits and the stalls.",
                            tree_words(*trees),
                            trees->size() > kListed ? " The file result.json lists them all." : ""),
                table({"Tree", "Slot", "Root", "Members", "Links", "Depth"}, rows));
}

}  // namespace

Html run_body(const std::filesystem::path& folder, const Json& result) {
    const StoredNetwork network = read_network(folder, result);
    const std::vector<StoredLatencies> latencies = read_latencies(folder);
    const Drawing drawing = draw_network(network);
    const Html picture = card("Link load", drawing.note, drawing.html);
    const std::string whose = has_workloads(result) && result.at("workloads").size() > 1
                                  ? " of all workloads together"
                                  : "";
    const Html cards =
        stall_cards(result, network) + load_card(network) + step_cards(folder, result) +
        tree_card(result) +
        card("Packet latency" + whose, "From a packet's creation to the arrival of its tail.",
             latency_histogram(latencies, result, "packet", &StoredLatencies::packets)) +
        card("Flit latency" + whose, "From a flit's injection to its arrival.",
             latency_histogram(latencies, result, "flit", &StoredLatencies::flits)) +
        power_cards(folder, result, network);
    return run_tiles(result) + cause_cards(folder, result) +
           (has_workloads(result) ? workload_card(result) : Html{}) +
           (drawing.wide ? picture + columns(cards) : columns(picture + cards));
}

}  // namespace cubenoc::report
