#include "testbench/report/verdict.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "io/words.hpp"
#include "testbench/report/ranked_groups.hpp"
#include "testbench/report/rerun.hpp"
#include "testbench/report/standings.hpp"
#include "testbench/report/typed_settings.hpp"

namespace cubenoc::report {
namespace {

using Names = std::vector<std::string>;

/// "a; b; c and 2 more".
std::string first_few(const Names& names) {
    constexpr std::size_t kFew = 3;
    const std::size_t named = std::min(names.size(), kFew);
    return fmt::format(
        "{}{}", fmt::join(std::span(names).first(named), "; "),
        named < names.size() ? fmt::format(" and {} more", names.size() - named) : "");
}

std::string winner_words(const Names& winners) {
    return winners.size() > 1 ? fmt::format("a tie of {}: {}", winners.size(), first_few(winners))
                              : first_few(winners);
}

Names designs_of(const std::vector<const Json*>& groups) {
    Names designs;
    for (const Json* group : groups) {
        const std::string design = text_at(*group, "design");
        designs.push_back(design.empty() ? "the fixed settings" : design);
    }
    return designs;
}

/// "Lowest cycles".
std::string objective_words(const Json& sweep) {
    return (text_at(sweep, "rank_by.maximise") == "true" ? "Highest " : "Lowest ") +
           text_at(sweep, "rank_by.field");
}

std::string amount_words(const Json& sweep) {
    Names keys;
    std::ranges::transform(list_at(sweep, "amount_keys"), std::back_inserter(keys), shown);
    return fmt::format("{}", fmt::join(keys, " and "));
}

std::string overall_verdict(const Json& sweep) {
    const std::vector<const Json*> best = listed_groups(sweep, sweep, "best");
    const std::string field = text_at(sweep, "rank_by.field");
    if (best.empty()) {
        return list_at(sweep, "groups.0.points").size() > 1
                   ? fmt::format("No setting has a value for {} with every seed.", field)
                   : fmt::format("No point has a value for {}.", field);
    }
    const bool named = best.size() > 1 || !text_at(*best.front(), "label").empty();
    return fmt::format(
        "{} is {}{}.", objective_words(sweep), group_cell(sweep, *best.front(), field),
        named ? (best.size() > 1 ? ", in " : ", with ") + winner_words(designs_of(best)) : "");
}

std::string level_verdict(const Json& sweep) {
    std::vector<const Json*> decided;
    for (const Json& level : list_at(sweep, "levels")) {
        if (!listed_groups(sweep, level, "best").empty()) {
            decided.push_back(&level);
        }
    }
    if (decided.empty()) {
        return overall_verdict(sweep);
    }
    const std::string field = text_at(sweep, "rank_by.field");
    if (!has_contest(sweep)) {
        const auto value_at = [&](const Json* level) {
            return group_cell(sweep, *listed_groups(sweep, *level, "best").front(), field) +
                   " at " + text_at(*level, "label");
        };
        return fmt::format("{} is {}{}.", field, value_at(decided.front()),
                           decided.size() > 1 ? ", and " + value_at(decided.back()) : "");
    }
    Names always = designs_of(listed_groups(sweep, *decided.front(), "best"));
    for (const Json& level : list_at(sweep, "levels")) {
        const Names designs = designs_of(listed_groups(sweep, level, "best"));
        const std::set<std::string> here(designs.begin(), designs.end());
        std::erase_if(always,
                      [&here](const std::string& design) { return !here.contains(design); });
    }
    if (always.empty()) {
        return fmt::format("No setting has the {} {} at every {}. Best at {}: {}.",
                           text_at(sweep, "rank_by.maximise") == "true" ? "highest" : "lowest",
                           field, amount_words(sweep), text_at(*decided.back(), "label"),
                           winner_words(designs_of(listed_groups(sweep, *decided.back(), "best"))));
    }
    const bool shared = always.size() == 1 && std::ranges::any_of(decided, [](const Json* level) {
                            return list_at(*level, "best").size() > 1;
                        });
    return fmt::format("{} at every {}: {}{}.", objective_words(sweep), amount_words(sweep),
                       winner_words(always), shared ? ", at some in a tie" : "");
}

std::string knee_words(const Json& curve) {
    const std::string stable = text_at(curve, "stable_load");
    const std::string saturated = text_at(curve, "saturated_load");
    if (saturated.empty()) {
        return stable.empty() ? "unknown" : "not up to load " + stable;
    }
    return stable.empty() ? "already at load " + saturated
                          : fmt::format("between load {} and {}", stable, saturated);
}

std::pair<double, double> knee_order(const Json* curve) {
    return {-number_at(*curve, "stable_load").value_or(-1),
            -number_at(*curve, "saturated_load").value_or(INFINITY)};
}

/// The last to saturate first. The curves of --saturation are ranked as groups instead.
std::vector<const Json*> curves_by_knee(const Json& sweep) {
    std::vector<const Json*> curves;
    if (std::ranges::any_of(list_at(sweep, "amount_keys"), is_load_key, shown)) {
        for (const Json& curve : list_at(sweep, "curves")) {
            if (number_at(curve, "stable_load") || number_at(curve, "saturated_load")) {
                curves.push_back(&curve);
            }
        }
    }
    std::ranges::stable_sort(curves, {}, knee_order);
    return curves;
}

std::string knee_verdict(const std::vector<const Json*>& curves) {
    const Json& last = *curves.front();
    Names together;
    for (const Json* curve : curves) {
        if (knee_order(curve) == knee_order(&last)) {
            together.push_back(text_at(*curve, "label"));
        }
    }
    const bool saturates = number_at(last, "saturated_load").has_value();
    const std::string when =
        saturates ? knee_words(last) : "up to load " + text_at(last, "stable_load");
    if (curves.size() == 1) {
        return fmt::format("The traffic {} {}.", saturates ? "saturates" : "does not saturate",
                           when);
    }
    if (together.size() == curves.size()) {
        return saturates ? fmt::format("Every curve saturates {}.", when)
                         : fmt::format("No curve saturates {}.", when);
    }
    return fmt::format("{} {}: {}.", saturates ? "Last to saturate," : "Not saturated", when,
                       winner_words(together));
}

/// Synthetic traffic has no description of its own.
std::string workload_words(const Json& point) {
    if (find_field(point, "workloads") != nullptr && !point["workloads"].is_null()) {
        return "";
    }
    if (std::string text = text_at(point, "collective.description") + text_at(point, "description");
        !text.empty()) {
        return text;
    }
    const std::string pattern = text_at(point, "config.traffic.pattern");
    return pattern.empty() ? "" : pattern + " traffic";
}

std::string network_words(const Json& point) {
    const std::string network = text_at(point, "network.description");
    return network.empty()
               ? ""
               : fmt::format("{} with {} cores", network, text_at(point, "network.cores"));
}

/// Of many, the first and the last show the range.
std::string distinct_words(std::span<const Json> points,
                           const std::function<std::string(const Json&)>& words) {
    Names distinct;
    std::set<std::string> seen{""};
    for (const Json& point : points) {
        if (std::string text = words(point); seen.insert(text).second) {
            distinct.push_back(std::move(text));
        }
    }
    return distinct.size() > 2 ? fmt::format("{} variants, from {} to {}", distinct.size(),
                                             distinct.front(), distinct.back())
                               : fmt::format("{}", fmt::join(distinct, ", or "));
}

/// What the routers of all points have in common.
std::string router_words(const Json& result) {
    Names parts;
    for (const auto& [key, noun] :
         {std::pair("vcs", "VC"), {"buffer_flits", "flit"}, {"stages", "stage"}}) {
        if (const Json* const count = find_field(result, std::string("config.router.") + key);
            count != nullptr && count->is_number_unsigned()) {
            parts.push_back(counted(count->get<std::uint64_t>(), noun) +
                            (noun == std::string("flit") ? " in a buffer" : ""));
        }
    }
    if (const std::string routing = text_at(result, "config.router.routing"); !routing.empty()) {
        parts.push_back(routing + " routing");
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<Row> named_workloads(std::span<const Json> points) {
    std::set<std::string> names;
    for (const Json& point : points) {
        if (const Json* const workloads = find_field(point, "workloads")) {
            for (const auto& workload : workloads->items()) {
                names.insert(workload.key());
            }
        }
    }
    std::vector<Row> rows;
    for (const std::string& name : names) {
        const std::string field = "workloads." + name + ".description";
        const std::string words =
            distinct_words(points, [&field](const Json& point) { return text_at(point, field); });
        rows.push_back({"Workload", names.size() > 1 ? fmt::format("{}: {}", name, words) : words});
    }
    return rows;
}

/// The settings that all points share, and that are not defaults.
std::string fixed_words(const Json& result, std::span<const Json> points) {
    const auto ran =
        std::ranges::find_if(points, [](const Json& point) { return point.contains("config"); });
    if (ran == points.end()) {
        return "";
    }
    Names fixed;
    for (const std::string& setting : needed_settings(*ran)) {
        const std::string key = setting.substr(0, setting.find('='));
        if (find_field(result, "config." + key) != nullptr &&
            std::ranges::count(list_at(result, "varied"), Json(key)) == 0 &&
            !(key == "traffic.load" && ran->contains("curve"))) {
            constexpr std::size_t kLongestSetting = 200;
            fixed.push_back(setting.size() > kLongestSetting ? key + "=..." : shell_word(setting));
        }
    }
    return fixed.empty() ? "the defaults" : fmt::format("{}", fmt::join(fixed, " "));
}

}  // namespace

std::string sweep_verdict(const Json& sweep) {
    // Where the ranking is by a finite workload's time, the load is only that of its rival.
    const bool finite = text_at(sweep, "rank_by.field") == "cycles";
    if (const std::vector<const Json*> curves = curves_by_knee(sweep); !curves.empty() && !finite) {
        return knee_verdict(curves);
    }
    return list_at(sweep, "levels").empty() ? overall_verdict(sweep) : level_verdict(sweep);
}

std::vector<const Json*> listed_groups(const Json& sweep, const Json& holder,
                                       std::string_view field) {
    std::vector<const Json*> groups;
    for (const Json& number : list_at(holder, field)) {
        if (const Json* const group = find_field(sweep, "groups." + number.dump())) {
            groups.push_back(group);
        }
    }
    return groups;
}

bool has_contest(const Json& sweep) {
    return list_at(sweep, "levels").size() < list_at(sweep, "groups").size();
}

std::string bound_field(const Json& sweep) {
    for (const Json& column : table_columns(sweep)) {
        if (std::string field = shown(column);
            field.ends_with("bound_ratio") || field == "bound_share") {
            return field;
        }
    }
    return "";
}

TextTable best_by_level(const Json& sweep) {
    Row fields{text_at(sweep, "rank_by.field")};
    if (const std::string ratio = bound_field(sweep); !ratio.empty() && ratio != fields.front()) {
        fields.push_back(ratio);
    }
    TextTable table{objective_words(sweep) + " for each " + amount_words(sweep)};
    std::ranges::transform(list_at(sweep, "amount_keys"), std::back_inserter(table.header), shown);
    const Row keys = table.header;
    table.header.emplace_back("best");
    table.header.insert(table.header.end(), fields.begin(), fields.end());
    for (const Json& level :
         has_contest(sweep) ? list_at(sweep, "levels") : std::span<const Json>()) {
        Row& row = table.rows.emplace_back();
        for (const std::string& key : keys) {
            row.push_back(text_at(level, "settings." + key));
        }
        const std::vector<const Json*> best = listed_groups(sweep, level, "best");
        const bool saturated = std::ranges::all_of(
            listed_groups(sweep, level, "groups"),
            [](const Json* group) { return text_at(*group, "status") == "saturated"; });
        row.push_back(!best.empty() ? winner_words(designs_of(best))
                      : saturated   ? "none: all are saturated"
                                    : "none has a value");
        for (const std::string& field : fields) {
            row.push_back(best.empty() ? "-" : group_cell(sweep, *best.front(), field));
        }
    }
    return table;
}

TextTable knee_table(const Json& sweep) {
    TextTable table{"Where each curve saturates", {"settings", "saturates", "throughput bound"}};
    for (const Json* curve : curves_by_knee(sweep)) {
        table.rows.push_back({or_dash(text_at(*curve, "label")), knee_words(*curve),
                              or_dash(text_at(*curve, "bound"))});
    }
    return table;
}

std::vector<Row> what_was_simulated(const Json& result) {
    const std::span<const Json> points =
        result.contains("points") ? list_at(result, "points") : std::span(&result, 1);
    std::vector<Row> rows{{"Network", distinct_words(points, network_words)},
                          {"Routers", router_words(result)},
                          {"Workload", distinct_words(points, workload_words)}};
    std::ranges::move(named_workloads(points), std::back_inserter(rows));
    rows.push_back({result.contains("points") ? "Fixed" : "Settings", fixed_words(result, points)});
    std::erase_if(rows, [](const Row& row) { return row[1].empty(); });
    return rows;
}

}  // namespace cubenoc::report
