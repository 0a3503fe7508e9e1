// The page's colours, its style sheet and its script. A colour is a CSS value that follows the
// reader's light or dark theme.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cubenoc::report {

/// Colours that tell series apart; after kSeriesColours they repeat.
inline constexpr std::size_t kSeriesColours = 8;
std::string_view series_colour(std::size_t series);
inline constexpr std::string_view kGuideColour = "var(--muted)";
/// For the one mark that a reader should look at.
inline constexpr std::string_view kMarkColour = "var(--bad)";

/// The ramp for loads has a step for each per cent. Only a share of exactly 0 is at step 0.
inline constexpr unsigned kTopRampStep = 100;
unsigned ramp_step(double share);
std::string ramp_colour(double share);

std::string style_sheet();
/// report/page.css and report/page.js, which the build embeds.
const std::map<std::string_view, std::string_view>& page_files();

}  // namespace cubenoc::report
