#include "testbench/report/standings.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "io/typed.hpp"
#include "testbench/predict/models.hpp"
#include "testbench/report/ranked_groups.hpp"
#include "testbench/report/typed_settings.hpp"
#include "testbench/sweep/ranking.hpp"

namespace cubenoc::report {
namespace {

using GroupNumbers = std::vector<std::size_t>;

bool is_workload_key(std::string_view key, std::string_view own) {
    return (key.starts_with("traffic.") || key.starts_with("workload.")) &&
           key.substr(key.rfind('.') + 1) == own;
}

bool is_size_key(std::string_view key) {
    const auto is_it = [key](std::string_view own) { return is_workload_key(key, own); };
    return key == "batch_size" ||
           std::ranges::any_of(std::array{"bytes", "packets", "requests", "repeat", "scale"},
                               is_it);
}

/// As it was typed or, for a case that does not name the key, as the point had it.
std::string amount_text(const Json& sweep, const Json& group, const std::string& key) {
    const std::string given = text_at(group, "settings." + key);
    const Json* const used = find_field(first_point(sweep, group), "config." + key);
    return given.empty() && used != nullptr ? typed_value(key, *used) : given;
}

/// A value that is no number sorts last.
double amount_number(const std::string& text) {
    const std::string word = typed::lower(typed::unquote(text));
    const std::optional<std::int64_t> whole = typed::size(word);
    return whole ? static_cast<double>(*whole) : typed::real(word).value_or(INFINITY);
}

/// The varied keys that set the amount of work, and have more than one value.
std::vector<std::string> amount_keys(const Json& sweep) {
    const bool searched = std::ranges::any_of(
        list_at(sweep, "points"), [](const Json& point) { return point.contains("curve"); });
    std::vector<std::string> keys;
    for (const Json& varied : list_at(sweep, "varied")) {
        const std::string key = shown(varied);
        std::set<double> amounts;
        if (is_size_key(key) || (is_load_key(key) && !searched)) {
            for (const Json& group : list_at(sweep, "groups")) {
                amounts.insert(amount_number(amount_text(sweep, group, key)));
            }
        }
        if (amounts.size() > 1) {
            keys.push_back(key);
        }
    }
    return keys;
}

std::string design_label(const Json& group, const std::vector<std::string>& amounts) {
    std::vector<std::string> words;
    const Json settings = group.value("settings", Json::object());
    for (const auto& setting : settings.items()) {
        if (std::ranges::count(amounts, setting.key()) == 0) {
            words.push_back(setting.key() + "=" + shown(setting.value()));
        }
    }
    return fmt::format("{}", fmt::join(words, " "));
}

/// Gives places to groups that are in the order of their ranks, and returns those in the first. A
/// group shares the place of a better group whose interval reaches its own.
GroupNumbers give_places(Json& groups, GroupNumbers ranked, const std::string& field) {
    const auto ties = [&](std::size_t one, std::size_t other) {
        const auto statistic = [&](std::size_t group, std::string_view name) {
            return group_statistic(groups[group], field, name).value_or(0);
        };
        return std::abs(statistic(one, "mean") - statistic(other, "mean")) <=
               statistic(one, "ci95") + statistic(other, "ci95");
    };
    if (ranked.empty()) {
        return {};
    }
    // A wide interval can reach the best past a narrow one that does not.
    const auto behind =
        std::stable_partition(ranked.begin(), ranked.end(), std::bind_front(ties, ranked.front()));
    for (std::size_t at = 0, leader = 0; at < ranked.size(); ++at) {
        leader = ties(ranked[leader], ranked[at]) ? leader : at;
        groups[ranked[at]]["place"] = leader + 1;
        groups[ranked[leader]]["tied"] = leader != at;
        groups[ranked[at]]["tied"] = leader != at;
    }
    return {ranked.begin(), behind};
}

void mark_front(Json& sweep, const GroupNumbers& ranked) {
    const std::string first = text_at(sweep, "rank_by.field");
    const std::string second = text_at(sweep, "pareto_by.field");
    const bool own_front = has_front_for_each_level(sweep);
    Json& groups = sweep["groups"];
    if (!own_front) {
        for (const std::size_t group : ranked) {
            groups[group]["front"] = groups[group].value("pareto", Json());
        }
        return;
    }
    const double sign = text_at(sweep, "pareto_by.maximise") == "true" ? -1 : 1;
    ParetoFront front;
    for (const std::size_t group : ranked) {
        if (const std::optional<double> cost = group_statistic(groups[group], second)) {
            const bool unbeaten =
                front.admits(group_statistic(groups[group], first).value_or(0), sign * *cost);
            groups[group]["front"] = unbeaten;
        }
    }
}

/// Returns the best of these groups.
GroupNumbers hold_contest(Json& sweep, GroupNumbers members) {
    const auto rank = [&sweep](std::size_t group) {
        return number_at(sweep["groups"][group], "rank");
    };
    std::erase_if(members, [&](std::size_t group) { return !rank(group); });
    std::ranges::sort(members, {}, rank);
    mark_front(sweep, members);
    const std::string field = text_at(sweep, "rank_by.field");
    return give_places(sweep["groups"], members, field);
}

Json level_fields(const Json& sweep, const std::vector<std::string>& keys,
                  const std::vector<double>& amounts, const GroupNumbers& members) {
    Json settings = Json::object();
    std::vector<std::string> words;
    for (const std::string& key : keys) {
        const std::string text = amount_text(sweep, sweep["groups"][members.front()], key);
        settings[key] = text;
        words.push_back(fmt::format("{}={}", key, text));
    }
    return {{"label", fmt::format("{}", fmt::join(words, " "))},
            {"settings", settings},
            {"amounts", amounts},
            {"groups", members}};
}

void add_knee(Json& curve, Json& groups) {
    std::optional<double> lightest;
    Json stable;
    Json saturated;
    for (const Json& entry : list_at(curve, "simulated")) {
        const std::optional<double> latency = number_at(entry, "latency");
        lightest = lightest ? lightest : latency;
        const bool beyond = text_at(entry, "status") == "saturated" ||
                            latency.value_or(0) > kKneeFactor * lightest.value_or(0);
        if (!beyond && !latency) {
            continue;
        }
        if (saturated.is_null()) {
            (beyond ? saturated : stable) = entry.value("load", Json());
        }
        if (const double group = number_at(entry, "group").value_or(-1);
            group >= 0 && group < static_cast<double>(groups.size())) {
            groups[static_cast<std::size_t>(group)]["past_saturation"] = !saturated.is_null();
        }
    }
    curve["stable_load"] = stable;
    curve["saturated_load"] = saturated;
}

bool lists_objects(const Json& sweep, const char* field) {
    return sweep.contains(field) && sweep[field].is_array() &&
           std::ranges::all_of(sweep[field], &Json::is_object);
}

}  // namespace

bool is_load_key(std::string_view key) {
    return key == "injection_rate" || is_workload_key(key, "load");
}

std::optional<double> group_statistic(const Json& group, const std::string& field,
                                      std::string_view statistic) {
    const Json* const statistics = find_field(group, "statistics." + field);
    return statistics == nullptr ? std::nullopt : number_at(*statistics, statistic);
}

bool has_front_for_each_level(const Json& sweep) {
    const std::string second = text_at(sweep, "pareto_by.field");
    return !second.empty() && !list_at(sweep, "amount_keys").empty() &&
           (text_at(sweep, "rank_by.field") + second).find("throughput.") == std::string::npos;
}

void add_standings(Json& sweep) {
    if (!lists_objects(sweep, "groups")) {
        return;
    }
    const std::vector<std::string> keys = amount_keys(sweep);
    sweep["amount_keys"] = keys;
    std::map<std::vector<double>, GroupNumbers> by_amounts;
    for (std::size_t number = 0; number < sweep["groups"].size(); ++number) {
        Json& group = sweep["groups"][number];
        std::vector<double> amounts;
        amounts.reserve(keys.size());
        for (const std::string& key : keys) {
            amounts.push_back(amount_number(amount_text(sweep, group, key)));
        }
        by_amounts[amounts].push_back(number);
        group["design"] = design_label(group, keys);
        for (const char* field : {"level", "place", "tied", "front", "past_saturation"}) {
            group[field] = nullptr;
        }
    }
    Json levels = Json::array();
    GroupNumbers best;
    for (const auto& [amounts, members] : by_amounts) {
        if (keys.empty()) {
            best = hold_contest(sweep, members);
            break;
        }
        for (const std::size_t group : members) {
            sweep["groups"][group]["level"] = levels.size();
        }
        levels.push_back(level_fields(sweep, keys, amounts, members));
        levels.back()["best"] = hold_contest(sweep, members);
    }
    sweep["levels"] = std::move(levels);
    sweep["best"] = best;
}

void add_knees(Json& sweep) {
    if (lists_objects(sweep, "curves") && lists_objects(sweep, "groups")) {
        for (Json& curve : sweep["curves"]) {
            add_knee(curve, sweep["groups"]);
        }
    }
}

}  // namespace cubenoc::report
