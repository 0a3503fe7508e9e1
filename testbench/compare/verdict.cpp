#include "testbench/compare/verdict.hpp"

#include <fmt/format.h>

#include <cctype>

#include "io/words.hpp"
#include "testbench/cli/summary.hpp"
#include "testbench/compare/side.hpp"
#include "testbench/compare/tables.hpp"

namespace cubenoc::compare {
namespace {

bool has_moved(const Json& values) { return field(values, "same") == false; }

/// "12% lower", or "higher" from a baseline of 0.
std::string by_how_much(const Json& values, std::string_view less, std::string_view more) {
    const Json& percent = field(values, "percent");
    return fmt::format("{}{}", percent.is_null() ? "" : percent_words(percent) + " ",
                       field(values, "change") < 0 ? less : more);
}

std::string against(const Json& values) {
    const auto [a, b] = value_words(values);
    return b + " against " + a;
}

/// "B's power.mw is 12% lower than A's: 88 against 100".
std::string figure_clause(std::string_view noun, const Json& values) {
    if (field(values, "change").is_null()) {
        const auto [a, b] = value_words(values);
        if (field(values, "a").is_null()) {
            return fmt::format("only B has a value for {}: {}", noun, b);
        }
        return field(values, "b").is_null()
                   ? fmt::format("only A has a value for {}: {}", noun, a)
                   : fmt::format("B's {} is {}, and A's is {}", noun, b, a);
    }
    return fmt::format("B's {} is {} than A's: {}", noun, by_how_much(values, "lower", "higher"),
                       against(values));
}

std::string first_moved_clause(const Json& comparison) {
    const std::string name = field(comparison, "moved.names.0");
    return figure_clause(display_value(name), field(comparison, "figures." + name));
}

std::string failure_sentence(const Json& comparison) {
    const std::string a = display_field(comparison, "a.status");
    const std::string b = display_field(comparison, "b.status");
    if (field(comparison, "b.finished") == true) {
        return fmt::format("B finished, where A failed as {}.", a);
    }
    return field(comparison, "a.finished") == true
               ? fmt::format("B failed as {}, where A finished.", b)
               : fmt::format("Both failed: A as {}, and B as {}.", a, b);
}

std::string open_ended_sentence(const Json& comparison) {
    const Json& accepted = field(comparison, "figures.throughput.accepted");
    const std::string accepts =
        has_moved(accepted) && !field(accepted, "change").is_null()
            ? fmt::format("; B accepts {}: {} flits per core per cycle.",
                          by_how_much(accepted, "less", "more"), against(accepted))
            : ".";
    const bool a = field(comparison, "a.status") == "saturated";
    const bool b = field(comparison, "b.status") == "saturated";
    if (a || b) {
        return (a && b ? "Both runs are saturated"
                : b    ? "B is saturated, and A is not"
                       : "A is saturated, and B is not") +
               accepts;
    }
    const Json& latency = field(comparison, "figures.latency.packet.mean");
    if (has_moved(latency)) {
        return figure_clause("mean packet latency", latency) +
               (field(latency, "change").is_null() ? "." : " cycles.");
    }
    return "B has the mean packet latency of A, but the two runs are not the same to the cycle.";
}

std::string run_sentence(const Json& comparison) {
    // Such a run measures for a set time, so its cycles say nothing.
    const bool open_ended = comparison["open_ended"];
    const Json& cycles = field(comparison, "figures.cycles");
    const Json& time =
        field(comparison, open_ended ? "figures.time_ns.packet_mean" : "figures.time_ns.total");
    if (has_moved(field(comparison, "figures.time_ns.period")) && has_moved(time) &&
        !field(time, "change").is_null()) {
        return fmt::format("With its other clock, {} {} time than {}: {} ns.",
                           open_ended ? "a packet of B takes" : "B takes",
                           by_how_much(time, "less", "more"), open_ended ? "one of A" : "A",
                           against(time));
    }
    if (comparison["same_digest"] == true && (open_ended || !has_moved(cycles))) {
        return field(comparison, "moved.count") == 0
                   ? fmt::format("A and B are the same to the cycle: both have the digest {}.",
                                 display_field(comparison, "b.digest"))
                   : fmt::format("A and B are the same to the cycle, but {}.",
                                 first_moved_clause(comparison));
    }
    if (open_ended) {
        return open_ended_sentence(comparison);
    }
    if (field(cycles, "change").is_null()) {
        return figure_clause("cycles", cycles) + ".";
    }
    if (has_moved(cycles)) {
        return fmt::format("B takes {} cycles than A: {}.", by_how_much(cycles, "fewer", "more"),
                           against(cycles));
    }
    return fmt::format(
        "B takes as many cycles as A, {}, but the two runs are not the same to the cycle.",
        display_field(cycles, "b"));
}

std::string sweep_sentence(const Json& comparison) {
    const Json& points = comparison["points"];
    const std::size_t shared = points["shared"];
    if (shared == 0) {
        return "A and B have no point in common.";
    }
    const std::string of_all = counted(
        shared, points["only_in_a"] == 0 && points["only_in_b"] == 0 ? "point" : "shared point");
    const std::vector<const Json*> changed = changed_points(comparison);
    if (changed.empty()) {
        return fmt::format(
            "A and B {} at their {}.",
            field(comparison, "a.finished") == true ? "are the same to the cycle" : "do not differ",
            of_all);
    }
    const Json& most = *changed.front();
    const std::string name = report::text_at(points, "field");
    const Json& values = field(most, "figures." + name);
    const std::string lead = fmt::format("{} of {} changed", changed.size(), of_all);
    if (field(most, "a.status") != field(most, "b.status")) {
        return fmt::format("{}; at {}, the status went from {} to {}.", lead,
                           point_words(comparison, most), display_field(most, "a.status"),
                           display_field(most, "b.status"));
    }
    return has_moved(values)
               ? fmt::format("{}, most of all {}, where {}.", lead, point_words(comparison, most),
                             figure_clause(display_value(name), values))
               : fmt::format("{}, but none in {}.", lead, display_value(name));
}

std::string any_sentence(const Json& comparison) {
    const bool both_finished =
        field(comparison, "a.finished") == true && field(comparison, "b.finished") == true;
    // A sweep with a failed point still has the others.
    if (comparison["compared"] == "sweep" &&
        (both_finished || field(comparison, "points.shared") != 0)) {
        return sweep_sentence(comparison);
    }
    if (!both_finished) {
        return failure_sentence(comparison);
    }
    if (comparison["compared"] == "run") {
        return run_sentence(comparison);
    }
    return field(comparison, "moved.count") == 0 ? "A and B have the same figures."
                                                 : first_moved_clause(comparison) + ".";
}

}  // namespace

std::string verdict(const Json& comparison) {
    std::string sentence = any_sentence(comparison);
    sentence.front() = static_cast<char>(std::toupper(sentence.front()));
    return sentence;
}

}  // namespace cubenoc::compare
