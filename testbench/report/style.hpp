// The page's style sheet.
#pragma once

#include <string_view>

namespace cubenoc::report {

inline constexpr std::string_view kStyle = R"(
body { max-width: 1160px; margin: 0 auto; padding: 20px; background: #f4f5f7; color: #1c2430;
       font: 14px/1.45 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 21px; margin: 0 }
h2 { font-size: 15px; margin: 0 0 2px }
.note { color: #5b6675; font-size: 13px; margin: 0 0 10px }
.status { font-size: 13px; padding: 2px 10px; border-radius: 12px; vertical-align: 3px }
.good { background: #d7f0df; color: #14602f }
.warn { background: #fdecc8; color: #7a4d00 }
.bad, pre { background: #fbdcda; color: #8f1d14 }
pre { padding: 12px 16px; border-radius: 8px; white-space: pre-wrap; max-height: 18em; overflow: auto }
section, details, .tiles > div { background: #fff; border: 1px solid #dfe3e8; border-radius: 8px;
                                 padding: 12px 16px; margin-bottom: 12px; min-width: 0 }
.tiles, .columns { display: grid; column-gap: 12px }
.tiles { grid-template-columns: repeat(auto-fit, minmax(170px, 1fr)) }
.tiles span { display: block; color: #5b6675; font-size: 13px }
.tiles b { font-size: 23px; font-weight: 600 }
.columns { grid-template-columns: repeat(auto-fit, minmax(min(460px, 100%), 1fr)) }
summary { font-weight: 600; cursor: pointer }
.wide { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-size: 13px; overflow-wrap: normal }
th, td { text-align: left; padding: 4px 10px 4px 0; border-bottom: 1px solid #eceff2 }
th { color: #5b6675; font-weight: 600; vertical-align: bottom }
tr:hover td { background: #f4f7fb }
.figure { text-align: right; font-variant-numeric: tabular-nums; padding-right: 16px }
td.figure { white-space: nowrap }
.bars { display: grid; grid-template-columns: fit-content(50%) 1fr auto; gap: 7px 12px;
        align-items: center; font-size: 13px }
.bars i { display: block; height: 16px; border-radius: 2px; background: #2f6fc0 }
.bars b { text-align: right; font-variant-numeric: tabular-nums }
.bars div:hover i { background: #1c2430 }
.legend { font-size: 13px; color: #5b6675; margin-top: 6px; text-align: center }
.legend span { display: inline-block; margin: 0 8px }
.legend i { display: inline-block; width: 10px; height: 10px; border-radius: 2px; margin-right: 5px }
.legend .ramp { width: 200px; margin: 0 6px }
.slices { display: flex; flex-wrap: wrap; gap: 12px 36px; justify-content: center }
figure { margin: 0; max-width: 100% }
figcaption { text-align: center; font-size: 12px; color: #5b6675 }
svg { display: block; max-width: 100%; height: auto; margin: 0 auto }
svg text { font-size: 12px; fill: #5b6675; pointer-events: none }
svg .grid { stroke: #eceff2 }
svg .router { fill: #fff; stroke: #5b6675 }
svg .disabled { fill: none; stroke: #9aa3ae; stroke-dasharray: 3 3 }
svg .die { stroke: #1d2733; stroke-width: 1.2 }
svg .switch { fill: #dfe3e8; stroke: #5b6675 }
svg .mark:hover { stroke: #1c2430; stroke-width: 2 }
)";

}  // namespace cubenoc::report
