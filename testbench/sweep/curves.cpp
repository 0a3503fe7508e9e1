#include "testbench/sweep/curves.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "testbench/config/key.hpp"
#include "testbench/predict/prediction.hpp"
#include "testbench/report/ranked_groups.hpp"
#include "testbench/report/standings.hpp"
#include "testbench/report/style.hpp"
#include "testbench/sweep/ranking.hpp"

namespace cubenoc {
namespace {

struct LoadSeries {
    std::string label;
    /// One that was measured.
    std::size_t point = 0;
    Json simulated = Json::array();
};

/// Where a point has the figures of the workload whose load is `key`: "workloads.NAME." or, for
/// plain synthetic traffic, at its top.
std::string figures_prefix(const Json& point, const std::string& key) {
    const std::string_view table = table_of(key);
    const std::string own =
        "workloads." + std::string(table.empty() ? "traffic" : table.substr(table.find('.') + 1));
    return find_field(point, own) == nullptr ? "" : own + ".";
}

std::string latency_field(const Json& point, const std::string& prefix) {
    return prefix + (find_field(point, prefix + "round_trip") == nullptr ? "latency.packet.mean"
                                                                         : "round_trip.mean");
}

/// Null for a point that has not run, or has no such load. BookSim's rate may count packets.
Json group_load(const Json& sweep, std::size_t number, const std::string& key) {
    const Json& group = sweep["groups"][number];
    const Json& point = report::first_point(sweep, group);
    const Json* const load =
        find_field(point, "config." + (key == "injection_rate" ? "traffic.load" : key));
    if (load == nullptr) {
        return nullptr;
    }
    const std::string prefix = figures_prefix(point, key);
    const Json latency = group["statistics"].value(latency_field(point, prefix), Json());
    const bool saturated = report::text_at(point, prefix + "saturated") == "true";
    return {{"load", *load},
            {"latency", latency.is_null() ? Json() : latency["mean"]},
            {"ci95", latency.is_null() ? Json() : latency["ci95"]},
            {"status", saturated && group["status"] == "ok" ? Json("saturated") : group["status"]},
            {"group", number}};
}

/// `key` is the load that varies, or empty.
std::vector<LoadSeries> load_series(const Json& sweep, const std::string& key) {
    std::vector<LoadSeries> all;
    std::map<std::string, std::size_t> places;
    for (std::size_t number = 0; number < sweep["groups"].size(); ++number) {
        const Json& group = sweep["groups"][number];
        const std::size_t first = group["points"][0];
        if (const Json& point = sweep["points"][first]; point.contains("curve")) {
            all.push_back({group["label"], first, point["curve"]});
        } else if (Json entry = key.empty() ? Json() : group_load(sweep, number, key);
                   !entry.is_null()) {
            Json others = group["settings"];
            others.erase(key);
            const auto [place, fresh] = places.try_emplace(settings_label(others), all.size());
            if (fresh) {
                all.push_back({place->first, first});
            }
            all[place->second].simulated.push_back(std::move(entry));
        }
    }
    std::erase_if(all, [](const LoadSeries& series) { return series.simulated.size() < 2; });
    return all;
}

void add_prediction(Json& curve, const Config& config) {
    try {
        const Prediction prediction(config);
        curve["predicted"] = prediction.curve();
        curve["model"] = prediction.model();
    } catch (const InvalidInput&) {
        // No model covers this network, so the curve has its measurements alone.
    }
}

}  // namespace

Json load_curves(const Json& sweep, const SweepGrid& grid) {
    Json curves = Json::array();
    const auto keys = sweep["amount_keys"].get<std::vector<std::string>>();
    const auto load = std::ranges::find_if(keys, report::is_load_key);
    const std::string key = load == keys.end() ? "" : *load;
    for (LoadSeries& series : load_series(sweep, key)) {
        std::stable_sort(series.simulated.begin(), series.simulated.end(),
                         [](const Json& a, const Json& b) { return a["load"] < b["load"]; });
        const Json& point = sweep["points"][series.point];
        const std::string prefix = figures_prefix(point, key);
        const Json* const bound = find_field(point, prefix + "throughput.bound");
        Json curve{{"label", series.label},
                   {"bound", bound == nullptr ? Json() : *bound},
                   {"field", latency_field(point, prefix)},
                   {"simulated", std::move(series.simulated)},
                   {"model", nullptr},
                   {"predicted", nullptr}};
        // Only those that the report draws are worth the time.
        if (prefix.empty() && curves.size() < report::kSeriesColours) {
            Config config = grid.config(series.point);
            config.set("predict.model",
                       point["config"]["router"]["routing"] == "duato" ? "duato" : "channel");
            add_prediction(curve, config);
        }
        curves.push_back(std::move(curve));
    }
    return curves;
}

}  // namespace cubenoc
