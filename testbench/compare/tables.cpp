#include "testbench/compare/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/words.hpp"
#include "testbench/cli/summary.hpp"
#include "testbench/compare/figures.hpp"
#include "testbench/compare/side.hpp"

namespace cubenoc::compare {
namespace {

using report::list_at;
using report::number_at;
using report::text_at;

/// The rows that a summary shows.
constexpr std::size_t kFewRows = 8;
constexpr std::size_t kMostMainFigures = 32;
constexpr std::size_t kMainLinks = 5;

/// "a, b, c and 4 more".
std::string some_of(const std::vector<std::string>& items) {
    constexpr std::size_t kNamed = 6;
    const std::size_t named = std::min(items.size(), kNamed);
    return fmt::format(
        "{}{}", fmt::join(std::span(items).first(named), ", "),
        named == items.size() ? "" : fmt::format(" and {} more", items.size() - named));
}

std::string signed_percent(const Json& percent) {
    if (!percent.is_number()) {
        return "-";
    }
    return fmt::format("{}{}", percent > 0 ? "+" : percent < 0 ? "-" : "", percent_words(percent));
}

std::string key_cell(const Json& value) {
    const std::string text = report::shown(value);
    return value.is_null() ? "(not used)" : text.empty() ? "(not set)" : text;
}

void note_defaults(Table& table, const Json& comparison) {
    for (const auto& [side, letter] : {std::pair("a", 'A'), {"b", 'B'}}) {
        std::vector<std::string> settings;
        for (const Json& entry : list_at(comparison, "keys.defaults")) {
            if (!field(entry, side).is_null()) {
                settings.push_back(text_at(entry, "key") + "=" + text_at(entry, side));
            }
        }
        if (!settings.empty()) {
            table.notes.push_back(
                fmt::format("Also used only by {}: {}.", letter, some_of(settings)));
        }
    }
    if (const std::span<const Json> added = list_at(comparison, "keys.new"); !added.empty()) {
        table.notes.push_back(fmt::format(
            "Left out: {} that only the result of {} has, at the default.",
            counted(added.size(), "key"),
            text_at(comparison, field(added.front(), "a").is_null() ? "b.version" : "a.version")));
    }
}

std::string load_words(const Json& load) {
    return fmt::format("{} ({})", report::percent(number_at(load, "utilisation").value_or(0)),
                       text_at(load, "flits"));
}

}  // namespace

Table outcome_table(const Json& comparison) {
    Table table{"Outcome", {"Outcome", "A", "B"}};
    for (const std::string name : {"status", "version"}) {
        const std::string a = text_at(comparison, "a." + name);
        if (const std::string b = text_at(comparison, "b." + name); a != b) {
            table.rows.push_back({name, a, b});
        }
    }
    table.main_rows = table.rows.size();
    for (const auto& [side, letter] : {std::pair("a", 'A'), {"b", 'B'}}) {
        const Json& outcome = field(comparison, side);
        if (const std::string error = text_at(outcome, "error");
            !error.empty() && field(outcome, "finished") != true) {
            table.notes.push_back(
                fmt::format("{} failed: {}", letter, error.substr(0, error.find('\n'))));
        }
    }
    return table;
}

Table key_table(const Json& comparison) {
    Table table{"Keys that differ", {"Key", "A", "B"}, {}, kMostMainFigures, "key"};
    for (const Json& entry : list_at(comparison, "keys.differing")) {
        table.rows.push_back(
            {text_at(entry, "key"), key_cell(field(entry, "a")), key_cell(field(entry, "b"))});
    }
    if (table.rows.empty()) {
        table.notes.emplace_back(field(comparison, "keys").is_null()
                                     ? "The keys are not compared, because a result has none."
                                     : "No key differs.");
    }
    note_defaults(table, comparison);
    return table;
}

Table input_table(const Json& comparison) {
    Table table{"Input files that differ", {"Input file", "A", "B"}, {}, kFewRows, "file"};
    for (const Json& entry : list_at(comparison, "inputs.differing")) {
        const auto hash = [&entry](const std::string& side) {
            return field(entry, side).is_null() ? "(not read)" : text_at(entry, side + ".hash");
        };
        table.rows.push_back({text_at(entry, field(entry, "b").is_null() ? "a.path" : "b.path"),
                              hash("a"), hash("b")});
    }
    return table;
}

Table point_table(const Json& comparison) {
    const std::string name = text_at(comparison, "points.field");
    Table table{
        "Points that changed", {"Point, by " + name, "A", "B", "Change"}, {}, kFewRows, "point"};
    for (const Json* const point : changed_points(comparison)) {
        const Json& values = field(*point, "figures." + name);
        const auto cell = [point](const std::string& side, const std::string& value) {
            return field(*point, side + ".finished") == true && value != "-"
                       ? value
                       : text_at(*point, side + ".status");
        };
        const auto [a, b] = value_words(values);
        table.rows.push_back(
            {point_words(comparison, *point), cell("a", a), cell("b", b), change_words(values)});
    }
    for (const auto& [list, letter] : {std::pair("points.lone_a", 'A'), {"points.lone_b", 'B'}}) {
        std::vector<std::string> labels;
        for (const Json& point : list_at(comparison, list)) {
            labels.push_back(point_words(comparison, point));
        }
        if (!labels.empty()) {
            table.notes.push_back(fmt::format("Only {} has {}: {}.", letter,
                                              counted(labels.size(), "point"), some_of(labels)));
        }
    }
    return table;
}

Table figure_table(const Json& comparison) {
    const bool sweep = field(comparison, "compared") == "sweep";
    Table table{"Figures that moved",
                sweep ? report::Row{"Figure", "Points", "Lowest change", "Highest change"}
                      : report::Row{"Figure", "A", "B", "Change"},
                {},
                0,
                "figure"};
    // What a failed run counted until it stopped would read as a gain.
    if (field(comparison, "compared") == "run" && field(comparison, "same_digest").is_null()) {
        return table;
    }
    for (const Json& entry : list_at(comparison, "moved.names")) {
        const std::string name = report::shown(entry);
        const Json& values = field(comparison, "figures." + name);
        const auto [a, b] = value_words(values);
        table.rows.push_back(sweep ? report::Row{name, text_at(values, "moved"),
                                                 signed_percent(field(values, "min_percent")),
                                                 signed_percent(field(values, "max_percent"))}
                                   : report::Row{name, a, b, change_words(values)});
        table.main_rows += is_main_figure(name) ? 1 : 0;
    }
    // The other fields of a run mostly follow from its main ones.
    const bool enough = table.main_rows > 0 && (sweep || field(comparison, "compared") == "run");
    table.main_rows = std::clamp(table.main_rows, enough ? 0 : kFewRows, kMostMainFigures);
    for (const auto& [list, letter] : {std::pair("only_in_a", 'A'), {"only_in_b", 'B'}}) {
        std::vector<std::string> names;
        for (const Json& name : list_at(comparison, list)) {
            names.push_back(report::shown(name));
        }
        if (!names.empty()) {
            table.notes.push_back(fmt::format("Only {} records {}.", letter, some_of(names)));
        }
    }
    return table;
}

Table link_table(const Json& comparison) {
    Table table{"Links whose load moved most",
                {"Link: time busy (flits)", "A", "B", "Change"},
                {},
                kMainLinks,
                "link"};
    const Json& links = field(comparison, "links");
    if (field(links, "shared") == 0) {
        table.notes.emplace_back("The two networks have no link in common.");
        return table;
    }
    for (const Json& link : list_at(links, "most_moved")) {
        const double parallel = number_at(link, "parallel").value_or(0);
        table.rows.push_back(
            {text_at(link, "name") + (parallel > 0 ? fmt::format(", link {}", parallel + 1) : ""),
             load_words(field(link, "a")), load_words(field(link, "b")),
             fmt::format("{:+.1f} points", 100 * number_at(link, "change").value_or(0))});
    }
    if (!table.rows.empty()) {
        table.notes.push_back(fmt::format("The load moved on {} of {} links.",
                                          text_at(links, "moved"), text_at(links, "shared")));
    }
    for (const auto& [count, letter] : {std::pair("only_in_a", 'A'), {"only_in_b", 'B'}}) {
        if (number_at(links, count) > 0) {
            table.notes.push_back(
                fmt::format("Links that only {} has: {}.", letter, text_at(links, count)));
        }
    }
    return table;
}

std::vector<const Json*> changed_points(const Json& comparison) {
    const std::string path = "figures." + text_at(comparison, "points.field");
    std::vector<const Json*> points;
    for (const Json& point : list_at(comparison, "points.list")) {
        if (field(point, "changed") == true) {
            points.push_back(&point);
        }
    }
    std::ranges::stable_sort(points, std::greater(), [&path](const Json* point) {
        const Json& values = field(*point, path);
        const double unknown = field(values, "same") == false ? HUGE_VAL : 0;
        return std::pair(field(*point, "a.status") != field(*point, "b.status"),
                         std::abs(number_at(values, "percent").value_or(unknown)));
    });
    std::set<std::string> labels;
    std::vector<const Json*> other_seeds;
    std::vector<const Json*> ordered;
    for (const Json* const point : points) {
        (labels.insert(text_at(*point, "label")).second ? ordered : other_seeds).push_back(point);
    }
    ordered.insert(ordered.end(), other_seeds.begin(), other_seeds.end());
    return ordered;
}

std::string point_words(const Json& comparison, const Json& point) {
    std::string label = text_at(point, "label");
    if (field(comparison, "points.several_seeds") != true && !label.empty()) {
        return label;
    }
    return fmt::format("{}{}seed={}", label, label.empty() ? "" : " ", field(point, "seed").dump());
}

std::string change_words(const Json& values) {
    if (field(values, "percent").is_number()) {
        return signed_percent(values["percent"]);
    }
    return field(values, "change").is_number() ? "from 0" : "";
}

std::string side_words(const Json& side) {
    const std::string description = text_at(side, "description");
    return text_at(side, "name") + (description.empty() ? "" : ": ") + description;
}

std::string percent_words(double percent) {
    const double size = std::abs(percent);
    // "100% fewer" would say that none are left.
    const bool nearly_all = percent > -100 && percent <= -99.5;
    return (nearly_all   ? fmt::format("{:.6g}", std::floor(size * 100) / 100)
            : size >= 10 ? display_value(std::round(size))
                         : fmt::format("{:.2g}", size)) +
           "%";
}

std::pair<std::string, std::string> value_words(const Json& values) {
    const Json& a = field(values, "a");
    const Json& b = field(values, "b");
    const auto brief = [](const Json& value) {
        constexpr std::size_t kShortList = 48;
        return value.is_array() && json_text(value).size() > kShortList
                   ? counted(value.size(), "item")
                   : display_value(value);
    };
    std::pair words(brief(a), brief(b));
    if (words.first == words.second && field(values, "same") == false) {
        if (a.is_number() && b.is_number()) {
            return {fmt::format("{:.13g}", a.get<double>()),
                    fmt::format("{:.13g}", b.get<double>())};
        }
        words.second += ", changed";
    }
    return words;
}

}  // namespace cubenoc::compare
