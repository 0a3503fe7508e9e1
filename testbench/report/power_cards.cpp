// Where a run's energy goes: by part, by workload and over the chip.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "hw/base/bits.hpp"
#include "io/words.hpp"
#include "testbench/report/drawing.hpp"
#include "testbench/report/pages.hpp"
#include "testbench/report/panel.hpp"

namespace cubenoc::report {
namespace {

Json object_at(const Json& result, std::string_view path) {
    const Json* const field = find_field(result, path);
    return field != nullptr && field->is_object() ? *field : Json::object();
}

/// Dimension 0 of a cube runs to the right, and its further dimensions follow each other downwards.
Html power_map(const StoredNetwork& network, const std::vector<double>& power_mw) {
    constexpr std::size_t kCellsAcross = 64;
    constexpr double kWidth = 480;
    const std::size_t columns =
        network.radix.empty() ? static_cast<std::size_t>(std::ceil(std::sqrt(power_mw.size())))
                              : network.radix.front();
    const std::size_t rows = ceil_div(power_mw.size(), columns);
    const std::size_t across = ceil_div(columns, kCellsAcross);
    const std::size_t down = ceil_div(rows, kCellsAcross);
    // By row and column of the map: the router with the most power there.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> cells;
    for (std::size_t router = 0; router < power_mw.size(); ++router) {
        if (!network.routers[router].disabled) {
            std::size_t& shown =
                cells.try_emplace({router / columns / down, router % columns / across}, router)
                    .first->second;
            shown = power_mw[router] > power_mw[shown] ? router : shown;
        }
    }
    if (cells.empty()) {
        return {};
    }
    const auto power_of = [&](const auto& cell) { return power_mw[cell.second]; };
    const double least = power_of(*std::ranges::min_element(cells, {}, power_of));
    const double most = power_of(*std::ranges::max_element(cells, {}, power_of));
    const auto wide = static_cast<double>(ceil_div(columns, across));
    const auto high = static_cast<double>(ceil_div(rows, down));
    const double pitch = std::min(kWidth / std::max(wide, high), 80.0);
    Panel panel{.size = {wide * pitch, high * pitch}};
    for (const auto& [place, router] : cells) {
        const Point centre = pitch * Point{static_cast<double>(place.second) + 0.5,
                                           static_cast<double>(place.first) + 0.5};
        const double share = most > least ? (power_mw[router] - least) / (most - least) : 0;
        panel.backdrop += mark(
            "path",
            fmt::format(R"(class="mark" d="{}" style="fill:{}")", cell_path(centre, pitch),
                        ramp_colour(std::max(share, 0.01))),
            fmt::format("{}: {}", network.routers[router].name, power_words(power_mw[router])));
    }
    add_grid_axes(panel, pitch, across, down);
    return panel_html(panel, network, {}) + ramp_legend(power_words(least), power_words(most));
}

Html part_table(const Json& result) {
    std::vector<Row> rows;
    const Json parts = object_at(result, "energy.parts");
    for (const auto& entry : parts.items()) {
        const std::string& name = entry.key();
        const Json& part = entry.value();
        const auto energy = [&](const char* field) {
            return energy_words(number_at(part, field).value_or(0));
        };
        const double area_um2 = number_at(result, "area.parts." + name).value_or(0);
        if (area_um2 > 0 || number_at(part, "total_pj") > 0) {
            rows.push_back({name, energy("dynamic_pj"), energy("clock_pj"), energy("static_pj"),
                            figure(area_um2 / 1e6)});
        }
    }
    return table({"Part", "Events", "Clock", "Leakage", "Area, mm\u00b2"}, rows);
}

Html workload_bars(const Json& result) {
    std::vector<Bar> bars;
    const Json workloads = object_at(result, "workloads");
    for (const auto& [name, workload] : workloads.items()) {
        const double energy = number_at(workload, "energy.dynamic_pj").value_or(0);
        bars.push_back({name, energy, energy_words(energy)});
    }
    return bars.size() > 1 ? bar_list(bars) : Html{};
}

}  // namespace

Html power_tiles(const Json& result) {
    const std::optional<double> energy = number_at(result, "energy.total_pj");
    if (!energy) {
        return {};
    }
    return tile("Energy", energy_words(*energy),
                fmt::format("{} in {}", power_words(number_at(result, "power.mw").value_or(0)),
                            text_at(result, "energy.technology"))) +
           tile("Area", figure(number_at(result, "area.network_um2").value_or(0) / 1e6),
                "mm\u00b2");
}

Html power_cards(const std::filesystem::path& folder, const Json& result,
                 const StoredNetwork& network) {
    if (!number_at(result, "energy.total_pj")) {
        return {};
    }
    const std::vector<double> power_mw = read_power(folder, network.routers.size());
    return card("Power map",
                "Each cell is a router with its interfaces and the links that leave it, or the one "
                "with most power among several. They stand in the order of their numbers, and the "
                "axes count the columns and rows.",
                power_mw.empty() ? Html{} : power_map(network, power_mw)) +
           card("Energy and area by part", "", part_table(result)) +
           card("Event energy by workload", "The clock and the leakage belong to no workload.",
                workload_bars(result));
}

}  // namespace cubenoc::report
