#include "testbench/sweep/ranking.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "hw/base/require.hpp"
#include "io/typed.hpp"

namespace cubenoc {
namespace {

/// The 97.5% quantile of Student's distribution.
double student_quantile(std::size_t freedom) {
    constexpr std::array kFew{12.7062, 4.3027, 3.1824, 2.7764, 2.5706,
                              2.4469,  2.3646, 2.3060, 2.2622};
    if (freedom <= kFew.size()) {
        return kFew.at(freedom - 1);
    }
    // The Cornish-Fisher series about the normal quantile.
    const auto n = static_cast<double>(freedom);
    return 1.959964 + (2.372272 + (2.822499 + 2.555850 / n) / n) / n;
}

Json field_statistics(const Json& points, const Json& members, const std::string& field) {
    std::vector<double> samples;
    for (const Json& member : members) {
        const Json& point = points[member.get<std::size_t>()];
        const Json* const value = find_field(point, field);
        const bool measured =
            exit_status(status_of(point)) == 0 || status_of(point) == Status::kUnmet;
        if (!measured || value == nullptr || !value->is_number()) {
            return nullptr;
        }
        samples.push_back(value->get<double>());
    }
    return sample_statistics(samples);
}

Json new_group(const Json& point) {
    return {{"label", settings_label(point["settings"])},
            {"settings", point["settings"]},
            {"points", Json::array()},
            {"status", point["status"]},
            {"rank", nullptr},
            {"pareto", nullptr}};
}

/// Lower is better.
std::optional<double> group_cost(const Json& group, const Objective& objective) {
    const Json& statistics = group["statistics"][objective.field];
    if (statistics.is_null()) {
        return std::nullopt;
    }
    return statistics["mean"].get<double>() * (objective.maximise ? -1 : 1);
}

struct RankedGroup {
    double first;
    std::optional<double> second;
    std::size_t group;
};

bool more_is_better(std::string_view field) {
    constexpr std::string_view kWorkloads = "workloads.";
    // A workload's name says nothing about its fields.
    if (field.starts_with(kWorkloads)) {
        field.remove_prefix(field.find('.', kWorkloads.size()) + 1);
    }
    return field.starts_with("throughput.") || field == "saturation_load" ||
           field == "bound_share" || field == "bytes_per_cycle" || field == "memory_utilisation" ||
           field.find("bandwidth") != std::string::npos;
}

}  // namespace

Objective parse_objective(std::string_view text) {
    const std::vector<std::string> parts = typed::split(text, ':');
    const std::string& field = parts.front();
    if (field.empty() || parts.size() > 2 ||
        (parts.size() == 2 && parts[1] != "min" && parts[1] != "max")) {
        refuse("'{}' is not an objective; write FIELD, FIELD:min or FIELD:max", typed::shown(text));
    }
    return {field, parts.size() == 2 ? parts[1] == "max" : more_is_better(field)};
}

Json sample_statistics(const std::vector<double>& samples) {
    const auto count = static_cast<double>(samples.size());
    // Rounding must not give equal samples a spread.
    const auto [least, most] = std::ranges::minmax(samples);
    const double mean =
        least == most ? least : std::accumulate(samples.begin(), samples.end(), 0.0) / count;
    Json statistics{
        {"mean", mean}, {"stddev", nullptr}, {"ci95", nullptr}, {"min", least}, {"max", most}};
    if (samples.size() > 1) {
        double squares = 0;
        for (const double sample : samples) {
            squares += (sample - mean) * (sample - mean);
        }
        const double deviation = std::sqrt(squares / (count - 1));
        statistics["stddev"] = deviation;
        statistics["ci95"] = student_quantile(samples.size() - 1) * deviation / std::sqrt(count);
    }
    return statistics;
}

std::string settings_label(const Json& settings) {
    std::vector<std::string> words;
    for (const auto& setting : settings.items()) {
        words.push_back(setting.key() + "=" + setting.value().get<std::string>());
    }
    return fmt::format("{}", fmt::join(words, " "));
}

Json make_groups(const Json& points, const std::vector<std::string>& fields) {
    Json groups = Json::array();
    for (std::size_t at = 0; at < points.size(); ++at) {
        if (at == 0 || points[at]["group"] != points[at - 1]["group"]) {
            groups.push_back(new_group(points[at]));
        }
        Json& group = groups.back();
        group["points"].push_back(at);
        if (status_of(points[at]) > status_of(group)) {
            group["status"] = points[at]["status"];
        }
    }
    for (Json& group : groups) {
        for (const std::string& field : fields) {
            Json statistics = field_statistics(points, group["points"], field);
            group["statistics"][field] = std::move(statistics);
        }
    }
    return groups;
}

bool ParetoFront::admits(double first, double second) {
    const bool unbeaten = !last_ || second < last_->second || *last_ == std::pair(first, second);
    if (unbeaten) {
        last_ = {first, second};
    }
    return unbeaten;
}

void rank_groups(Json& groups, const Objective& first, const std::optional<Objective>& second) {
    std::vector<RankedGroup> order;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        if (const std::optional<double> cost = group_cost(groups[group], first)) {
            order.push_back(
                {*cost, second ? group_cost(groups[group], *second) : std::nullopt, group});
        }
    }
    std::ranges::sort(order, {}, [](const RankedGroup& ranked) {
        return std::tuple(ranked.first, ranked.second, ranked.group);
    });
    ParetoFront front;
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        const RankedGroup& next = order[rank];
        groups[next.group]["rank"] = rank + 1;
        if (next.second) {
            groups[next.group]["pareto"] = front.admits(next.first, *next.second);
        }
    }
}

}  // namespace cubenoc
