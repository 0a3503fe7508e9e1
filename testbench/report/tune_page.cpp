#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "io/files.hpp"
#include "testbench/report/chart.hpp"
#include "testbench/report/pages.hpp"
#include "testbench/report/rerun.hpp"

namespace cubenoc::report {
namespace {

Html convergence(const Json& result) {
    constexpr std::size_t kMaxDots = 400;
    std::vector<Point> history;
    for (const Json& entry : list_at(result, "history")) {
        history.push_back(
            {number_at(entry, "evaluations").value_or(0), number_at(entry, "cycles").value_or(0)});
    }
    if (history.empty()) {
        return {};
    }
    const double burst = number_at(result, "burst_cycles").value_or(0);
    const double bound = number_at(result, "bound_cycles").value_or(0);
    const double end = std::max(history.back().x, number_at(result, "evaluations").value_or(0));
    const double top = std::max(burst, std::ranges::max(history, {}, &Point::y).y);
    Chart chart({"simulations", end, true}, {"cycles", top * 1.05, true});
    chart.rule_at_y(burst, kGuideColour, "burst " + figure(burst));
    chart.rule_at_y(bound, series_colour(3), "bound " + figure(bound));
    std::vector<Point> stairs;
    const std::size_t stride = history.size() / kMaxDots + 1;
    for (std::size_t i = (history.size() - 1) % stride; i < history.size(); i += stride) {
        const Point& best = history[i];
        if (stairs.empty() || best.y != stairs.back().y) {
            stairs.push_back({best.x, stairs.empty() ? best.y : stairs.back().y});
            stairs.push_back(best);
            chart.dot(
                best, series_colour(0),
                fmt::format("{} cycles after {} simulations", figure(best.y), figure(best.x)));
        }
    }
    stairs.push_back({end, stairs.back().y});
    chart.line(stairs, series_colour(0), Stroke::kSolid, "the best schedule so far");
    return chart.html();
}

Html completion_times(const Json& result) {
    std::vector<Bar> bars;
    for (const std::string name : {"burst", "slots", "tuned", "bound"}) {
        if (const std::optional<double> cycles = number_at(result, name + "_cycles")) {
            bars.push_back({name, *cycles, figure(*cycles), figure(*cycles) + " cycles"});
        }
    }
    return bar_list(bars);
}

/// replay.toml names the schedule where it was written, and the folder may have moved since.
Html replay_card(const std::filesystem::path& folder) {
    if (!std::filesystem::exists(folder / "replay.toml")) {
        return {};
    }
    const std::filesystem::path home = published_folder(folder);
    const std::string schedule = home / "schedule.json";
    CommandWords words{"run", home / "replay.toml"};
    if (read_file(folder / "replay.toml").find('"' + schedule + '"') == std::string::npos) {
        words.push_back("traffic.file=" + schedule);
    }
    return card("Run the tuned schedule",
                "It needs replay.toml and schedule.json in this page's folder.",
                command_block(shell_command(words)));
}

}  // namespace

Html tune_body(const std::filesystem::path& folder, const Json& result) {
    const double burst = number_at(result, "burst_cycles").value_or(0);
    const double tuned = number_at(result, "tuned_cycles").value_or(0);
    const double bound = number_at(result, "bound_cycles").value_or(0);
    return tiles(tile("Tuned", text_at(result, "tuned_cycles"), "cycles") +
                 tile("Untuned", text_at(result, "burst_cycles"), "cycles, with no delays") +
                 tile("Speed-up", tuned > 0 ? fmt::format("{:.2f}", burst / tuned) : "", "times") +
                 tile("Ratio to the bound",
                      bound > 0 && tuned > 0 ? fmt::format("{:.2f}", tuned / bound) : "",
                      "tuned time over the lower bound") +
                 tile("Lower bound", text_at(result, "bound_cycles"), bound_words(result, ""))) +
           simulated_card(result, "What was tuned") +
           columns(card("Convergence", "The best schedule found so far.", convergence(result)) +
                   card("Completion time", "In cycles.", completion_times(result))) +
           replay_card(folder);
}

}  // namespace cubenoc::report
