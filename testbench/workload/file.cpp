// From traffic.file to a schedule on this network. What the user sets wins over what the file says,
// unless the file's paths or delays were made for it.
#include <fmt/format.h>

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/design/limits.hpp"
#include "hw/design/tree_table.hpp"
#include "io/words.hpp"
#include "testbench/config/state.hpp"
#include "testbench/workload/chakra.hpp"
#include "testbench/workload/noc_trace.hpp"
#include "testbench/workload/settings.hpp"
#include "testbench/workload/sources.hpp"
#include "traffic/chakra/file_set.hpp"
#include "traffic/collectives/job.hpp"
#include "traffic/formats/readers.hpp"
#include "traffic/noc_trace/events.hpp"
#include "traffic/schedule/placement.hpp"
#include "traffic/steps/bounds.hpp"

namespace cubenoc {
namespace {

void apply_size(const Config& config, Schedule& schedule) {
    if (schedule.terms && schedule.collectives.empty()) {
        // The key has sized the plain messages of an MSCCL file.
        bytes_from(config);
        return;
    }
    const auto sized = [&](const Collective& collective) {
        return collective.kind != CollectiveKind::barrier &&
               collective.bytes == schedule.collectives.front().bytes;
    };
    if (schedule.collectives.empty() || !std::ranges::all_of(schedule.collectives, sized)) {
        // Among collectives of several sizes, the key still serves those that state none.
        if (std::ranges::count(schedule.collectives, bytes_from(Config(config)),
                               &Collective::bytes) > 0) {
            bytes_from(config);
        }
        return;
    }
    const std::uint64_t recorded = schedule.collectives.front().bytes;
    if (!config.is_set("traffic.bytes")) {
        config.resolve("traffic.bytes", std::to_string(recorded));
        return;
    }
    const std::uint64_t bytes = bytes_from(config);
    if (schedule.made_for && bytes != recorded) {
        config.refuse("traffic.bytes",
                      fmt::format("{} was made for {}", schedule.file, size_words(recorded)));
    }
    for (Collective& collective : schedule.collectives) {
        collective.bytes = bytes;
    }
}

/// The key serves a file whose collectives all have a root, and the same one.
void apply_root(const Config& config, Schedule& schedule, std::string_view text) {
    const auto rooted = [&](const Collective& collective) {
        return is_rooted(collective.kind) && collective.root == schedule.collectives.front().root;
    };
    if (schedule.collectives.empty() || !std::ranges::all_of(schedule.collectives, rooted)) {
        return;
    }
    const Collective own = schedule.collectives.front();
    if (!config.is_set("traffic.root")) {
        config.resolve("traffic.root", std::to_string(own.root));
        return;
    }
    const auto root = config.integer<std::uint32_t>("traffic.root");
    if (root == own.root) {
        return;
    }
    Schedule moved = schedule.terms ? read_msccl(text, schedule.file, own.bytes, root) : schedule;
    for (Collective& collective : moved.collectives) {
        collective.root = root;
    }
    try {
        check(moved);
    } catch (const InvalidInput&) {
        // A fault of the file itself comes first.
        check(schedule);
        config.refuse("traffic.root",
                      fmt::format("{} is written for root {}", schedule.file, own.root));
    }
    schedule = std::move(moved);
}

/// Plain transfers may leave cores unused. A collective of another size is more likely a mistake.
void require_rank_count(const Schedule& schedule, const Topology& topology, std::uint32_t ranks) {
    if (schedule.collectives.empty() || schedule.ranks == ranks) {
        return;
    }
    if (ranks != topology.cores()) {
        refuse("{}: the schedule is for {}, but the run has {}", schedule.file,
               counted(schedule.ranks, "rank"), ranks);
    }
    refuse("{}: the schedule is for {}, but the {} has {}{}", schedule.file,
           counted(schedule.ranks, "rank"), topology.graph().description, counted(ranks, "core"),
           schedule.ranks < ranks
               ? fmt::format("; traffic.ranks={} runs it on some of them", schedule.ranks)
               : "");
}

Mapping file_mapping(const Config& config, const Topology& topology, const Schedule& schedule) {
    Mapping mapping = listed_mapping(config, topology);
    const std::optional<Placement> placement = placement_from(config);
    Mapping recorded = schedule.made_for ? schedule.made_for->mapping : Mapping();
    const bool fits = !recorded.empty() && recorded.size() <= topology.cores();
    const std::uint32_t ranks =
        ranks_from(config, topology, mapping,
                   fits ? static_cast<std::uint32_t>(recorded.size()) : topology.cores());
    require_rank_count(schedule, topology, ranks);
    if (!mapping.empty()) {
        return mapping;
    }
    if (fits && !placement && recorded != linear_mapping(ranks)) {
        config.resolve("traffic.mapping", fmt::format("[{}]", fmt::join(recorded, ",")));
        return recorded;
    }
    resolve_placement(config, placement.value_or(Placement::linear));
    return place_ranks(topology, placement.value_or(Placement::linear), {.size = ranks},
                       config.integer("seed"));
}

/// The file has taken the place of another workload, as in `run rec/config.toml
/// traffic.file=rec/trace.csv`, and some keys of that workload still apply.
void warn_of_inherited_keys(const Config& config, const Schedule& schedule,
                            const Mapping& mapping) {
    const KeySetting* const kind = config.state().setting("traffic.kind");
    const auto inherited = [&](const char* key) {
        const KeySetting* const setting = config.state().setting(key);
        return setting != nullptr && setting->order < kind->order;
    };
    if (kind != nullptr && kind->derived && schedule.collectives.empty() &&
        ((inherited("traffic.mapping") && mapping != linear_mapping(mapping.size())) ||
         (inherited("traffic.start_cycles") && schedule.costs.start_cycles > 0))) {
        config.warn(
            fmt::format("traffic.mapping and traffic.start_cycles were set for another workload, "
                        "and also apply "
                        "to {}. A recorded trace already includes both, so to replay one, add "
                        "traffic.mapping=linear traffic.start_cycles=0",
                        schedule.file));
    }
}

/// Worked out for this network, whatever the file claims.
void add_step_bound(FiniteWorkload& workload, const Design& design) {
    const Plan plan = workload.plan;
    const auto bound = steps::step_bound(plan.schedule(), *design.topology, plan.mapping());
    if (!bound) {
        return;
    }
    workload.bound_steps_by = bound->by;
    if (step_count(plan.schedule()) == bound->steps) {
        workload.optimal = true;
    }
    if (plan.schedule().bound_steps != bound->steps) {
        Schedule corrected = plan.schedule();
        corrected.bound_steps = bound->steps;
        workload.plan = Plan(std::move(corrected), design, plan.mapping());
    }
}

FiniteWorkload schedule_workload(const Config& config, const Design& design,
                                 const std::filesystem::path& file, std::string_view text,
                                 const RoomForTrees& has_room) {
    // Read from a copy, since only the file can tell whether the size has an effect.
    const std::uint64_t bytes = bytes_from(Config(config));
    Schedule schedule = read_schedule(text, file.string(), bytes);
    for (const std::string& warning : schedule.warnings) {
        config.warn(warning);
    }
    apply_root(config, schedule, text);
    apply_size(config, schedule);
    schedule.sync = sync_from(config).value_or(schedule.sync);
    resolve_sync(config, schedule.sync);
    const bool sums = std::ranges::count(schedule.transfers, Op::reduce, &Transfer::op) > 0;
    schedule.costs = costs_from(config, sums, schedule.costs);
    Mapping mapping = file_mapping(config, *design.topology, schedule);
    warn_of_inherited_keys(config, schedule, mapping);

    if (schedule.ranks > mapping.size() && mapping.size() == design.topology->cores()) {
        // The ranks behind those of the cores are the memories.
        while (mapping.size() < most_ranks(schedule, *design.topology)) {
            mapping.push_back(static_cast<CoreId>(mapping.size()));
        }
    }

    Design enough = with_vnets_for(config, design, schedule);
    Plan plan(std::move(schedule), enough, std::move(mapping));
    // Multicasts can do without trees, and so leave the slots that a later workload needs.
    while (plan.schedule().trees.empty() && enough.router.trees > trees_of(design).slots() &&
           !has_room(plan.design(), true)) {
        --enough.router.trees;
        plan = Plan(plan.schedule(), enough, plan.mapping());
    }
    FiniteWorkload workload{
        .plan = plan,
        .description =
            fmt::format("{} from {}", collective_words(plan.schedule()), file.filename().string())};
    add_step_bound(workload, enough);
    return workload;
}

}  // namespace

Design with_vnets_for(const Config& config, Design design, const Schedule& schedule) {
    unsigned vnets = design.router.vnets;
    for (const Transfer& transfer : schedule.transfers) {
        vnets = std::max(vnets, transfer.vnet + 1U);
    }
    if (vnets == design.router.vnets || vnets > kMaxVnets || config.is_set("router.vnets")) {
        return design;
    }
    design.router.vnets = vnets;
    try {
        validate(design);
    } catch (const InvalidInput& fault) {
        refuse("{} uses {}: {}", schedule.file, counted(vnets, "virtual network"), fault.what());
    }
    config.resolve("router.vnets", std::to_string(vnets));
    return design;
}

FiniteWorkload file_workload(const Config& config, const Design& design, WorkloadUse use,
                             const TrafficSetting& setting) {
    const std::filesystem::path file = config.path("traffic.file");
    if (file.empty()) {
        config.refuse("traffic.file", "traffic.kind=file needs a schedule, MSCCL file or trace");
    }
    if (chakra::is_trace_file(file)) {
        return chakra_workload(config, design, file, use, setting);
    }
    const std::string text = config.read_input(file);
    return noc_trace::is_trace(text)
               ? noc_trace_workload(config, design, file, text)
               : schedule_workload(config, design, file, text, setting.has_room);
}

}  // namespace cubenoc
