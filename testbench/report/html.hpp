// The pieces of a page. Plain strings are always escaped; only an Html is taken as markup.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubenoc::report {

struct Html {
    std::string markup;

    Html& operator+=(const Html& more) {
        markup += more.markup;
        return *this;
    }
    friend Html operator+(Html first, const Html& second) { return first += second; }
};

/// Safe between tags and in a quoted attribute.
std::string escaped(std::string_view text);

/// "12,345", "31.42", "0.0625". From 1,000 up it has no fraction, and below that `digits` digits.
std::string figure(double value, int digits = 4);
/// "42.1%".
std::string percent(double share);

Html paragraph(std::string_view text);
/// A paragraph that gives the answer.
Html lead(std::string_view text);
/// A titled box; nothing if `body` is empty.
Html card(std::string_view title, std::string_view note, const Html& body);
/// Puts cards side by side where the window is wide enough.
Html columns(const Html& cards);
/// A headline figure, and a row of them.
Html tile(std::string_view label, std::string_view value, std::string_view note = "");
Html tiles(const Html& all);
Html folded(std::string_view title, const Html& body);

using Row = std::vector<std::string>;
/// Columns of figures are set to the right.
Html table(const Row& header, const std::vector<Row>& rows);

struct Bar {
    std::string label;
    double value = 0;
    std::string shown;
    std::string hover;
};
Html bar_list(const std::vector<Bar>& bars);

/// An entry of a legend: a square of that colour, and what it stands for.
Html swatch(std::string_view colour, std::string_view label);
Html legend(const Html& entries);

struct StackedBar {
    /// May be empty for a single bar.
    std::string label;
    /// One for each part.
    std::vector<double> values;
};
/// Bars on one scale, each cut into the same `parts`, which take the series' colours in their
/// order. The legend of a single bar gives each part's value and share.
Html stacked_bars(const std::vector<std::string>& parts, const std::vector<StackedBar>& bars,
                  std::string_view unit);

struct Heading {
    std::string title;
    std::string subtitle;
    std::string status;
    /// Why it failed, if it did.
    std::string error;
};
std::string page(const Heading& heading, const Html& body);

}  // namespace cubenoc::report
