// What results say about a finite workload, as fields and in words.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "testbench/cli/summary.hpp"
#include "testbench/workload/sources.hpp"
#include "traffic/collectives/bound.hpp"

namespace cubenoc {
namespace {

template <class Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// What one group synchronises, over all its collectives.
std::uint64_t group_bytes(const Schedule& schedule) {
    std::uint64_t bytes = 0;
    for (const Collective& collective : schedule.collectives) {
        bytes += collective.bytes;
    }
    return bytes / group_count(schedule);
}

/// From algorithm bandwidth to bus bandwidth, as nccl-tests has it.
double bus_factor(const Collective& collective, std::uint32_t ranks) {
    const double members = member_count(collective, ranks) - collective.servers;
    if (!collective.sizes.empty()) {
        // The share of the inputs that is for other ranks.
        double moved = 0;
        each_sized_pair(collective.sizes, member_count(collective, ranks),
                        [&](auto, auto, auto bytes) { moved += static_cast<double>(bytes); });
        return moved / members / static_cast<double>(std::max<std::uint64_t>(collective.bytes, 1));
    }
    switch (collective.kind) {
        case CollectiveKind::broadcast:
        case CollectiveKind::reduce:
            return 1;
        case CollectiveKind::allreduce:
            return 2 * (members - 1) / members;
        default:
            return (members - 1) / members;
    }
}

Json training_fields(const TrainingStep& step, const Player& player) {
    const TrainingTimes times = training_times(step, player.times());
    Json buckets = Json::array();
    for (std::size_t number = 0; number < step.buckets.size(); ++number) {
        const GradientBucket& bucket = step.buckets[number];
        buckets.push_back({{"layers", bucket.layers},
                           {"bytes", bucket.bytes},
                           {"ready", bucket.ready},
                           {"start", times.bucket_start[number]},
                           {"done", times.bucket_done[number]}});
    }
    return {{"step_cycles", player.cycles()},
            {"compute_cycles", step.compute_cycles},
            {"gst_cycles", times.gst_cycles},
            {"exposed_cycles", player.cycles() - step.compute_cycles},
            {"buckets", std::move(buckets)}};
}

}  // namespace

void add_workload_fields(Json& result, const FiniteWorkload& workload) {
    const Schedule& schedule = workload.plan.schedule();
    const Collective* const common = common_collective(schedule);
    Json& fields = result["collective"];
    fields["description"] = workload.description;
    fields["name"] = common == nullptr ? Json() : Json(name(common->kind));
    fields["algorithm"] = or_null(schedule.algorithm);
    fields["ranks"] = schedule.ranks;
    fields["groups"] = common == nullptr ? Json() : Json(group_count(schedule));
    fields["bytes"] = common == nullptr ? Json() : Json(group_bytes(schedule));
    fields["transfers"] = schedule.transfers.size();
    fields["steps"] = step_count(schedule);
    fields["bound_steps"] = or_null(schedule.bound_steps);
    fields["bound_steps_by"] = or_null(workload.bound_steps_by);
    fields["optimal"] = or_null(workload.optimal);
    fields["bound_cycles"] = workload.bound_cycles;
    fields["bound_by"] = workload.bound_by;
    fields["bound_for"] = workload.bound_for;
    fields["formula_cycles"] = or_null(workload.formula_cycles);
    fields["measured_cycles"] = or_null(workload.measured_cycles);
    fields["multicasts"] = workload.tree_multicasts + workload.copied_multicasts == 0
                               ? Json()
                               : Json{{"on_trees", workload.tree_multicasts},
                                      {"as_copies", workload.copied_multicasts}};
    fields["notes"] = workload.notes;
}

void add_timing_fields(Json& result, const FiniteWorkload& workload, const Player& player) {
    const Schedule& schedule = workload.plan.schedule();
    const Collective* const common = common_collective(schedule);
    result["collective"]["algorithm_bandwidth"] = nullptr;
    result["collective"]["bus_bandwidth"] = nullptr;
    result["collective"]["bound_ratio"] = nullptr;
    result["training"] = nullptr;
    if (!player.finished()) {
        return;
    }
    Cycle cycles = player.cycles();
    if (workload.bound_cycles > 0) {
        result["collective"]["bound_ratio"] =
            static_cast<double>(cycles) / static_cast<double>(workload.bound_cycles);
    }
    if (workload.training) {
        result["training"] = training_fields(*workload.training, player);
        cycles = result["training"]["gst_cycles"];
    } else if (has_work_beside_collectives(schedule)) {
        return;
    }
    if (common == nullptr || common->kind == CollectiveKind::barrier || cycles == 0) {
        return;
    }
    const auto bandwidth = [&](double factor) {
        const double rate =
            factor * static_cast<double>(group_bytes(schedule)) / static_cast<double>(cycles);
        return Json{{"bytes_per_cycle", rate}, {"gb_per_s", rate / workload.clock_period_ns}};
    };
    result["collective"]["algorithm_bandwidth"] = bandwidth(1);
    result["collective"]["bus_bandwidth"] = bandwidth(bus_factor(*common, schedule.ranks));
}

std::string workload_summary(const Json& result) {
    std::string text;
    // A line is left out unless all its fields have a value.
    const auto line = [&](std::string_view label, std::string_view format, auto... paths) {
        if (((find_field(result, paths) != nullptr && !find_field(result, paths)->is_null()) &&
             ...)) {
            text += summary_line(label, fmt::format(fmt::runtime(format),
                                                    display_value(*find_field(result, paths))...));
        }
    };
    line("Training", "step {} cycles: compute {}, and {} of communication that it did not hide",
         "training.step_cycles", "training.compute_cycles", "training.exposed_cycles");
    line("Measured", "{} cycles on the chip, by the trace's timestamps",
         "collective.measured_cycles");
    line("GST", "{} cycles in which gradients were under way", "training.gst_cycles");
    // Below the bound, the formula has left out what limits this network, and would only mislead.
    const Json& collective = result.at("collective");
    if (const Json& formula = collective.at("formula_cycles");
        !formula.is_null() && std::ceil(formula.get<double>()) >= collective.at("bound_cycles")) {
        line("Formula",
             "{} cycles to move the data at full rate; no forecast, as it leaves out latency and "
             "contention",
             "collective.formula_cycles");
    }
    line("Bandwidth", "algorithm {} bytes a cycle ({} GB/s), bus {} ({} GB/s)",
         "collective.algorithm_bandwidth.bytes_per_cycle",
         "collective.algorithm_bandwidth.gb_per_s", "collective.bus_bandwidth.bytes_per_cycle",
         "collective.bus_bandwidth.gb_per_s");
    return text + note_lines(collective.at("notes"));
}

}  // namespace cubenoc
