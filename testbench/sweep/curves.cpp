#include "testbench/sweep/curves.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "testbench/predict/prediction.hpp"
#include "testbench/report/chart.hpp"
#include "testbench/sweep/ranking.hpp"

namespace cubenoc {
namespace {

struct LoadSeries {
    std::string label;
    /// One that was measured.
    std::size_t point = 0;
    Json simulated = Json::array();
};

Json group_load(const Json& group, const Json& point) {
    const Json latency = group["statistics"].value("latency.packet.mean", Json());
    return {{"load", point["config"]["traffic"]["load"]},
            {"latency", latency.is_null() ? Json() : latency["mean"]},
            {"ci95", latency.is_null() ? Json() : latency["ci95"]},
            {"status", group["status"]}};
}

std::vector<LoadSeries> load_series(const Json& sweep) {
    std::vector<LoadSeries> all;
    std::map<std::string, std::size_t> places;
    for (const Json& group : sweep["groups"]) {
        const std::size_t first = group["points"][0];
        const Json& point = sweep["points"][first];
        if (point.contains("curve")) {
            all.push_back({group["label"], first, point["curve"]});
        } else if (find_field(point, "throughput.bound") != nullptr &&
                   find_field(point, "config.traffic.pattern") != nullptr) {
            Json others = group["settings"];
            others.erase("traffic.load");
            others.erase("injection_rate");
            const auto [place, fresh] = places.try_emplace(settings_label(others), all.size());
            if (fresh) {
                all.push_back({place->first, first});
            }
            all[place->second].simulated.push_back(group_load(group, point));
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
    for (LoadSeries& series : load_series(sweep)) {
        std::stable_sort(series.simulated.begin(), series.simulated.end(),
                         [](const Json& a, const Json& b) { return a["load"] < b["load"]; });
        const Json& point = sweep["points"][series.point];
        Json curve{{"label", series.label},
                   {"bound", point["throughput"]["bound"]},
                   {"simulated", std::move(series.simulated)},
                   {"model", nullptr},
                   {"predicted", nullptr}};
        // Only those that the report draws are worth the time.
        if (curves.size() < report::kSeriesColours) {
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
