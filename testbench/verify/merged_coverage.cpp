#include "testbench/verify/merged_coverage.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "testbench/cli/summary.hpp"

namespace cubenoc {
namespace {

struct CoverageKind {
    const char* field;
    /// For people, with credits and with valid/ready.
    const char* words;
    const char* ready_words = words;
};

constexpr std::array<CoverageKind, 6> kCoverageKinds{
    {{"turns", "turns"},
     {"vcs", "output VCs used"},
     {"full_buffers", "input VCs full"},
     {"no_credits", "output VCs without a credit", "output VCs held back"},
     {"contention", "outputs with contention"},
     {"properties", "cover properties"}}};

Json counts(std::size_t points, std::size_t missed) {
    return {{"points", points}, {"reached", points - missed}, {"missed", missed}};
}

}  // namespace

void MergedCoverage::add_possible(const CoveragePoints& points) {
    for (const auto& [kind, names] : points) {
        possible_[kind].insert(names.begin(), names.end());
    }
}

void MergedCoverage::add_run(const Json& result) {
    if (!has_field(result, "cosim.reached")) {
        return;
    }
    for (auto& [kind, names] : result["cosim"]["reached"].get<CoveragePoints>()) {
        reached_[kind].merge(names);
    }
    const Json properties = result["cosim"].value("cover_properties", Json::object());
    for (const auto& property : properties.items()) {
        possible_["properties"].insert(property.key());
        if (property.value() != 0) {
            reached_["properties"].insert(property.key());
        }
    }
}

Json MergedCoverage::fields() const {
    const auto of_kind = [](const CoveragePoints& points, const char* kind) {
        return points.contains(kind) ? points.at(kind) : std::set<std::string>();
    };
    Json kinds;
    std::size_t points = 0;
    std::size_t missed = 0;
    for (const CoverageKind& kind : kCoverageKinds) {
        const std::set<std::string> possible = of_kind(possible_, kind.field);
        std::vector<std::string> never;
        std::ranges::set_difference(possible, of_kind(reached_, kind.field),
                                    std::back_inserter(never));
        kinds[kind.field] = counts(possible.size(), never.size());
        kinds[kind.field]["never"] = never;
        points += possible.size();
        missed += never.size();
    }
    Json all = counts(points, missed);
    all.update(kinds);
    return all;
}

std::string coverage_lines(const Json& coverage, bool valid_ready) {
    constexpr std::size_t kShownPoints = 3;
    std::string text =
        summary_line("Coverage", fmt::format("{} of {} points", display_field(coverage, "reached"),
                                             display_field(coverage, "points")));
    for (const CoverageKind& kind : kCoverageKinds) {
        const Json& own = coverage[kind.field];
        if (own["points"] != 0) {
            text += summary_line(
                "", fmt::format("{:>5} of {:<5} {}", own["reached"].dump(), own["points"].dump(),
                                valid_ready ? kind.ready_words : kind.words));
        }
        const Json& never = own["never"];
        for (std::size_t point = 0; point < std::min(never.size(), kShownPoints); ++point) {
            text += summary_line(
                "", fmt::format("{:15}never: {}", "", never[point].get<std::string>()));
        }
        if (never.size() > kShownPoints) {
            text += summary_line("", fmt::format("{:15}and {} more, which --json lists", "",
                                                 never.size() - kShownPoints));
        }
    }
    return text;
}

}  // namespace cubenoc
