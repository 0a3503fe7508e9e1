#include "testbench/report/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "testbench/report/style.hpp"

namespace cubenoc::report {
namespace {

std::string with_thousands(double value) {
    return fmt::format("{}{}", value < 0 ? "-" : "",
                       fmt::group_digits(static_cast<std::uint64_t>(std::round(std::abs(value)))));
}

bool holds_figures(const std::vector<Row>& rows, std::size_t column) {
    return std::ranges::all_of(rows, [&](const Row& row) {
        return column >= row.size() ||
               row[column].find_first_not_of("0123456789.,%+-e *=") == std::string::npos;
    });
}

/// A narrow window would squeeze such a column to one word a line.
bool holds_phrases(const std::vector<Row>& rows, std::size_t column) {
    constexpr std::size_t kShortCell = 14;
    return std::ranges::any_of(rows, [&](const Row& row) {
        return column < row.size() && row[column].size() > kShortCell;
    });
}

}  // namespace

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char letter : text) {
        if (letter == '<' || letter == '>' || letter == '&' || letter == '"' || letter == '\'') {
            safe += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            safe += letter;
        }
    }
    return safe;
}

std::string figure(double value, int digits) {
    const bool whole = std::abs(value) >= std::min(1000.0, std::pow(10, digits) - 0.5);
    return whole && std::abs(value) < 1e18 ? with_thousands(value)
                                           : fmt::format("{:.{}g}", value, digits);
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

Html paragraph(std::string_view text) {
    return {text.empty() ? "" : fmt::format("<p class=\"note\">{}</p>\n", escaped(text))};
}

Html lead(std::string_view text) {
    return {fmt::format("<p class=\"lead\">{}</p>\n", escaped(text))};
}

Html card(std::string_view title, std::string_view note, const Html& body) {
    if (body.markup.empty()) {
        return {};
    }
    return {fmt::format("<section><h2>{}</h2>\n{}{}</section>\n", escaped(title),
                        paragraph(note).markup, body.markup)};
}

Html columns(const Html& cards) {
    return {"<div class=\"columns\">\n" + cards.markup + "</div>\n"};
}

Html tile(std::string_view label, std::string_view value, std::string_view note) {
    if (value.empty()) {
        return {};
    }
    return {fmt::format("<div><span>{}</span><b>{}</b><span>{}</span></div>\n", escaped(label),
                        escaped(value), escaped(note))};
}

Html tiles(const Html& all) { return {"<div class=\"tiles\">\n" + all.markup + "</div>\n"}; }

Html folded(std::string_view title, const Html& body) {
    if (body.markup.empty()) {
        return {};
    }
    return {
        fmt::format("<details><summary>{}</summary>\n{}</details>\n", escaped(title), body.markup)};
}

Html table(const Row& header, const std::vector<Row>& rows) {
    if (rows.empty()) {
        return {};
    }
    std::vector<std::string_view> classes;
    std::string headings;
    for (std::size_t column = 0; column < header.size(); ++column) {
        classes.emplace_back(holds_figures(rows, column) ? " class=\"figure\"" : "");
        headings +=
            fmt::format("<th{}>{}</th>",
                        classes.back().empty() && holds_phrases(rows, column) ? " class=\"phrases\""
                                                                              : classes.back(),
                        escaped(header[column]));
    }
    std::string markup = "<div class=\"wide\"><table>\n<tr>" + headings + "</tr>\n";
    for (const Row& row : rows) {
        markup += "<tr>";
        for (std::size_t column = 0; column < std::min(row.size(), header.size()); ++column) {
            markup += fmt::format("<td{}>{}</td>", classes[column], escaped(row[column]));
        }
        markup += "</tr>\n";
    }
    return {markup + "</table></div>\n"};
}

Html bar_list(const std::vector<Bar>& bars) {
    if (bars.empty()) {
        return {};
    }
    const double longest = std::ranges::max(bars, {}, &Bar::value).value;
    std::string markup = "<div class=\"bars\">\n";
    for (const Bar& bar : bars) {
        markup += fmt::format(
            "<span>{}</span><div title=\"{}\"><i style=\"width:{:.1f}%\"></i></div><b>{}</b>\n",
            escaped(bar.label), escaped(bar.hover), longest > 0 ? 100 * bar.value / longest : 0,
            escaped(bar.shown));
    }
    return {markup + "</div>\n"};
}

Html swatch(std::string_view colour, std::string_view label) {
    return {fmt::format(R"(<span><i style="background:{}"></i>{}</span>)", colour, escaped(label))};
}

Html legend(const Html& entries) {
    return {entries.markup.empty() ? "" : "<div class=\"legend\">" + entries.markup + "</div>\n"};
}

Html stacked_bars(const std::vector<std::string>& parts, const std::vector<StackedBar>& bars,
                  std::string_view unit) {
    const auto total = [](const StackedBar& bar) {
        return std::accumulate(bar.values.begin(), bar.values.end(), 0.0);
    };
    const double longest = bars.empty() ? 0 : total(std::ranges::max(bars, {}, total));
    if (longest <= 0) {
        return {};
    }
    const auto part_words = [&](const StackedBar& bar, std::size_t part) {
        return fmt::format("{}: {} {} ({})", parts[part], figure(bar.values.at(part)), unit,
                           percent(bar.values.at(part) / total(bar)));
    };
    std::string markup;
    for (const StackedBar& bar : bars) {
        markup += fmt::format(R"(<div class="stack"><p><span>{}</span><b>{} {}</b></p><div>)",
                              escaped(bar.label), figure(total(bar)), escaped(unit));
        for (std::size_t part = 0; part < parts.size(); ++part) {
            if (bar.values.at(part) > 0) {
                markup += fmt::format(R"(<i style="width:{:.2f}%;background:{}" title="{}"></i>)",
                                      100 * bar.values[part] / longest, series_colour(part),
                                      escaped(part_words(bar, part)));
            }
        }
        markup += "</div></div>\n";
    }
    Html entries;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        entries += swatch(series_colour(part),
                          bars.size() == 1 ? part_words(bars.front(), part) : parts[part]);
    }
    return Html{markup} + legend(entries);
}

std::string page(const Heading& heading, const Html& body) {
    const std::string_view tone = heading.status == "ok"          ? "good"
                                  : heading.status == "saturated" ? "warn"
                                                                  : "bad";
    const std::string error = heading.error.empty() ? ""
                                                    : fmt::format("<pre class=\"error\">{}</pre>\n",
                                                                  escaped(heading.error));
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style></head>
<body><header><h1>{0} <span class="status {2}">{3}</span></h1>
{4}{5}</header>
{6}<script>{7}</script></body></html>
)",
                       escaped(heading.title), style_sheet(), tone, escaped(heading.status),
                       paragraph(heading.subtitle).markup, error, body.markup,
                       page_files().at("report/page.js"));
}

}  // namespace cubenoc::report
