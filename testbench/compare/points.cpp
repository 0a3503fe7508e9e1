#include "testbench/compare/points.hpp"

#include <algorithm>
#include <map>

#include "hw/base/require.hpp"
#include "testbench/compare/figures.hpp"
#include "testbench/compare/settings.hpp"
#include "testbench/config/value.hpp"
#include "testbench/report/stored.hpp"
#include "testbench/sweep/ranking.hpp"

namespace cubenoc::compare {
namespace {

using report::list_at;

std::set<std::string> varied_keys(const Json& sweep) {
    std::set<std::string> keys;
    for (const Json& point : list_at(sweep, "points")) {
        for (const auto& setting : point.at("settings").items()) {
            keys.insert(setting.key());
        }
    }
    return keys;
}

/// `4KiB` is `4096`. A path stays as written, since the sweeps may have run in different folders.
Json plain_value(const std::string& name, const std::string& text) {
    const Key* const key = find_key(name);
    if (key == nullptr || key->type == KeyType::kPath) {
        return std::filesystem::path(text).lexically_normal().string();
    }
    try {
        return value_json(parse_value(*key, text));
    } catch (const InvalidInput&) {
        return text;
    }
}

std::set<Json> seeds_of(const Json& sweep) {
    std::set<Json> seeds;
    for (const Json& point : list_at(sweep, "points")) {
        seeds.insert(field(point, "seed"));
    }
    return seeds;
}

bool share_a_seed(const Json& a, const Json& b) {
    const std::set<Json> seeds = seeds_of(a);
    return std::ranges::any_of(seeds_of(b),
                               [&seeds](const Json& seed) { return seeds.contains(seed); });
}

/// For each point, a text that its counterpart in the other sweep has too. A key that only the
/// other sweep varies counts with its one value here. Sweeps with no seed in common pair theirs in
/// order.
std::vector<std::string> point_identities(const Json& sweep, const Json& other) {
    const std::set<std::string> own_keys = varied_keys(sweep);
    std::set<std::string> keys = varied_keys(other);
    keys.insert(own_keys.begin(), own_keys.end());
    const bool by_seed = share_a_seed(sweep, other);
    std::vector<std::string> identities;
    std::map<std::string, unsigned> seen;
    for (const Json& point : list_at(sweep, "points")) {
        std::string identity = by_seed ? field(point, "seed").dump() : "";
        for (const std::string& key : keys) {
            const Json& set = field(point.at("settings"), key);
            identity += json_text(!set.is_null()           ? plain_value(key, set)
                                  : own_keys.contains(key) ? Json()
                                                           : field(point, "config." + key));
        }
        identities.push_back(identity + std::to_string(seen[identity]++));
    }
    return identities;
}

/// How far each figure has moved, over all shared points.
class FigureRanges {
public:
    void add(const Figures& point) {
        for (const Figure& figure : point.all) {
            const auto [place, fresh] = places_.try_emplace(figure.name, ranges_.size());
            if (fresh) {
                ranges_.push_back({figure.name});
            }
            if (!figure.values.is_null()) {
                widen(ranges_[place->second], figure);
            }
        }
    }

    const std::vector<Figure>& all() const { return ranges_; }

private:
    /// A point without a change, such as one that now saturates, leaves the range null for good.
    static void widen(Figure& range, const Figure& figure) {
        const bool first = range.values.is_null();
        range.moved = range.moved || figure.moved;
        range.values["moved"] = (first ? 0 : range.values["moved"].get<int>()) + int{figure.moved};
        for (const std::string measure : {"change", "percent"}) {
            const Json& value = figure.values[measure];
            for (const bool most : {false, true}) {
                Json& end = range.values[(most ? "max_" : "min_") + measure];
                if (first || value.is_null() ||
                    (!end.is_null() && (most ? value > end : value < end))) {
                    end = value;
                }
            }
        }
    }

    std::map<std::string, std::size_t> places_;
    std::vector<Figure> ranges_;
};

Json point_heading(const Json& point) {
    return {{"label", settings_label(point.at("settings"))},
            {"settings", point.at("settings")},
            {"seed", field(point, "seed")}};
}

class SweepComparison {
public:
    void add_shared(const Json& a, const Json& b) {
        const Figures figures = compare_figures(a, b);
        const Json same = same_digest(a, b);
        const bool alike = std::ranges::none_of(figures.all, &Figure::moved);
        const bool moved = !alike || same == false || finished(a) != finished(b);
        ranges_.add(figures);
        settings_.add(a, b, alike);
        moved_ += moved ? 1 : 0;
        // A point that --skip-invalid passed over in both sweeps has no digest, and is no change.
        all_same_ = all_same_ && (same == true || (!finished(a) && !finished(b)));
        Json entry = point_heading(b);
        entry.update({{"a", outcome_fields(a)},
                      {"b", outcome_fields(b)},
                      {"same_digest", same},
                      {"changed", moved}});
        entry.update(figure_fields(figures.all));
        shared_.push_back(std::move(entry));
    }

    Json fields(const Json& a, const Json& b, const Json& lone_a, const Json& lone_b) {
        if (shared_.empty()) {
            settings_.add(a, b, false);
        }
        Json all{{"same_digest", finished(a) && finished(b) ? Json(all_same_ && !shared_.empty() &&
                                                                   lone_a.empty() && lone_b.empty())
                                                            : Json()}};
        all.update(settings_.fields());
        all.update(figure_fields(ranges_.all()));
        all["points"] = {{"field", field(b, "rank_by.field")},
                         {"several_seeds", seeds_of(a).size() > 1 || seeds_of(b).size() > 1},
                         {"shared", shared_.size()},
                         {"changed", moved_},
                         {"only_in_a", lone_a.size()},
                         {"only_in_b", lone_b.size()},
                         {"lone_a", lone_a},
                         {"lone_b", lone_b}};
        all["points"]["list"] = std::move(shared_);
        return all;
    }

private:
    FigureRanges ranges_;
    SettingChanges settings_;
    Json shared_ = Json::array();
    std::size_t moved_ = 0;
    bool all_same_ = true;
};

}  // namespace

Json compare_sweeps(const Json& a, const Json& b) {
    const std::span<const Json> points_a = list_at(a, "points");
    const std::span<const Json> points_b = list_at(b, "points");
    std::map<std::string, std::size_t> unpaired;
    for (const std::string& identity : point_identities(b, a)) {
        unpaired.emplace(identity, unpaired.size());
    }
    SweepComparison comparison;
    Json lone_a = Json::array();
    const std::vector<std::string> identities = point_identities(a, b);
    for (std::size_t place = 0; place < points_a.size(); ++place) {
        if (const auto other = unpaired.extract(identities[place])) {
            comparison.add_shared(points_a[place], points_b[other.mapped()]);
        } else {
            lone_a.push_back(point_heading(points_a[place]));
        }
    }
    std::set<std::size_t> left_over;
    for (const auto& entry : unpaired) {
        left_over.insert(entry.second);
    }
    Json lone_b = Json::array();
    for (const std::size_t place : left_over) {
        lone_b.push_back(point_heading(points_b[place]));
    }
    return comparison.fields(a, b, lone_a, lone_b);
}

}  // namespace cubenoc::compare
