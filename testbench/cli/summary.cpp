#include "testbench/cli/summary.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "io/typed.hpp"
#include "io/words.hpp"
#include "testbench/cli/workload_lines.hpp"
#include "testbench/design/network_fields.hpp"
#include "testbench/explain/result_words.hpp"
#include "testbench/workload/workload.hpp"

namespace cubenoc {
namespace {

class RunSummary {
public:
    explicit RunSummary(const Json& result) : result_(result) {}

    std::string text() {
        const bool finished =
            exit_status(status_of(result_)) == 0 || status_of(result_) == Status::kUnmet;
        if (!finished) {
            text_ = fmt::format("Failed as {} at cycle {}.\n", shown("status"), shown("cycles"));
        } else if (has("workloads")) {
            joint_answer();
        } else if (has("collective")) {
            finite_answer();
        } else {
            synthetic_answer();
        }
        if (has("critical_path.sentence")) {
            line("Main cause", result_["critical_path"]["sentence"].get<std::string>());
            line("Critical path", critical_path_words(result_["critical_path"]));
        }
        if (has("workloads")) {
            text_ += workload_lines(result_);
        }
        if (has("links.busiest.name")) {
            line("Busiest link",
                 fmt::format(
                     fmt::runtime(
                         has("config.run.measure_cycles")
                             ? "{}: {} flits in the whole run, busy {} of the measurement (mean {})"
                             : "{}: {} flits, busy {} of the time (mean {})"),
                     shown("links.busiest.name"), shown("links.busiest.flits"),
                     percent("links.busiest.utilisation"), percent("links.mean_utilisation")));
        }
        if (finished && has("congestion.0")) {
            line("Congestion", congestion_words(result_["congestion"].front()));
        }
        if (finished) {
            line("Data", fmt::format("{}all {} flits arrived once and intact",
                                     shown("collective.verified") == "true" ? "verified; " : "",
                                     shown("flits.delivered")) +
                             (shown("config.run.data") == "false"
                                  ? "; run.data=false moved no values to verify"
                                  : ""));
        }
        details();
        return text_ + (has("collective") && !has("workloads") ? workload_summary(result_) : "") +
               note_lines(result_["notes"]);
    }

private:
    bool has(std::string_view path) const { return has_field(result_, path); }
    std::string shown(std::string_view path) const { return display_field(result_, path); }
    double number(std::string_view path) const { return number_field(result_, path); }
    std::string percent(std::string_view path) const {
        return fmt::format("{:.0f}%", 100 * number(path));
    }

    void line(std::string_view label, std::string_view content) {
        text_ += summary_line(label, content);
    }

    void joint_answer() {
        const std::string what = workloads_words(result_["workloads"]);
        if (status_of(result_) == Status::kSaturated) {
            text_ = fmt::format("Saturated: under {}, a backlog kept growing.\n", what);
        } else if (has("config.run.measure_cycles")) {
            text_ = fmt::format("Measured for {} cycles: {}.\n", shown("config.run.measure_cycles"),
                                what);
        } else {
            text_ = fmt::format("Completed in {} cycles: {}.\n", shown("cycles"), what);
        }
    }

    void finite_answer() {
        text_ = fmt::format("Completed in {} cycles: {}.\n", shown("cycles"),
                            shown("collective.description"));
        if (number("collective.bound_cycles") > 0) {
            line("Bound",
                 fmt::format("{} cycles for {}, set by {}; this run took {:.2f} times that",
                             shown("collective.bound_cycles"), shown("collective.bound_for"),
                             shown("collective.bound_by"),
                             number("cycles") / number("collective.bound_cycles")));
        }
    }

    void synthetic_answer() {
        const std::string traffic =
            fmt::format("{} traffic at load {}{}", shown("config.traffic.pattern"),
                        shown("config.traffic.load"),
                        shown("config.traffic.to_self") == "false" ? ", only to other cores" : "");
        if (status_of(result_) == Status::kSaturated) {
            text_ =
                fmt::format("Saturated: under {}, the sources' backlog kept growing.\n", traffic);
            line("",
                 "What it accepted is not its saturation point; `sweep --saturation` finds that.");
        } else if (has("latency.packet.mean")) {
            text_ = fmt::format("Mean packet latency {} cycles: {}.\n",
                                shown("latency.packet.mean"), traffic);
        } else {
            text_ = fmt::format("No packet was created during the measurement: {}.\n", traffic);
        }
        line("Throughput",
             fmt::format("offered {}, accepted {}, slowest source {} flits per core per cycle",
                         shown("throughput.offered"), shown("throughput.accepted"),
                         shown("throughput.slowest_source")));
        if (has("throughput.bound")) {
            text_ += throughput_bound_line(result_);
        }
        if (exceeds_bound(result_)) {
            line("", fmt::format("It accepted a load {}.", kAboveBoundWords));
        }
    }

    void steps() {
        constexpr std::size_t kShownSteps = 8;
        const Json& done = *find_field(result_, "collective.step_done");
        std::string cycles;
        for (std::size_t step = 0; step < done.size(); ++step) {
            if (step + 1 < kShownSteps || step + 1 == done.size()) {
                cycles += " " + done[step].dump();
            } else if (step + 1 == kShownSteps) {
                cycles += " ...";
            }
        }
        if (done.size() > 1 && has("collective.slowest_step")) {
            cycles += fmt::format("; the slowest is step {}, with {} cycles",
                                  shown("collective.slowest_step.step"),
                                  shown("collective.slowest_step.cycles"));
        }
        line("Steps", fmt::format("{}, done at cycle{}", done.size(), cycles));
    }

