#include "testbench/compare/figures.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "testbench/compare/side.hpp"

namespace cubenoc::compare {
namespace {

/// The shell's extended patterns, the most important first.
constexpr std::array kMainFigures{
    "@(failures|tuned_cycles|saturation_load|steps|deadlock_free)",
    "@(cycles|zero_load_latency|speedup|coverage.reached|training.gst_cycles)",
    "latency.packet.@(mean|p99)",
    "throughput.accepted",
    "?(collective.)@(algorithm|bound_cycles|bound_ratio)",
    "workloads.+([!.]).@(done|saturated|latency.packet.p99|round_trip.mean|throughput.accepted)",
    "critical_path.cycles.*",
    "critical_path.@(cause|place)",
    "congestion.0.@(root|cause)",
    "links.busiest.@(name|utilisation)",
    "stalls.*",
    "@(energy.total_pj|power.mw)",
    "area.@(network_um2|um2|?(network_)gate_equivalents)",
    "timing.*"};

std::size_t importance_rank(const std::string& name) {
    return std::ranges::find_if(kMainFigures,
                                [&name](const char* pattern) {
                                    return fnmatch(pattern, name.c_str(), FNM_EXTMATCH) == 0;
                                }) -
           kMainFigures.begin();
}

/// The envelope and the settings are compared apart, and sentences only repeat the figures.
bool is_figure(const std::string& parent, const std::string& member) {
    static const std::set<std::string> kApart{
        "format", "kind",     "version", "status", "error",    "expectations", "config",
        "inputs", "warnings", "digest",  "group",  "settings", "seed",         "unused_keys"};
    return parent.empty() ? !kApart.contains(member) && member != "notes"
                          : parent == "workloads." || (member != "notes" && member != "sentence");
}

/// Neither the rounding of a sum in another order nor a member that a release added is a change.
bool same_value(const Json& a, const Json& b) {
    if (a.is_number() && b.is_number() && (a.is_number_float() || b.is_number_float())) {
        constexpr double kRounding = 1e-12;
        return std::abs(b.get<double>() - a.get<double>()) <= kRounding * std::abs(a.get<double>());
    }
    if (a.is_array() && b.is_array()) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(), same_value);
    }
    if (a.is_object() && b.is_object()) {
        const auto members = a.items();
        return std::all_of(members.begin(), members.end(), [&b](const auto& member) {
            return !b.contains(member.key()) || same_value(member.value(), b[member.key()]);
        });
    }
    return a == b;
}

class FigureWalk {
public:
    explicit FigureWalk(bool comparable) : comparable_(comparable) {}

    /// `shared` is false below a field that one result lacks.
    void members(const std::string& prefix, const Json& a, const Json& b, bool shared) {
        for (const auto& member : a.items()) {
            visit(prefix, member.key(), a, b, shared);
        }
        for (const auto& member : b.items()) {
            if (!a.contains(member.key())) {
                visit(prefix, member.key(), a, b, shared);
            }
        }
    }

    Figures take() { return std::move(figures_); }

private:
    void visit(const std::string& prefix, const std::string& member, const Json& parent_a,
               const Json& parent_b, bool shared) {
        if (!is_figure(prefix, member)) {
            return;
        }
        // A dot within a name, as in a path of the RTL, would read as a level.
        std::string name = prefix + member;
        std::replace(name.begin() + std::ssize(prefix), name.end(), '.', '_');
        const Json* const in_a = parent_a.contains(member) ? &parent_a[member] : nullptr;
        const Json* const in_b = parent_b.contains(member) ? &parent_b[member] : nullptr;
        static const Json kNone;
        const Json& a = in_a == nullptr ? kNone : *in_a;
        const Json& b = in_b == nullptr ? kNone : *in_b;
        if (a.is_null() && b.is_null()) {
            figures_.all.push_back({name});
            return;
        }
        // A workload that has come or gone is a change; any other such field is a release's.
        if (parent_a.is_object() && parent_b.is_object() && prefix != "workloads." &&
            (in_a == nullptr) != (in_b == nullptr)) {
            if (!a.empty() || !b.empty()) {
                (a.is_null() ? figures_.only_in_b : figures_.only_in_a).push_back(name);
            }
            shared = false;
        }
        if (name == "congestion") {
            // Of this list, the worst tree is worth comparing field by field.
            members(name + ".", {{"0", field(a, "0")}}, {{"0", field(b, "0")}}, shared);
        } else if ((a.is_object() || a.is_null()) && (b.is_object() || b.is_null())) {
            members(name + ".", a, b, shared);
        } else {
            Json values = compare_values(a, b, comparable_);
            const bool moved = shared && values["same"] == false;
            figures_.all.push_back({name, std::move(values), moved});
        }
    }

    bool comparable_;
    Figures figures_;
};

}  // namespace

Figures compare_figures(const Json& a, const Json& b) {
    FigureWalk walk(finished(a) && finished(b));
    walk.members("", a, b, true);
    return walk.take();
}

Json compare_values(const Json& a, const Json& b, bool comparable) {
    const bool same = same_value(a, b);
    Json values{{"a", a}, {"b", b}, {"same", same}, {"change", nullptr}, {"percent", nullptr}};
    if (!comparable || !a.is_number() || !b.is_number()) {
        return values;
    }
    const double change = same ? 0 : b.get<double>() - a.get<double>();
    constexpr double kExact = 1e15;
    const bool whole = a.is_number_integer() && b.is_number_integer() && std::abs(change) < kExact;
    values["change"] = whole ? Json(static_cast<std::int64_t>(change)) : Json(change);
    if (const double percent = same ? 0 : 100 * change / std::abs(a.get<double>());
        std::isfinite(percent)) {
        values["percent"] = percent;
    }
    return values;
}

Json figure_fields(const std::vector<Figure>& figures) {
    Json nested = Json::object();
    std::vector<std::pair<std::size_t, std::string>> moved;
    for (const Figure& figure : figures) {
        Json* place = &nested;
        for (std::size_t start = 0; start <= figure.name.size();) {
            const std::size_t end = std::min(figure.name.find('.', start), figure.name.size());
            place = &(*place)[figure.name.substr(start, end - start)];
            start = end + 1;
        }
        if (!figure.values.is_null()) {
            *place = figure.values;
        }
        if (figure.moved) {
            moved.emplace_back(importance_rank(figure.name), figure.name);
        }
    }
    std::ranges::stable_sort(moved, {}, [](const auto& ranked) { return ranked.first; });
    Json names = Json::array();
    for (const auto& ranked : moved) {
        names.push_back(ranked.second);
    }
    return {{"moved", {{"count", names.size()}, {"names", names}}}, {"figures", std::move(nested)}};
}

bool is_main_figure(const std::string& name) { return importance_rank(name) < kMainFigures.size(); }

}  // namespace cubenoc::compare
