#include "testbench/cli/workload_lines.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "io/words.hpp"
#include "testbench/cli/summary.hpp"

namespace cubenoc {
namespace {

class WorkloadLines {
public:
    /// `main_cause` is the run's, which the summary has already given.
    WorkloadLines(const Json& fields, const Json& main_cause)
        : fields_(fields), main_cause_(main_cause) {}

    /// The summary's first line has the description of a workload that is `alone`.
    std::string text(const std::string& name, bool alone) {
        label_ = name;
        std::vector<std::string> heading;
        if (!alone) {
            heading.push_back(shown("description"));
        }
        if (const Json& vnets = fields_.at("vnets"); vnets != Json{0} && !vnets.empty()) {
            heading.push_back(fmt::format(
                "on vnet{} {}", vnets.size() > 1 ? "s" : "",
                fmt::join(vnets.get<std::vector<int>>(), vnets.size() > 2 ? ", " : " and ")));
        }
        if (!heading.empty()) {
            line(fmt::to_string(fmt::join(heading, ", ")));
        }
        if (!has("start")) {
            line("It never started.");
            return text_;
        }
        has("collective") ? finite_course() : open_course();
        if (has("round_trip.mean")) {
            line("round trip " + percentiles("round_trip") + bandwidth());
        } else if (has("latency.packet.mean") && !has("collective.algorithm_bandwidth")) {
            line("packet latency " + percentiles("latency.packet"));
        }
        if (const Json* const cause = find_field(fields_, "critical_path.sentence");
            !alone && cause != nullptr && cause->is_string() && *cause != main_cause_) {
            line(cause->get<std::string>());
        }
        if (has("training")) {
            line(fmt::format("compute {} cycles, and {} of communication that it did not hide",
                             shown("training.compute_cycles"), shown("training.exposed_cycles")));
        }
        if (!alone && has("energy")) {
            line(energy_words(number("energy.dynamic_pj")) + " for its events");
        }
        if (has("collective.notes")) {
            for (const Json& note : fields_["collective"]["notes"]) {
                line(note.get<std::string>());
            }
        }
        return text_;
    }

private:
    bool has(std::string_view path) const { return has_field(fields_, path); }
    std::string shown(std::string_view path) const { return display_field(fields_, path); }
    double number(std::string_view path) const { return number_field(fields_, path); }
    void line(std::string_view content) {
        text_ += summary_line(std::exchange(label_, ""), content);
    }

    void finite_course() {
        if (!has("done")) {
            line(fmt::format("started in cycle {}, and did not end", shown("start")));
            return;
        }
        const std::size_t repeats = fields_.at("repeats").size();
        const double bound = number("collective.bound_cycles") * static_cast<double>(repeats);
        line(fmt::format("cycles {} to {}{}{}{}", shown("start"), shown("done"),
                         repeats > 1 ? fmt::format(" for {} in a row", repeats) : "",
                         bound > 0 ? fmt::format(", {:.2f} times the bound set by {}",
                                                 (number("done") - number("start")) / bound,
                                                 shown("collective.bound_by"))
                                   : "",
                         shown("collective.verified") == "true" ? "; verified" : ""));
    }

    void open_course() {
        line(fmt::format(
            "{}{}offered {}, accepted {} flits per core per cycle; bound: load {}, set by {}",
            shown("saturated") == "true" ? "saturated: " : "",
            number("start") > 0 ? fmt::format("from cycle {}, ", shown("start")) : "",
            shown("throughput.offered"), shown("throughput.accepted"), shown("throughput.bound"),
            shown("throughput.bound_by")));
    }

    std::string percentiles(const std::string& at) const {
        return fmt::format("mean {}, p50 {}, p99 {}, max {} cycles", shown(at + ".mean"),
                           shown(at + ".p50"), shown(at + ".p99"), shown(at + ".max"));
    }

    std::string bandwidth() const {
        return fmt::format("; {} bytes a cycle{}", shown("bytes_per_cycle"),
                           has("memory_utilisation")
                               ? fmt::format(", {:.0f}% of the memory's bandwidth",
                                             100 * number("memory_utilisation"))
                               : "");
    }

    const Json& fields_;
    const Json& main_cause_;
    /// Of the next line.
    std::string label_;
    std::string text_;
};

}  // namespace

std::string workloads_words(const Json& workloads) {
    return workloads.size() == 1 ? display_field(workloads.front(), "description")
                                 : counted(workloads.size(), "workload");
}

std::string workload_lines(const Json& result) {
    const Json& workloads = result.at("workloads");
    const Json main_cause =
        has_field(result, "critical_path") ? result["critical_path"]["sentence"] : Json();
    std::vector<std::pair<Cycle, std::string>> order;
    for (const auto& workload : workloads.items()) {
        const Json& start = workload.value().at("start");
        order.emplace_back(start.is_null() ? kNever : start.get<Cycle>(), workload.key());
    }
    std::ranges::sort(order);
    std::string text;
    for (const auto& [start, name] : order) {
        text += WorkloadLines(workloads.at(name), main_cause).text(name, workloads.size() == 1);
    }
    return text;
}

}  // namespace cubenoc
