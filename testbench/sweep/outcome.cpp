#include "testbench/sweep/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "io/typed.hpp"
#include "testbench/cli/failure.hpp"
#include "testbench/cli/summary.hpp"
#include "testbench/report/report.hpp"
#include "testbench/report/standings.hpp"
#include "testbench/report/stored.hpp"
#include "testbench/sweep/arguments.hpp"
#include "testbench/sweep/curves.hpp"
#include "testbench/sweep/tables.hpp"

namespace cubenoc {
namespace {

bool any_point_has(const Json& points, const std::string& field) {
    return std::ranges::any_of(points, [&field](const Json& point) {
        const Json* const value = find_field(point, field);
        return value != nullptr && !value->is_null();
    });
}

/// Removes from `common` what `other` lacks or has otherwise.
void keep_common(Json& common, const Json& other) {
    for (auto field = common.begin(); field != common.end();) {
        const auto twin = other.find(field.key());
        if (twin != other.end() && field->is_object()) {
            keep_common(*field, *twin);
        }
        const bool shared = twin != other.end() && (field->is_object() || *field == *twin);
        field = shared ? std::next(field) : common.erase(field);
    }
}

/// The keys that have the same value at every point that ran; null if none did.
Json common_config(const Json& points) {
    Json common;
    for (const Json& point : points) {
        if (const auto config = point.find("config"); config != point.end()) {
            if (common.is_null()) {
                common = *config;
            }
            keep_common(common, *config);
        }
    }
    return common;
}

/// Whether some point has only open-ended workloads, and so no time of completion.
bool any_point_is_open(const Json& points) {
    return any_point_has(points, "config.run.measure_cycles");
}

void warn_of_energy(const Json& points, const std::string& ranked) {
    if ((ranked.starts_with("energy.") || ranked.starts_with("power.")) &&
        !any_point_has(points, "config.tech.file")) {
        print_warning(ranked + " needs a technology file, such as tech.file=osu018");
    }
    for (const Json& point : points) {
        if (const Json* const beyond = find_field(point, "area.extrapolations");
            beyond != nullptr && !beyond->empty()) {
            print_warning("energy and area are an extrapolation at some points; at the first, " +
                          beyond->front().get<std::string>());
            return;
        }
    }
}

/// For each named workload, the one figure that says most of it or, with `all`, some more.
std::vector<std::string> workload_fields(const Json& points, bool all) {
    std::set<std::string> fields;
    for (const Json& point : points) {
        const Json workloads = point.value("workloads", Json());
        for (const auto& item : workloads.items()) {
            const std::string at = "workloads." + item.key() + ".";
            const Json& own = item.value();
            fields.insert(at + (!own.at("collective").is_null() ? "done"
                                : own.contains("round_trip")    ? "round_trip.p99"
                                                                : "latency.packet.p99"));
            if (all) {
                fields.insert({at + "start", at + "latency.packet.mean", at + "throughput.accepted",
                               at + "round_trip.mean", at + "bytes_per_cycle"});
            }
        }
    }
    return {fields.begin(), fields.end()};
}

/// The load that open-ended traffic sustained, over its throughput bound.
Json bound_share(const Json& result) {
    const double bound = report::number_at(result, "throughput.bound").value_or(0);
    const std::optional<double> load = report::number_at(
        result, result.contains("saturation_load") ? "saturation_load" : "throughput.accepted");
    return status_of(result) == Status::kOk && bound > 0 && load ? Json(*load / bound) : Json();
}

/// How far the points are from their bounds, and why.
std::vector<std::string> distance_fields(const Json& points) {
    std::set<std::string> of_workloads;
    for (const Json& point : points) {
        const Json workloads = point.value("workloads", Json());
        for (const auto& item : workloads.items()) {
            of_workloads.insert("workloads." + item.key() + ".collective.bound_ratio");
        }
    }
    std::vector<std::string> fields{"collective.bound_ratio", "bound_share"};
    fields.insert(fields.end(), of_workloads.begin(), of_workloads.end());
    fields.emplace_back("critical_path.cause");
    std::erase_if(fields,
                  [&points](const std::string& field) { return !any_point_has(points, field); });
    return fields;
}

Json objective_json(const std::optional<Objective>& objective) {
    return objective ? Json{{"field", objective->field}, {"maximise", objective->maximise}}
                     : Json();
}

std::set<std::string> approximations_of(const Json& points) {
    std::set<std::string> all;
    for (const Json& point : points) {
        all.merge(point.value("approximations", std::set<std::string>()));
    }
    return all;
}

}  // namespace

SweepOutcome::SweepOutcome(const Invocation& invocation, const SweepGrid& grid)
    : invocation_(invocation),
      grid_(grid),
      expectations_(parse_expectations(invocation.options("--expect"))) {
    if (const auto text = invocation.option("--rank")) {
        rank_ = parse_objective(*text);
    }
    if (invocation.flag("--pareto") || invocation.flag("--area")) {
        pareto_ = parse_objective(invocation.option("--pareto").value_or(kSweepAreaField));
    }
    for (const std::string& list : invocation.options("--show")) {
        std::ranges::copy(typed::split(list, ','), std::back_inserter(shown_));
    }
}

void SweepOutcome::check_fields(const Json& result) const {
    for (const std::optional<Objective>& objective : {rank_, pareto_}) {
        const Json value = objective ? require_field(result, objective->field) : Json();
        if (!value.is_null() && !value.is_number()) {
            refuse("{} is not a number, so points cannot be ranked by it", objective->field);
        }
    }
    for (const std::string& field : shown_) {
        require_field(result, field);
    }
    Json trial = result;
    apply_expectations(expectations_, trial);
    if (status_of(trial) == Status::kInvalid) {
        throw InvalidInput(trial["error"]["message"].get<std::string>());
    }
}

void SweepOutcome::add(std::size_t point, Json result) {
    result["bound_share"] = bound_share(result);
    if (!fields_checked_ && exit_status(status_of(result)) == 0) {
        check_fields(result);
        fields_checked_ = true;
    }
    results_[point] = std::move(result);
}

Json SweepOutcome::judged_points() {
    Json points = Json::array();
    std::size_t groups = 0;
    std::optional<std::size_t> last_group;
    for (auto& [point, result] : results_) {
        const std::size_t group = point / grid_.seeds();
        groups += std::exchange(last_group, group) == group ? 0 : 1;
        apply_expectations(expectations_, result);
        result["group"] = groups - 1;
        try {
            result["seed"] = grid_.config(point).integer("seed");
        } catch (const InvalidInput&) {
            result["seed"] = nullptr;
        }
        result["settings"] = Json::object();
        for (const auto& [key, value] : grid_.settings(group)) {
            result["settings"][key] = value;
        }
        if (!result.contains("config")) {
            result["arguments"] = point_arguments(grid_, group, result["seed"]);
        }
        points.push_back(std::move(result));
    }
    return points;
}

Objective SweepOutcome::ranking(const Json& points) const {
    if (invocation_.flag("--saturation")) {
        return rank_.value_or(parse_objective("saturation_load"));
    }
    return rank_.value_or(
        parse_objective(any_point_is_open(points) ? "latency.packet.mean" : "cycles"));
}

std::vector<std::string> SweepOutcome::fields(const Json& points,
                                              std::vector<std::string> usual) const {
    std::erase_if(usual,
                  [&points](const std::string& field) { return !any_point_has(points, field); });
    if (pareto_) {
        usual.insert(usual.begin(), pareto_->field);
    }
    usual.insert(usual.begin(), ranking(points).field);
    usual.insert(usual.end(), shown_.begin(), shown_.end());
    std::set<std::string> seen;
    std::erase_if(usual, [&seen](const std::string& field) { return !seen.insert(field).second; });
    return usual;
}

/// The sweep takes the status of its worst point.
void SweepOutcome::set_status(Json& sweep) const {
    const Json& points = sweep["points"];
    const auto invalid = [](const Json& point) { return status_of(point) == Status::kInvalid; };
    const bool skip =
        invocation_.flag("--skip-invalid") && !(complete() && std::ranges::all_of(points, invalid));
    const auto gravity = [&](const Json& point) {
        return skip && invalid(point) ? 0 : exit_status(status_of(point));
    };
    const auto failed = std::ranges::count_if(points, gravity);
    if (failed == 0) {
        return;
    }
    const Json worst = *std::ranges::max_element(points, {}, gravity);
    const std::string label = sweep["groups"][worst["group"].get<std::size_t>()]["label"];
    set_failure(sweep, status_of(worst),
                fmt::format("{} of {} points failed{}: {}", failed, points.size(),
                            label.empty() ? "" : "; at " + typed::shown(label),
                            worst.value("error", Json::object()).value("message", "")));
}

/// A key is without effect only if no point read it.
void SweepOutcome::warn(const Json& points) const {
    std::set<std::string> unused;
    for (const Json& point : points) {
        for (const Json& warning : point.value("warnings", Json::array())) {
            print_warning(warning);
        }
        for (const Json& key : point.value("unused_keys", Json::array())) {
            unused.insert(key.get<std::string>());
        }
    }
    warn_of_energy(points, ranking(points).field);
    for (const std::string& key : unused) {
        if (key == "traffic.load" && invocation_.flag("--saturation")) {
            print_warning(
                "traffic.load is set, but has no effect here, because --saturation chooses the "
                "loads. Leave one of the two out");
        } else if (complete() && !any_point_has(points, "config." + key)) {
            print_warning(unused_key_warning(key, Registry<Command>::get("sweep")));
        }
    }
}

SweepOutcome::Columns SweepOutcome::columns(const Json& points, const Json& config) const {
    std::vector<std::string> recorded =
        fields(points, {"saturation_load",           "zero_load_latency",     "cycles",
                        "collective.bound_cycles",   "collective.algorithm",  "collective.steps",
                        "latency.packet.mean",       "latency.packet.p50",    "latency.packet.p99",
                        "latency.packet.max",        "latency.network.mean",  "throughput.offered",
                        "throughput.accepted",       "throughput.bound",      "links.busiest.name",
                        "links.busiest.utilisation", "area.gate_equivalents", kSweepAreaField,
                        "energy.total_pj",           "energy.dynamic_pj",     "power.mw",
                        "area.network_um2"});
    std::vector<std::string> printed =
        invocation_.flag("--saturation")
            ? fields(points, {"zero_load_latency", "power.mw", "area.network_um2",
                              "throughput.bound", "links.busiest.name"})
            : fields(points,
                     {"energy.total_pj", "power.mw", "area.network_um2", "collective.bound_cycles",
                      "throughput.accepted", "links.busiest.name", "links.busiest.utilisation"});
    for (std::vector<std::string>* list : {&recorded, &printed}) {
        // The figures of the workloads are printed next to the one that ranks the points.
        const std::vector<std::string> own = workload_fields(points, list == &recorded);
        list->insert(list == &recorded ? list->end() : list->begin() + 1, own.begin(), own.end());
        *list = fields(points, *list);
    }
    const bool chosen_by_auto = find_field(config, "traffic.algorithm") == nullptr &&
                                std::ranges::count(grid_.keys(), "traffic.algorithm") == 0;
    if (chosen_by_auto && any_point_has(points, "config.traffic.algorithm")) {
        printed.emplace_back("collective.algorithm");
        printed = fields(points, printed);
    }
    if (invocation_.config.is_set("clock.period_ns") ||
        std::ranges::count(grid_.keys(), "clock.period_ns") != 0) {
        for (std::vector<std::string>* list : {&recorded, &printed}) {
            list->emplace_back(any_point_is_open(points) ? "time_ns.packet_mean" : "time_ns.total");
            *list = fields(points, *list);
        }
    }
    std::vector<std::string> distances = distance_fields(points);
    // A ratio stands beside its bound.
    std::vector<std::string> table = printed;
    const auto bound = std::ranges::find_if(table, [](const std::string& field) {
        return field == "collective.bound_cycles" || field.starts_with("throughput.");
    });
    table.insert(bound == table.end() ? bound : bound + 1, distances.begin(), distances.end());
    std::erase_if(distances, [&](const std::string& field) {
        return std::ranges::count(recorded, field) != 0;
    });
    return {recorded, distances, printed, fields(points, table)};
}

Report SweepOutcome::finish(const HeldFolder* out) {
    Json points = judged_points();
    warn(points);
    const Objective first = ranking(points);
    Json config = common_config(points);
    const auto [recorded, distances, printed, table] = columns(points, config);
    std::vector<std::string> measured = recorded;
    measured.insert(measured.end(), distances.begin(), distances.end());
    Json groups = make_groups(points, measured);
    rank_groups(groups, first, pareto_);

    Report report{envelope("sweep")};
    Json& sweep = report.json;
    sweep["config"] = std::move(config);
    sweep["approximations"] = approximations_of(points);
    sweep["arguments"] = sweep_arguments(invocation_, grid_);
    sweep["varied"] = grid_.keys();
    sweep["columns"] = printed;
    sweep["table_columns"] = table;
    sweep["rank_by"] = objective_json(first);
    sweep["pareto_by"] = objective_json(pareto_);
    sweep["pending"] = grid_.points() - points.size();
    sweep["groups"] = std::move(groups);
    sweep["points"] = std::move(points);
    report::add_standings(sweep);
    Json curves = complete() ? load_curves(sweep, grid_) : Json::array();
    sweep["curves"] = std::move(curves);
    report::add_knees(sweep);
    set_status(sweep);

    constexpr std::size_t kScreenRows = 24;
    const bool stored = complete() && out != nullptr;
    report.text = sweep_table(sweep, stored ? kScreenRows : SIZE_MAX);
    add_approximations_line(report.text, sweep["approximations"]);
    if (stored) {
        write_file(out->draft() / "points.csv", points_csv(sweep, recorded, distances));
        write_file(out->draft() / "result.json", json_text(sweep));
        write_report(out->draft());
        out->publish();
    } else if (!complete()) {
        report.text += fmt::format("{} of the sweep's {} points are left to other shards.\n",
                                   sweep["pending"].dump(), grid_.points());
    }
    return report;
}

}  // namespace cubenoc
