// What a run's page shows of its `workloads`, each in a colour of its own.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "testbench/report/chart.hpp"
#include "testbench/report/pages.hpp"

namespace cubenoc::report {
namespace {

Html workload_tile(const std::string& name, const Json& workload) {
    if (!number_at(workload, "start")) {
        return tile(name, "-", "never started");
    }
    if (text_at(workload, "saturated") == "true") {
        return tile(name, "saturated", "accepted " + text_at(workload, "throughput.accepted"));
    }
    if (number_at(workload, "round_trip.p99")) {
        return tile(name, text_at(workload, "bytes_per_cycle"),
                    "bytes a cycle; round trip p99 " + text_at(workload, "round_trip.p99"));
    }
    if (number_at(workload, "throughput.bound")) {
        return tile(name, text_at(workload, "latency.packet.p99"), "cycles of packet latency, p99");
    }
    const std::optional<double> done = number_at(workload, "done");
    return done ? tile(name, figure(*done - number_at(workload, "start").value_or(0)),
                       "cycles, from cycle " + text_at(workload, "start"))
                : tile(name, "-", "did not end");
}

Html workload_spans(const Json& workloads, double cycles) {
    const auto rows = static_cast<double>(workloads.size());
    Chart chart({"cycle", cycles, true}, {"", rows, true, true, false}, 1080, 52 + 26 * rows);
    std::size_t place = 0;
    for (const auto& item : workloads.items()) {
        const std::string_view colour = series_colour(place);
        const auto row = static_cast<double>(place++);
        chart.legend(colour, item.key());
        if (const std::optional<double> start = number_at(item.value(), "start")) {
            const double done = number_at(item.value(), "done").value_or(cycles);
            chart.box({*start, row + 0.15}, {done, row + 0.85}, colour,
                      fmt::format("{}: cycles {} to {}", item.key(), figure(*start), figure(done)));
        }
    }
    return chart.html();
}

}  // namespace

Html workload_tiles(const Json& result) {
    Html all = tile(text_at(result, "status") == "ok" ? "Completed in" : "Stopped after",
                    text_at(result, "cycles"), "cycles");
    for (const auto& item : result.at("workloads").items()) {
        all += workload_tile(item.key(), item.value());
    }
    return all;
}

Html workload_card(const Json& result) {
    const Json& workloads = result.at("workloads");
    std::vector<Row> rows;
    for (const auto& item : workloads.items()) {
        Row& row = rows.emplace_back(Row{item.key()});
        for (const char* field :
             {"description", "start", "done", "collective.bound_cycles", "collective.verified",
              "latency.packet.mean", "latency.packet.p99"}) {
            row.push_back(text_at(item.value(), field));
        }
    }
    return card("Workloads", "From each workload's start to its end. Times are in cycles.",
                workload_spans(workloads, number_at(result, "cycles").value_or(0)) +
                    table({"Workload", "What it is", "Start", "Done", "Bound", "Verified",
                           "Mean packet latency", "p99"},
                          rows));
}

}  // namespace cubenoc::report
