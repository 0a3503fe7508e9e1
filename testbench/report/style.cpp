#include "testbench/report/style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "testbench/report/labels.hpp"

namespace cubenoc::report {
namespace {

/// Red, green and blue at each of kRampStops.
using Ramp = std::array<std::array<double, 3>, 7>;

/// The stops crowd at the low end, where most runs have most of their links.
constexpr std::array<unsigned, 7> kRampStops{0, 1, 12, 30, 55, 80, kTopRampStep};
/// Each ramp moves away from its theme's background all along, so that it can be read without
/// telling hues apart.
constexpr Ramp kLightRamp{{{221, 224, 229},
                           {186, 228, 234},
                           {104, 190, 226},
                           {112, 136, 226},
                           {168, 76, 190},
                           {196, 28, 84},
                           {122, 8, 28}}};
constexpr Ramp kDarkRamp{{{48, 54, 64},
                          {32, 76, 100},
                          {44, 118, 184},
                          {132, 116, 226},
                          {226, 104, 186},
                          {255, 150, 104},
                          {255, 234, 140}}};

/// Declares --u0 to --u100.
std::string ramp_variables(const Ramp& ramp) {
    std::string css;
    std::size_t below = 0;
    for (unsigned step = 0; step <= kTopRampStep; ++step) {
        below += step > kRampStops[below + 1] ? 1 : 0;
        const double along = static_cast<double>(step - kRampStops[below]) /
                             (kRampStops[below + 1] - kRampStops[below]);
        css += fmt::format("--u{}:#", step);
        for (std::size_t part = 0; part < 3; ++part) {
            css += fmt::format(
                "{:02x}", std::lround(std::lerp(ramp[below][part], ramp[below + 1][part], along)));
        }
        css += ';';
    }
    return css;
}

}  // namespace

std::string_view series_colour(std::size_t series) {
    constexpr std::array<std::string_view, kSeriesColours> kColours{
        "var(--s0)", "var(--s1)", "var(--s2)", "var(--s3)",
        "var(--s4)", "var(--s5)", "var(--s6)", "var(--s7)"};
    return kColours[series % kSeriesColours];
}

unsigned ramp_step(double share) {
    return share > 0 ? std::max(1L, std::lround(std::min(share, 1.0) * kTopRampStep)) : 0;
}

std::string ramp_colour(double share) { return fmt::format("var(--u{})", ramp_step(share)); }

std::string style_sheet() {
    std::string gradient;
    for (const unsigned stop : kRampStops) {
        gradient += fmt::format(",var(--u{0}) {0}%", stop);
    }
    return fmt::format(
        "{}:root{{{}--ramp:linear-gradient(to right{})}}\n"
        "@media (prefers-color-scheme:dark){{:root{{{}}}}}\n{}",
        page_files().at("report/page.css"), ramp_variables(kLightRamp), gradient,
        ramp_variables(kDarkRamp), label_rules());
}

}  // namespace cubenoc::report
