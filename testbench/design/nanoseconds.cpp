#include "testbench/design/nanoseconds.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>

#include "testbench/cli/summary.hpp"
#include "testbench/design/design.hpp"

namespace cubenoc {
namespace {

struct TimeField {
    std::string_view in_cycles;
    const char* name;
    std::string_view words;
};

constexpr std::array<TimeField, 9> kTimeFields{
    {{"cycles", "total", "total"},
     {"burst_cycles", "burst", "burst"},
     {"tuned_cycles", "tuned", "tuned"},
     {"collective.bound_cycles", "bound", "bound"},
     {"bound_cycles", "bound", "bound"},
     {"training.gst_cycles", "gst", "GST"},
     {"latency.packet.mean", "packet_mean", "mean packet latency"},
     {"latency.packet.p99", "packet_p99", "p99"},
     {"zero_load_latency", "zero_load", "at zero load"}}};

}  // namespace

void add_nanoseconds(Json& result, const Config& config) {
    const double period = clock_period_ns(config);
    Json times{{"period", period}};
    for (const TimeField& time : kTimeFields) {
        if (const Json* const cycles = find_field(result, time.in_cycles)) {
            times[time.name] = cycles->is_null() ? Json() : Json(cycles->get<double>() * period);
        }
    }
    // A workload's bound is that of one time that it runs, from its own start.
    if (has_field(result, "workloads") && times.contains("bound")) {
        times["bound"] = nullptr;
    }
    result["time_ns"] = std::move(times);
}

std::string nanosecond_words(const Json& result) {
    const Json* const times = find_field(result, "time_ns");
    if (times == nullptr || times->is_null()) {
        return "";
    }
    std::vector<std::string> parts;
    for (const TimeField& time : kTimeFields) {
        const Json* const cycles = find_field(result, time.in_cycles);
        if (cycles != nullptr && has_field(*times, time.name)) {
            parts.push_back(
                fmt::format("{} {} ns", time.words, display_value(times->at(time.name))));
        }
    }
    parts.push_back(fmt::format("at {} ns a cycle", display_value(times->at("period"))));
    return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace cubenoc
