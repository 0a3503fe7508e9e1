#include "testbench/sweep/tables.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>
#include <set>

#include "io/typed.hpp"
#include "testbench/cli/summary.hpp"
#include "testbench/report/ranked_groups.hpp"
#include "testbench/report/rerun.hpp"
#include "testbench/report/verdict.hpp"
#include "traffic/formats/csv.hpp"

namespace cubenoc {
namespace {

using TableRow = report::Row;

Json field_or_null(const Json& json, std::string_view path) {
    const Json* const field = find_field(json, path);
    return field == nullptr ? Json() : *field;
}

std::string aligned_rows(const std::vector<TableRow>& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const TableRow& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    std::string text;
    for (const TableRow& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            text += fmt::format("{:<{}}  ", row[column], widths[column]);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string ranked_table(const Json& sweep, const std::vector<const Json*>& groups) {
    // Headings take two lines, split at the last dot, so that the table stays narrow.
    std::vector<TableRow> table(2);
    for (const std::string& name : report::group_header(sweep)) {
        const std::size_t cut = name.rfind('.') + 1;
        table[0].push_back(name.substr(0, cut));
        table[1].push_back(name.substr(cut));
    }
    for (const Json* group : groups) {
        TableRow& row = table.emplace_back(report::group_row(sweep, *group));
        std::ranges::transform(row, row.begin(), typed::shown);
    }
    return aligned_rows(table);
}

/// Whole, but with no control character that a terminal would obey.
std::string printable(std::string_view text) {
    std::string safe;
    for (const char letter : text) {
        safe += std::iscntrl(static_cast<unsigned char>(letter)) != 0 ? typed::shown({&letter, 1})
                                                                      : std::string(1, letter);
    }
    return safe;
}

std::string titled_table(report::TextTable table, std::size_t rows) {
    if (table.rows.empty()) {
        return "";
    }
    const std::size_t hidden = table.rows.size() - std::min(table.rows.size(), rows);
    table.rows.resize(table.rows.size() - hidden);
    table.rows.insert(table.rows.begin(), table.header);
    for (TableRow& row : table.rows) {
        std::ranges::transform(row, row.begin(), printable);
    }
    return fmt::format("{}:\n{}{}\n", table.title, aligned_rows(table.rows),
                       hidden == 0 ? "" : fmt::format("... and {} more in result.json\n", hidden));
}

/// Where the amount of work varies, that of the heaviest which has a result.
std::string best_command(const Json& sweep, const std::vector<const Json*>& groups) {
    const Json* best = nullptr;
    for (const Json* group : groups) {
        if ((*group)["place"] == 1 && (best == nullptr || (*best)["level"] != (*group)["level"])) {
            best = group;
        }
    }
    if (best == nullptr) {
        return "";
    }
    const Json& level = (*best)["level"];
    return fmt::format(
        "\nTo run {} point{}:\n  {}\n",
        !report::has_contest(sweep) ? "the"
        : (*best)["tied"] == true   ? "a best"
                                    : "the best",
        level.is_null()
            ? ""
            : " at " + printable(display_value(sweep["levels"][level.get<std::size_t>()]["label"])),
        printable(report::point_command(sweep, report::first_point(sweep, *best))));
}

std::string failure_reasons(const Json& sweep) {
    constexpr std::size_t kShownFailures = 5;
    std::vector<TableRow> failures = report::group_failures(sweep);
    std::set<std::string> reasons;
    std::erase_if(failures,
                  [&reasons](const TableRow& row) { return !reasons.insert(row[1]).second; });
    // A single reason is the sweep's own error message, unless those points were skipped.
    if (failures.empty() || (failures.size() == 1 && sweep.contains("error"))) {
        return "";
    }
    std::string text = "\n";
    for (std::size_t at = 0; at < std::min(failures.size(), kShownFailures); ++at) {
        const std::string& reason = failures[at][1];
        text += fmt::format("{}: {}\n", typed::shown(failures[at][0]),
                            reason.substr(0, reason.find('\n')));
    }
    if (failures.size() > kShownFailures) {
        text += fmt::format("... and {} more reasons; points.csv and --json give them all.\n",
                            failures.size() - kShownFailures);
    }
    return text;
}

std::string seeds_note(const Json& sweep, std::size_t seeds) {
    const auto alike = [&sweep](const Json& group) {
        const auto digest = [&sweep](const Json& point) {
            return sweep["points"][point.get<std::size_t>()].value("digest", "");
        };
        return std::ranges::all_of(group["points"], [&](const Json& point) {
            return digest(point) == digest(group["points"][0]);
        });
    };
    if (sweep.contains("error") || !std::ranges::all_of(sweep["groups"], alike)) {
        return fmt::format(
            "Means of {} seeds; +- is the 95% confidence interval. A figure without one was the "
            "same at every seed.\n",
            seeds);
    }
    return fmt::format(
        "All {} seeds gave the same run, so there is no interval: this run draws nothing at random "
        "that moves a flit.\n",
        seeds);
}

void add_csv_cell(CsvWriter& csv, const Json& value) {
    if (value.is_number_float()) {
        csv.cell(value.get<double>());
    } else if (value.is_string()) {
        csv.cell(std::string_view(value.get_ref<const std::string&>()));
    } else {
        csv.cell(std::string_view(value.is_null() ? "" : value.dump()));
    }
}

}  // namespace

std::string sweep_table(const Json& sweep, std::size_t rows) {
    std::vector<const Json*> groups = report::ranked_groups(sweep);
    if (groups.empty()) {
        return "";
    }
    std::string text = printable(report::sweep_verdict(sweep)) + "\n";
    for (const TableRow& fact : report::what_was_simulated(sweep)) {
        text += summary_line(fact[0], printable(fact[1]));
    }
    text += "\n";
    text += titled_table(report::knee_table(sweep), rows);
    text += titled_table(report::best_by_level(sweep), rows);
    const std::string command = best_command(sweep, groups);
    const std::size_t hidden = groups.size() - std::min(groups.size(), rows);
    groups.resize(groups.size() - hidden);
    text += ranked_table(sweep, groups);
    if (hidden != 0) {
        text += fmt::format("... and {} more in points.csv\n", hidden);
    }
    for (const std::string& note : report::ranking_notes(sweep)) {
        text += note + "\n";
    }
    if (const std::size_t seeds = sweep["groups"][0]["points"].size(); seeds > 1) {
        text += seeds_note(sweep, seeds);
    }
    return text + failure_reasons(sweep) + command;
}

std::string points_csv(const Json& sweep, const std::vector<std::string>& fields,
                       const std::vector<std::string>& last_fields) {
    std::vector<std::string> paths{"seed", "status"};
    paths.insert(paths.end(), fields.begin(), fields.end());
    paths.insert(paths.end(), {"digest", "error.message"});
    auto header = sweep["varied"].get<std::vector<std::string>>();
    header.insert(header.end(), paths.begin(), paths.end());
    const std::vector<std::string> standing{"rank", "pareto", "place",
                                            "tied", "front",  "past_saturation"};
    header.insert(header.end(), standing.begin(), standing.end());
    header.insert(header.end(), last_fields.begin(), last_fields.end());

    std::string text;
    CsvWriter csv([&text](std::string_view row) { text += row; }, header);
    for (const Json& point : sweep["points"]) {
        for (const Json& key : sweep["varied"]) {
            add_csv_cell(csv, point["settings"].value(key.get<std::string>(), Json()));
        }
        for (const std::string& path : paths) {
            add_csv_cell(csv, field_or_null(point, path));
        }
        const Json& group = sweep["groups"][point["group"].get<std::size_t>()];
        for (const std::string& field : standing) {
            add_csv_cell(csv, group[field]);
        }
        for (const std::string& path : last_fields) {
            add_csv_cell(csv, field_or_null(point, path));
        }
        csv.end_row();
    }
    return text;
}

}  // namespace cubenoc
