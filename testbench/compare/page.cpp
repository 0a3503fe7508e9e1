#include "testbench/compare/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <regex>

#include "io/words.hpp"
#include "testbench/compare/side.hpp"
#include "testbench/compare/tables.hpp"
#include "testbench/explain/result_words.hpp"
#include "testbench/report/drawing.hpp"
#include "testbench/report/pages.hpp"
#include "testbench/report/rerun.hpp"

namespace cubenoc::compare {
namespace {

using report::card;
using report::Html;
using report::paragraph;

/// A side as the comparison's folder has kept it.
struct KeptSide {
    std::string letter;
    /// The comparison's `a` or `b`.
    Json about;
    std::filesystem::path folder;
    /// Null if the copy was removed.
    Json result;
};

using KeptSides = std::array<KeptSide, 2>;

KeptSide kept_side(const std::filesystem::path& folder, const Json& comparison,
                   const std::string& name, const std::string& letter) {
    KeptSide side{letter, field(comparison, name), copy_folder(folder, name)};
    if (std::filesystem::exists(side.folder / "result.json")) {
        side.result = read_stored(side.folder / "result.json");
    }
    return side;
}

/// A long dotted name may wrap, so that a narrow window still shows the values beside it.
Html wrapping_table(const report::Row& header, const std::vector<report::Row>& rows) {
    static const std::regex kJoint("([a-z0-9][._=/])(?=[a-z])");
    return {std::regex_replace(report::table(header, rows).markup, kJoint, "$1<wbr>")};
}

/// Of a sweep with thousands of points, the page lists those that changed most.
Html table_card(const Table& table, std::string_view note = "") {
    constexpr std::size_t kMostRows = 1000;
    const std::size_t listed = std::min(table.rows.size(), kMostRows);
    const auto rest = table.rows.begin() + std::ptrdiff_t(std::min(listed, table.main_rows));
    const auto end = table.rows.begin() + std::ptrdiff_t(listed);
    Html body = wrapping_table(table.header, {table.rows.begin(), rest}) +
                report::folded(counted(end - rest, "more " + table.noun),
                               wrapping_table(table.header, {rest, end}));
    if (listed < table.rows.size()) {
        body += paragraph(fmt::format("result.json lists {} more.", table.rows.size() - listed));
    }
    for (const std::string& sentence : table.notes) {
        body += paragraph(sentence);
    }
    return card(table.title, table.rows.empty() ? "" : note, body);
}

Html headline_tiles(const Json& comparison) {
    constexpr std::array<std::pair<const char*, const char*>, 7> kTiles{
        {{"cycles", "Cycles"},
         {"latency.packet.mean", "Mean packet latency"},
         {"latency.packet.p99", "p99 latency"},
         {"throughput.accepted", "Accepted load"},
         {"links.busiest.utilisation", "Load of the busiest link"},
         {"energy.total_pj", "Energy in pJ"},
         {"area.network_um2", "Area in square micrometres"}}};
    if (field(comparison, "compared") != "run") {
        return {};
    }
    Html all;
    for (const auto& [name, label] : kTiles) {
        const Json& values = field(field(comparison, "figures"), name);
        const bool set_length = name == kTiles[0].first && field(comparison, "open_ended") == true;
        if (field(values, "change").is_number() && !set_length) {
            const auto share = [&values](const char* side) {
                return report::percent(report::number_at(values, side).value_or(0));
            };
            const auto [a, b] = std::string_view(name).ends_with("utilisation")
                                    ? std::pair(share("a"), share("b"))
                                    : value_words(values);
            const bool same = field(values, "same") == true;
            all += report::tile(label, same ? "the same" : change_words(values),
                                same ? a : fmt::format("from {} to {}", a, b));
        }
    }
    return all.markup.empty() ? all : report::tiles(all);
}

Html critical_paths_card(const KeptSides& sides) {
    const std::vector<std::string> fields(kPartNames.begin(), kPartNames.end());
    std::vector<report::StackedBar> bars;
    Html causes;
    for (const KeptSide& side : sides) {
        const Json& path = field(side.result, "critical_path");
        if (path.is_null()) {
            causes += paragraph(side.letter + " has recorded no critical path.");
            continue;
        }
        bars.push_back(report::critical_path_bar(side.letter, side.result));
        causes += paragraph(side.letter + ": " + report::text_at(path, "sentence"));
    }
    return bars.empty() ? Html{}
                        : card("Critical paths",
                               "The chain of transfers that set the end of each run, on one scale.",
                               report::stacked_bars(fields, bars, "cycles") + causes);
}

Html network_cards(const KeptSides& sides) {
    Html cards;
    bool wide = false;
    for (const KeptSide& side : sides) {
        const report::Drawing drawing =
            report::draw_network(report::read_network(side.folder, side.result));
        wide = wide || drawing.large;
        cards += card(fmt::format("Link load of {}: {}", side.letter,
                                  report::text_at(side.result, "network.description")),
                      drawing.note, drawing.html);
    }
    return wide || cards.markup.empty() ? cards : report::columns(cards);
}

Html expectations_card(const Json& comparison) {
    std::vector<report::Row> rows;
    for (const Json& entry : report::list_at(comparison, "expectations")) {
        const Json& actual = field(entry, "actual");
        rows.push_back({report::text_at(entry, "expect"),
                        actual.is_null() ? "null" : report::shown(actual),
                        field(entry, "met") == true ? "met" : "not met"});
    }
    return card("Expectations", "", wrapping_table({"Expectation", "Actual", "Outcome"}, rows));
}

Html command_cards(const Json& comparison, const KeptSides& sides) {
    Html cards;
    for (const KeptSide& side : sides) {
        cards += card("Repeat " + side.letter, report::inputs_note(side.result),
                      report::command_block(report::rerun_command(side.folder, side.result)));
    }
    const auto command = [&comparison](const std::string& a, const std::string& b) {
        report::CommandWords words{"compare", a, b};
        for (const Json& entry : report::list_at(comparison, "expectations")) {
            words.insert(words.end(), {"--expect", report::text_at(entry, "expect")});
        }
        return report::command_block(report::shell_command(words));
    };
    Html commands =
        command(report::text_at(sides[0].about, "path"), report::text_at(sides[1].about, "path"));
    if (!sides[0].result.is_null() && !sides[1].result.is_null()) {
        commands += paragraph("If A or B has changed or moved since, use this folder's copies:") +
                    command(report::published_folder(sides[0].folder),
                            report::published_folder(sides[1].folder));
    }
    return cards + card("Repeat this comparison", "", commands);
}

}  // namespace

std::string comparison_page(const std::filesystem::path& folder, const Json& comparison) {
    const KeptSides sides{kept_side(folder, comparison, "a", "A"),
                          kept_side(folder, comparison, "b", "B")};
    const report::Heading heading{
        report::text_at(comparison, "sentence"),
        fmt::format("A is {}. B is {}.", side_words(sides[0].about), side_words(sides[1].about)),
        report::text_at(comparison, "status"), report::text_at(comparison, "error.message")};
    Table links = link_table(comparison);
    links.main_rows *= 2;
    return report::page(
        heading,
        headline_tiles(comparison) + expectations_card(comparison) +
            table_card(outcome_table(comparison)) + table_card(key_table(comparison)) +
            table_card(input_table(comparison), "The values are hashes of the files' contents.") +
            table_card(point_table(comparison)) + critical_paths_card(sides) +
            table_card(figure_table(comparison)) + network_cards(sides) + table_card(links) +
            command_cards(comparison, sides));
}

}  // namespace cubenoc::compare
