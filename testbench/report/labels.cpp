#include "testbench/report/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace cubenoc::report {
namespace {

/// The font's size in page.css.
constexpr double kLabelPixels = 11.5;
constexpr double kWidestFrame = 20000;

bool continues_a_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

/// In units of the font's size. The widths are those of DejaVu Sans, rounded up, since few fonts
/// are wider.
double letter_width(char byte) {
    const auto among = [&](std::string_view letters) {
        return letters.find(byte) != std::string_view::npos;
    };
    if (static_cast<unsigned char>(byte) >= 0x80) {
        return continues_a_letter(byte) ? 0 : 1.25;
    }
    return among(" .,:;'|/ijlI")                               ? 0.34
           : among("()[]-!frt")                                ? 0.42
           : among("mwMW%@")                                   ? 1.0
           : among("#&+<=>^~") || (byte >= 'A' && byte <= 'Z') ? 0.84
                                                               : 0.64;
}

double frame_width(std::size_t range, std::size_t end) {
    return range + end < Frame::kWidths.size() ? Frame::kWidths[range + end] : kWidestFrame;
}

/// It is shown in the ranges from `first` up to, but not in, `end`.
std::string label_markup(std::string_view text, const Place& place, LabelKind kind,
                         std::size_t first, std::size_t end) {
    std::string classes = kind == LabelKind::kBadge    ? " badge"
                          : kind == LabelKind::kRimmed ? " rimmed"
                                                       : "";
    classes += place.align == Align::kStart ? " start" : place.align == Align::kEnd ? " end" : "";
    classes += place.on_mark ? " name" : "";
    classes += first > 0 ? fmt::format(" from{}", first) : "";
    classes += end < Frame::kWidths.size() ? fmt::format(" below{}", end) : "";
    const std::string attributes =
        fmt::format(R"({}x="{:.2f}%" y="{:.2f}%")",
                    classes.empty() ? "" : "class=\"" + classes.substr(1) + "\" ", 100 * place.at.x,
                    100 * place.at.y);
    if (kind == LabelKind::kBadge) {
        return fmt::format(
            R"(<svg {0}><path d="M0 0L{1:.0f} {2:.0f}"/><circle cx="{1:.0f}" cy="{2:.0f}" r="{3}"/>)"
            R"(<text x="{1:.0f}" y="{2:.0f}">{4}</text></svg>)",
            attributes, place.shift.x, place.shift.y, kBadgeRadius, escaped(text));
    }
    const bool shifted = place.shift.x != 0 || place.shift.y != 0;
    return fmt::format(
        "<text {}{}>{}</text>\n", attributes,
        shifted ? fmt::format(R"( dx="{:.1f}" dy="{:.1f}")", place.shift.x, place.shift.y) : "",
        escaped(text));
}

}  // namespace

double text_width(std::string_view text) {
    double width = 0;
    for (const char byte : text) {
        width += kLabelPixels * letter_width(byte);
    }
    return width;
}

std::string shortened(std::string_view text, double width) {
    constexpr std::string_view kEllipsis = "\u2026";
    if (text_width(text) <= width) {
        return std::string(text);
    }
    std::size_t kept = 0;
    for (double used = text_width(kEllipsis); kept < text.size(); ++kept) {
        used += kLabelPixels * letter_width(text[kept]);
        if (used > width && !continues_a_letter(text[kept])) {
            break;
        }
    }
    return fmt::format("{}{}", text.substr(0, kept), kEllipsis);
}

Place place_beside(Point at, Point way, double gap) {
    constexpr double kSideways = 0.35;
    const double up_or_down = std::abs(way.y) < kSideways ? 0 : std::copysign(1, way.y);
    return {at,
            {way.x * gap, way.y * gap + up_or_down * kLabelHeight / 2},
            way.x > kSideways    ? Align::kStart
            : way.x < -kSideways ? Align::kEnd
                                 : Align::kMiddle};
}

std::vector<Place> places_around(Point at, double gap) {
    constexpr double kSlant = 0.7071;
    std::vector<Place> places;
    for (const Point way : {Point{0, -1},
                            {1, 0},
                            {0, 1},
                            {-1, 0},
                            {kSlant, -kSlant},
                            {-kSlant, -kSlant},
                            {kSlant, kSlant},
                            {-kSlant, kSlant}}) {
        places.push_back(place_beside(at, way, gap));
    }
    return places;
}

double width_for_tick(std::size_t tick, double pitch, double room) {
    return tick == 0 ? 0 : room / std::ldexp(pitch, std::countr_zero(tick));
}

