// When each step of a schedule ran, and what the slowest steps kept busy.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "testbench/experiment/tables.hpp"
#include "testbench/report/chart.hpp"
#include "testbench/report/pages.hpp"

namespace cubenoc::report {
namespace {

struct StoredStep {
    std::uint64_t step = 0;
    /// When a port took up its first transfer. Release 0.1.0 stored only when that one was ready.
    double sent = 0;
    double done = 0;
    double transfers = 0;
    double bytes = 0;
    /// With the cycles for which the step keeps them busy; empty if unknown.
    std::string busiest_link;
    std::string busiest_port;

    double cycles() const { return done - sent; }
};

std::string busiest_words(const CsvRow& row, const std::string& column) {
    return row.text(column).empty() ? ""
                                    : fmt::format("{}: {}", row.text(column),
                                                  figure(real_cell(row, column + "_cycles")));
}

/// Those that were completed, by workload; of a repeated one, the first time. The steps of release
/// 0.1.0 have no workload.
std::map<std::string, std::vector<StoredStep>> read_steps(const std::filesystem::path& folder) {
    std::map<std::string, std::vector<StoredStep>> steps;
    read_table(folder, kStepsTable, [&](const CsvRow& row) {
        if (!row.text("start").empty() && !row.text("done").empty() &&
            row.number_or("repeat", kMaxTransfers, 0) == 0) {
            steps[std::string(row.text("workload"))].push_back(
                {row.number("step", kMaxSteps),
                 real_cell(row, row.text("sent").empty() ? "start" : "sent"),
                 real_cell(row, "done"), real_cell(row, "transfers"), real_cell(row, "bytes"),
                 busiest_words(row, "busiest_link"), busiest_words(row, "busiest_port")});
        }
    });
    for (auto& entry : steps) {
        std::ranges::stable_sort(entry.second, {}, &StoredStep::step);
    }
    return steps;
}

std::string step_hover(const StoredStep& span, std::uint64_t last_step) {
    const bool one = span.step == last_step;
    return fmt::format("{}: cycles {} to {}, {} transfers, {} bytes{}",
                       one ? fmt::format("step {}", span.step)
                           : fmt::format("steps {} to {}", span.step, last_step),
                       figure(span.sent), figure(span.done), figure(span.transfers),
                       figure(span.bytes),
                       one && !span.busiest_link.empty()
                           ? fmt::format("; busiest link {} cycles", span.busiest_link)
                           : "");
}

/// `fields` are those of the steps' workload, and `colour` is its own.
Html step_timeline(const std::vector<StoredStep>& steps, const Json& fields,
                   std::string_view colour) {
    constexpr std::size_t kMaxBars = 128;
    const double bound = number_at(fields, "collective.bound_cycles").value_or(0);
    const double earliest_end = number_at(fields, "start").value_or(0) + bound;
    const double end = std::max(earliest_end, std::ranges::max(steps, {}, &StoredStep::done).done);
    const auto rows = static_cast<double>(steps.back().step + 1);
    const std::size_t slowest =
        std::ranges::max_element(steps, {}, &StoredStep::cycles) - steps.begin();
    Chart chart({"cycle", end, true}, {"step", rows, true, true}, 530,
                std::clamp(52 + 26 * rows, 110.0, 400.0));
    const std::size_t together = (steps.size() + kMaxBars - 1) / kMaxBars;
    for (std::size_t first = 0; first < steps.size(); first += together) {
        StoredStep span = steps[first];
        const std::size_t last = std::min(first + together, steps.size()) - 1;
        for (std::size_t i = first + 1; i <= last; ++i) {
            span = {span.step, std::min(span.sent, steps[i].sent),
                    std::max(span.done, steps[i].done), span.transfers + steps[i].transfers,
                    span.bytes + steps[i].bytes};
        }
        const bool marked = steps.size() > 1 && first <= slowest && slowest <= last;
        chart.box({span.sent, static_cast<double>(span.step) + 0.1},
                  {span.done, static_cast<double>(steps[last].step) + 0.9},
                  marked ? kMarkColour : colour, step_hover(span, steps[last].step));
    }
    if (steps.size() > 1) {
        chart.legend(kMarkColour,
                     fmt::format("step {} is the slowest, with {} cycles", steps[slowest].step,
                                 figure(steps[slowest].cycles())));
    }
    chart.rule_at_x(earliest_end, kGuideColour, "bound",
                    "lower bound: " + figure(bound) + " cycles");
    return chart.html();
}

Html slowest_steps(std::vector<StoredStep> steps) {
    constexpr std::size_t kListed = 4;
    std::erase_if(steps, [](const StoredStep& step) { return step.busiest_port.empty(); });
    std::ranges::stable_sort(steps, std::greater(), &StoredStep::cycles);
    std::vector<Row> rows;
    for (const StoredStep& step : std::span(steps).first(std::min(steps.size(), kListed))) {
        rows.push_back({std::to_string(step.step), figure(step.cycles()), step.busiest_link,
                        step.busiest_port});
    }
    return rows.empty()
               ? Html{}
               : table({"Step", "Cycles", "Busiest link: its cycles", "Busiest port: its cycles"},
                       rows);
}

Html step_card(const std::string& title, const std::vector<StoredStep>& steps, const Json& fields,
               std::string_view colour) {
    return card(
        title,
        "A bar runs from when a step's first transfer leaves until its last is complete. The "
        "table has the slowest steps.",
        step_timeline(steps, fields, colour) + slowest_steps(steps));
}

}  // namespace

Html step_cards(const std::filesystem::path& folder, const Json& result) {
    const auto steps = read_steps(folder);
    if (!has_workloads(result)) {
        return steps.empty() ? Html{}
                             : step_card("Steps", steps.begin()->second, result, series_colour(0));
    }
    Html cards;
    std::size_t place = 0;
    for (const auto& item : result.at("workloads").items()) {
        const std::string_view colour = series_colour(place++);
        if (const auto own = steps.find(item.key()); own != steps.end()) {
            cards += step_card("Steps of " + item.key(), own->second, item.value(), colour);
        }
    }
    return cards;
}

}  // namespace cubenoc::report