    void rtl() {
        const char* const manner =
            shown("cosim.lockstep") == "true" ? ", compared with the model in every cycle"
            : shown("config.cosim.adapters") == "true"
                ? " with valid/ready ports, behind credit adapters"
            : has("config.cosim.adapters") ? " with valid/ready ports, joined directly"
                                           : "";
        line("RTL", shown("config.cosim.scope") == "network"
                        ? "the whole network, seen only at the cores' ports"
                        : fmt::format("{} routers{}", shown("cosim.routers"), manner));
        const Json properties = result_["cosim"].value("cover_properties", Json::object());
        if (!properties.empty()) {
            line("Covered", fmt::format("{} of its {} cover properties",
                                        properties.size() -
                                            std::count(properties.begin(), properties.end(), 0),
                                        properties.size()));
        }
    }

    void energy() {
        const auto share = [&](const char* path) {
            return 100 * number(path) / number("energy.total_pj");
        };
        line("Energy",
             fmt::format(
                 "{} in {}: {:.0f}% events, {:.0f}% clock, {:.0f}% leakage{}",
                 energy_words(number("energy.total_pj")), typed::shown(shown("energy.technology")),
                 share("energy.dynamic_pj"), share("energy.clock_pj"), share("energy.static_pj"),
                 has("energy.pj_per_byte_hop") ? fmt::format("; events take {:.3g} pJ a byte a hop",
                                                             number("energy.pj_per_byte_hop"))
                                               : ""));
        line("Power", fmt::format("{} at a clock period of {} ns", power_words(number("power.mw")),
                                  shown("time_ns.period")));
        line("Area",
             fmt::format("{:.4g} mm^2, of which the routers take {:.4g}",
                         number("area.network_um2") / 1e6, number("area.routers_um2") / 1e6));
    }

    void axi() {
        line("AXI",
             fmt::format("{} in {} beats of {} bits, through RTL bridges under a protocol checker",
                         shown("axi.interface") == "axi4"
                             ? fmt::format("{} read and {} write bursts", shown("axi.reads"),
                                           shown("axi.writes"))
                             : shown("axi.frames") + " frames",
                         shown("axi.beats"), shown("axi.data_bits")));
    }

    void details() {
        line("Network", shown("network.description"));
        if (const std::string words = disabled_words(result_.at("network")); !words.empty()) {
            line("Disabled", words);
        }
        if (has("trees")) {
            line("Trees", tree_words(result_["trees"]));
        }
        if (has("collective.step_done.0")) {
            steps();
        }
        // Percentiles over several workloads together are those of none.
        if (has("latency.packet.mean") && result_["workloads"].size() <= 1) {
            line("Latency", fmt::format("{:<8}{:>11}{:>11}{:>11}{:>11}", "cycles", "mean", "p50",
                                        "p99", "max"));
            for (const std::string kind : {"packet", "network", "flit"}) {
                const std::string at = "latency." + kind;
                line("", fmt::format("{:<8}{:>11}{:>11}{:>11}{:>11}", kind, shown(at + ".mean"),
                                     shown(at + ".p50"), shown(at + ".p99"), shown(at + ".max")));
            }
        }
        if (has("stalls")) {
            std::vector<std::string> causes;
            for (const auto& cause : result_["stalls"].items()) {
                causes.push_back(fmt::format("{} {}", cause.key(), display_value(cause.value())));
            }
            line("Stalls", fmt::format("{} in the whole network", fmt::join(causes, ", ")));
        }
        if (number("cosim.routers") > 0) {
            rtl();
        }
        if (has("energy")) {
            energy();
        }
        if (has("axi")) {
            axi();
        }
        line("Digest", shown("digest"));
    }

    const Json& result_;
    std::string text_;
};

}  // namespace

std::string display_value(const Json& value) {
    if (value.is_null()) {
        return "-";
    }
    if (!value.is_number()) {
        return typed::shown(value.is_string() ? value.get<std::string>() : value.dump());
    }
    const auto number = value.get<double>();
    if (std::abs(number) < 1000) {
        return fmt::format("{:.4g}", number);
    }
    return fmt::format("{}{}", number < 0 ? "-" : "",
                       fmt::group_digits(static_cast<std::uint64_t>(std::round(std::abs(number)))));
}

bool has_field(const Json& result, std::string_view path) {
    const Json* const field = find_field(result, path);
    return field != nullptr && !field->is_null();
}

std::string display_field(const Json& result, std::string_view path) {
    if (!has_field(result, path)) {
        return "-";
    }
    return display_value(*find_field(result, path));
}

double number_field(const Json& result, std::string_view path) {
    return has_field(result, path) ? find_field(result, path)->get<double>() : 0;
}

std::string summary_line(std::string_view label, std::string_view content) {
    return fmt::format("  {:<13} {}\n", label, content);
}

std::string throughput_bound_line(const Json& result) {
    const Json& throughput = result.at("throughput");
    return summary_line(
        "Bound", fmt::format("load {} for {}, set by {}", display_value(throughput.at("bound")),
                             display_value(throughput.at("bound_for")),
                             display_value(throughput.at("bound_by"))));
}

void add_approximations_line(std::string& summary, const Json& settings) {
    if (!settings.empty()) {
        summary.insert(
            summary.find('\n') + 1,
            summary_line("Approximated",
                         fmt::format("{}; the figures may differ from BookSim's",
                                     fmt::join(settings.get<std::vector<std::string>>(), ", "))));
    }
}

std::string note_lines(const Json& notes) {
    std::string text;
    for (const Json& note : notes) {
        text += summary_line("Note", note.get<std::string>());
    }
    return text;
}

std::string run_summary(const Json& result) { return RunSummary(result).text(); }

}  // namespace cubenoc