Frame::Frame(double height, double aspect, Margins margins)
    : height_(height), aspect_(aspect), margins_(margins) {}

Frame::Extent Frame::extent(std::size_t range, const Place& place, Point size, double share) const {
    const double before = place.align == Align::kStart ? 0 : place.align == Align::kEnd ? 1 : 0.5;
    Extent both;
    for (std::size_t end = 0; end < 2; ++end) {
        const double width = frame_width(range, end);
        const Point grown{size.x + share * width, size.y + share * width};
        const double left = place.at.x * width + place.shift.x - before * grown.x;
        const double top = place.at.y * (height_ + aspect_ * width) + place.shift.y - grown.y / 2;
        both.ends[end] = {left, top, left + grown.x, top + grown.y};
    }
    return both;
}

bool Frame::is_free(std::size_t range, const Extent& wanted, bool on_mark) const {
    for (std::size_t end = 0; end < 2; ++end) {
        const Box& box = wanted.ends[end];
        const double width = frame_width(range, end);
        if (box.left < -margins_.left || box.right > width + margins_.right ||
            box.top < -margins_.top || box.bottom > height_ + aspect_ * width + margins_.bottom) {
            return false;
        }
    }
    // Every edge moves linearly with the width. So two boxes that are apart on the same side at
    // both ends of the range are apart all through it.
    const auto before = [](const Extent& first, const Extent& second) {
        const auto& [a, b] = first.ends;
        const auto& [c, d] = second.ends;
        return (a.right <= c.left && b.right <= d.left) || (a.bottom <= c.top && b.bottom <= d.top);
    };
    return std::ranges::all_of(taken_[range], [&](const Extent& other) {
        return (on_mark && other.is_mark) || before(wanted, other) || before(other, wanted);
    });
}

void Frame::keep_clear(Point at, double share, double pixels) {
    for (std::size_t range = 0; range < kWidths.size(); ++range) {
        taken_[range].push_back(extent(range, {at}, {2 * pixels, 2 * pixels}, 2 * share));
        taken_[range].back().is_mark = true;
    }
}

bool Frame::label(std::string_view text, const std::vector<Place>& places, LabelKind kind) {
    const Point size = kind == LabelKind::kBadge ? Point{2 * kBadgeRadius + 1, 2 * kBadgeRadius + 1}
                                                 : Point{text_width(text) + 3, kLabelHeight};
    std::array<const Place*, kWidths.size()> chosen{};
    for (std::size_t range = 0; range < kWidths.size(); ++range) {
        for (const Place& place : places) {
            const Extent wanted = extent(range, place, size);
            if (place.from_width <= kWidths[range] && is_free(range, wanted, place.on_mark)) {
                taken_[range].push_back(wanted);
                chosen[range] = &place;
                break;
            }
        }
    }
    for (std::size_t first = 0, end = 1; first < chosen.size(); ++end) {
        if (end == chosen.size() || chosen[end] != chosen[first]) {
            labels_ += chosen[first] ? label_markup(text, *chosen[first], kind, first, end) : "";
            first = end;
        }
    }
    return std::ranges::count(chosen, nullptr) == 0;
}

Html Frame::html(std::string_view marks) const {
    return {
        fmt::format(R"(<div class="margins" style="padding:{:.0f}px {:.0f}px {:.0f}px {:.0f}px">)"
                    R"(<div class="frame" style="{}"><svg>{}{}</svg></div></div>)"
                    "\n",
                    margins_.top, margins_.right, margins_.bottom, margins_.left,
                    aspect_ > 0 ? fmt::format("aspect-ratio:{:.4f}", 1 / aspect_)
                                : fmt::format("height:{:.0f}px", height_),
                    marks, labels_)};
}

std::string label_rules() {
    std::string css = fmt::format(".frame{{min-width:{}px}}\n", Frame::kWidths.front());
    for (std::size_t range = 1; range < Frame::kWidths.size(); ++range) {
        css += fmt::format(
            "@container (width < {0}px){{.from{1}{{display:none}}}}"
            "@container (width >= {0}px){{.below{1}{{display:none}}}}\n",
            Frame::kWidths[range], range);
    }
    return css;
}

std::string mark(std::string_view tag, std::string_view attributes, std::string_view hover) {
    return fmt::format("<{0} {1}><title>{2}</title></{0}>\n", tag, attributes, escaped(hover));
}

}  // namespace cubenoc::report
