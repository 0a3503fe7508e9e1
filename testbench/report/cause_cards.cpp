// Why a finite run took as long as it did: its critical path by part, by cause and by transfer.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

#include "testbench/experiment/tables.hpp"
#include "testbench/explain/result_words.hpp"
#include "testbench/report/chart.hpp"
#include "testbench/report/pages.hpp"

namespace cubenoc::report {
namespace {

struct StoredLeg {
    std::string name;
    std::array<double, kPartNames.size()> parts{};
    std::string cause;
};

std::vector<std::string> part_labels() {
    std::vector<std::string> labels;
    std::ranges::transform(kPartNames, std::back_inserter(labels), spaced);
    return labels;
}

std::vector<StoredLeg> read_legs(const std::filesystem::path& folder) {
    std::vector<StoredLeg> legs;
    read_table(folder, kCriticalPathTable, [&](const CsvRow& row) {
        StoredLeg& leg = legs.emplace_back();
        leg.name = row.text("src_core").empty()
                       ? fmt::format("{}, before its start", row.text("workload"))
                       : fmt::format("{}{}, endpoint {} to {}", row.text("workload"),
                                     row.text("step").empty()
                                         ? fmt::format(", {} messages", row.text("count"))
                                         : fmt::format(", step {}, transfer {}", row.text("step"),
                                                       row.text("transfer")),
                                     row.text("src_core"), row.text("dst_core"));
        std::ranges::transform(kPartNames, leg.parts.begin(),
                               [&](const char* part) { return real_cell(row, part); });
        leg.cause = fmt::format("mostly {} ({})", spaced(std::string(row.text("cause"))),
                                row.text("place"));
    });
    return legs;
}

/// A row for each transfer of the chain, which begins where the one above it ends.
Html chain_chart(const std::vector<StoredLeg>& legs, double cycles) {
    constexpr std::size_t kMaxRows = 64;
    if (legs.size() < 2) {
        return {};
    }
    const auto rows = static_cast<double>(legs.size());
    Chart chart({"cycle", cycles, true}, {"place in the chain", rows, true, true}, 530,
                std::clamp(70 + 14 * rows, 130.0, 320.0));
    const std::vector<std::string> labels = part_labels();
    const std::size_t together = (legs.size() + kMaxRows - 1) / kMaxRows;
    double cycle = 0;
    for (std::size_t first = 0; first < legs.size(); first += together) {
        const std::span group =
            std::span(legs).subspan(first, std::min(together, legs.size() - first));
        const std::string name = group.size() == 1 ? group.front().name + ", " + group.front().cause
                                                   : fmt::format("{} transfers from {}",
                                                                 group.size(), group.front().name);
        for (std::size_t part = 0; part < labels.size(); ++part) {
            const double own =
                std::transform_reduce(group.begin(), group.end(), 0.0, std::plus(),
                                      [&](const StoredLeg& leg) { return leg.parts[part]; });
            if (own > 0) {
                chart.box({cycle, static_cast<double>(first) + 0.1},
                          {cycle + own, static_cast<double>(first + group.size()) - 0.1},
                          series_colour(part),
                          fmt::format("{} {} cycles: {}", labels[part], figure(own), name));
            }
            cycle += own;
        }
    }
    for (std::size_t part = 0; part < labels.size(); ++part) {
        chart.legend(series_colour(part), labels[part]);
    }
    return chart.html();
}

Html cause_table(const Json& result) {
    constexpr std::size_t kListed = 8;
    const std::span<const Json> causes = list_at(result, "critical_path.causes");
    const double cycles = number_at(result, "cycles").value_or(0);
    Row header{"Cause", "Place", "Cycles", "Share", "Caused by"};
    const std::size_t columns =
        header.size() - (has_workloads(result) && result.at("workloads").size() > 1 ? 0 : 1);
    header.resize(columns);
    std::vector<Row> rows;
    for (const Json& cause : causes.first(std::min(causes.size(), kListed))) {
        rows.push_back(
            {spaced(text_at(cause, "cause")), text_at(cause, "place"), text_at(cause, "cycles"),
             percent(number_at(cause, "cycles").value_or(0) / cycles), text_at(cause, "workload")});
        rows.back().resize(columns);
    }
    return table(header, rows);
}

/// With several finite workloads, the path of each.
Html workload_paths(const Json& result) {
    std::vector<StackedBar> bars;
    Html sentences;
    for (const auto& item : result.at("workloads").items()) {
        if (const std::string sentence = text_at(item.value(), "critical_path.sentence");
            !sentence.empty()) {
            bars.push_back(critical_path_bar(item.key(), item.value()));
            sentences += paragraph(fmt::format("{}: {}", item.key(), sentence));
        }
    }
    return bars.size() < 2 ? Html{} : stacked_bars(part_labels(), bars, "cycles") + sentences;
}

}  // namespace

StackedBar critical_path_bar(std::string label, const Json& fields) {
    StackedBar bar{std::move(label)};
    for (const std::string part : kPartNames) {
        bar.values.push_back(number_at(fields, "critical_path.cycles." + part).value_or(0));
    }
    return bar;
}

Html cause_cards(const std::filesystem::path& folder, const Json& result) {
    const std::string sentence = text_at(result, "critical_path.sentence");
    if (sentence.empty()) {
        return {};
    }
    const bool guessed = text_at(result, "critical_path.routes_guessed") == "true";
    return card("Why it took this long", "",
                lead(sentence) +
                    stacked_bars(part_labels(), {critical_path_bar("", result)}, "cycles")) +
           columns(
               card(
                   "Causes and places",
                   fmt::format(
                       "The critical path's cycles, by what held each transfer up. A wait for "
                       "a port counts for whatever slowed the transfers ahead.{}",
                       guessed ? " The routers chose among routes, so the links are a guess." : ""),
                   cause_table(result)) +
               card("The critical path",
                    "The chain of transfers that set the end. Each waited for the one above it.",
                    chain_chart(read_legs(folder), number_at(result, "cycles").value_or(0)))) +
           (has_workloads(result)
                ? card("The critical path of each workload", "", workload_paths(result))
                : Html{});
}

}  // namespace cubenoc::report
