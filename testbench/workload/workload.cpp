#include "testbench/workload/workload.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/words.hpp"
#include "testbench/design/design.hpp"
#include "testbench/experiment/synthetic_keys.hpp"
#include "testbench/workload/settings.hpp"
#include "testbench/workload/sources.hpp"

namespace cubenoc {
namespace {

FiniteWorkload burst_workload(const Config& config, const Design& design,
                              const TrafficSetting& setting) {
    Burst burst = burst_from(config, design, setting);
    burst.schedule.costs = costs_from(config, false);
    Design own = design;
    own.packet_flits = burst.longest_flits;
    return {.plan = Plan(std::move(burst.schedule), own),
            .description = std::move(burst.description)};
}

FiniteWorkload unbounded_workload(const Config& config, const Design& design, WorkloadUse use,
                                  const TrafficSetting& setting) {
    switch (traffic_kind(config)) {
        case TrafficKind::collective:
            return collective_workload(config, design, use, setting);
        case TrafficKind::file:
            return file_workload(config, design, use, setting);
        case TrafficKind::burst:
            return burst_workload(config, design, setting);
        case TrafficKind::memory:
            throw InvalidInput(
                "each request to a memory waits for a reply, so memory traffic has no schedule; "
                "use `cubenoc run`");
        case TrafficKind::synthetic:
        case TrafficKind::flows:
            break;
    }
    throw InvalidInput(
        "synthetic traffic has no end and so no schedule; use a collective, traffic.file, or a "
        "burst with traffic.packets");
}

/// `before` is the design from which the plan was made.
Plan on_vnet(const Plan& plan, std::uint8_t vnet, const Design& before) {
    const auto is_on = [vnet](const Transfer& transfer) { return transfer.vnet == vnet; };
    if (std::ranges::all_of(plan.schedule().transfers, is_on)) {
        return plan;
    }
    Schedule schedule = plan.schedule();
    for (Transfer& transfer : schedule.transfers) {
        transfer.vnet = vnet;
    }
    Design design = plan.design();
    design.trees = before.trees;
    return {std::move(schedule), design, plan.mapping()};
}

void note_use_of_trees(FiniteWorkload& workload) {
    const Plan& plan = workload.plan;
    const std::vector<Transfer>& transfers = plan.schedule().transfers;
    unsigned vnets_on_trees = 0;
    for (TransferId id = 0; id < transfers.size(); ++id) {
        const bool on_tree = plan.tree(id) != kNoTree;
        if (transfers[id].more_dsts.size > 0 || (on_tree && transfers[id].op != Op::combine)) {
            ++(on_tree ? workload.tree_multicasts : workload.copied_multicasts);
        }
        vnets_on_trees |= on_tree ? 1U << transfers[id].vnet : 0;
    }
    if (workload.copied_multicasts > 0) {
        workload.notes.push_back(fmt::format(
            "{} of {} had no tree, so the interface sent a copy to each destination. A group of "
            "cores gets a tree if router.trees has a slot free for it; docs/in-network.md has the "
            "exceptions.",
            workload.copied_multicasts,
            counted(workload.copied_multicasts + workload.tree_multicasts, "multicast")));
    }
    if ((vnets_on_trees & ~vnets_that_trees_serve(plan.design())) != 0) {
        workload.notes.emplace_back(
            "Flits on a tree travel in its slot. They have the lowest priority, keep no order with "
            "other messages and go both ways round a torus, whatever the workload's virtual "
            "network does.");
    }
}

/// Whether the collectives that share a rank all begin with the same rank and have as many members.
bool groups_are_apart(const Schedule& schedule) {
    using Group = std::pair<Rank, std::uint32_t>;
    std::vector<std::optional<Group>> groups(schedule.ranks);
    const auto of_all_ranks = [&](const Collective& collective) {
        return member_count(collective, schedule.ranks) == schedule.ranks;
    };
    for (const Collective& collective : schedule.collectives) {
        for (const Rank member : collective.members) {
            const Group group{collective.members.front(), collective.members.size()};
            if (std::exchange(groups[index(member)], group).value_or(group) != group) {
                return false;
            }
        }
    }
    return std::ranges::all_of(schedule.collectives, of_all_ranks) ||
           std::ranges::none_of(schedule.collectives, of_all_ranks);
}

/// The first collective with the fewest members, and the first with the most.
std::pair<const Collective*, const Collective*> extreme_groups(const Schedule& schedule) {
    const auto members = [&](const Collective& one) { return member_count(one, schedule.ranks); };
    return {&*std::ranges::min_element(schedule.collectives, {}, members),
            &*std::ranges::max_element(schedule.collectives, {}, members)};
}

/// " of 64 KiB", " of 512 B to 8 KiB a pair". A barrier has no size.
std::string size_phrase(const Schedule& schedule, const Collective& common) {
    if (common.sizes.empty()) {
        return common.kind == CollectiveKind::barrier ? "" : " of " + size_words(common.bytes);
    }
    std::uint64_t least = kMaxBytes;
    std::uint64_t most = 0;
    for (const Collective& collective : schedule.collectives) {
        each_sized_pair(collective.sizes, member_count(collective, schedule.ranks),
                        [&](auto, auto, std::uint64_t bytes) {
                            least = std::min(least, bytes);
                            most = std::max(most, bytes);
                        });
    }
    return fmt::format(" of {}{} a pair", least < most ? size_words(least) + " to " : "",
                       size_words(most));
}

}  // namespace

const Collective* common_collective(const Schedule& schedule) {
    const auto alike = [&](const Collective& collective) {
        const Collective& first = schedule.collectives.front();
        return collective.kind == first.kind && collective.servers == first.servers;
    };
    return !schedule.collectives.empty() && std::ranges::all_of(schedule.collectives, alike) &&
                   groups_are_apart(schedule)
               ? extreme_groups(schedule).second
               : nullptr;
}

std::uint32_t group_count(const Schedule& schedule) {
    std::vector<Rank> leaders;
    for (const Collective& collective : schedule.collectives) {
        leaders.push_back(collective.members.empty() ? Rank{0} : collective.members.front());
    }
    std::ranges::sort(leaders);
    return static_cast<std::uint32_t>(std::unique(leaders.begin(), leaders.end()) -
                                      leaders.begin());
}

std::string group_words(const Schedule& schedule) {
    const auto [smallest, largest] = extreme_groups(schedule);
    const std::uint32_t servers = largest->servers;
    const std::uint32_t fewest = member_count(*smallest, schedule.ranks) - servers;
    const std::uint32_t most = member_count(*largest, schedule.ranks) - servers;
    const std::uint32_t groups = group_count(schedule);
    return fmt::format("{} {}{}{}", groups == 1 ? "on" : fmt::format("in {} groups of", groups),
                       fewest == most ? "" : fmt::format("{} to ", fewest),
                       counted(most, servers == 0 ? "rank" : "worker"),
                       servers == 0 ? "" : " and " + counted(servers, "server"));
}

std::string collective_words(const Schedule& schedule) {
    if (schedule.collectives.empty()) {
        return counted(schedule.transfers.size(), "transfer");
    }
    const Collective* const common = common_collective(schedule);
    const auto as_large = [&](const Collective& other) {
        return other.sizes.empty() == common->sizes.empty() &&
               (!other.sizes.empty() || other.bytes == common->bytes);
    };
    if (common == nullptr || group_count(schedule) != schedule.collectives.size() ||
        !std::ranges::all_of(schedule.collectives, as_large)) {
        return fmt::format("{} on {}", counted(schedule.collectives.size(), "collective"),
                           counted(schedule.ranks, "rank"));
    }
    return fmt::format("{}{} {}", name(common->kind), size_phrase(schedule, *common),
                       group_words(schedule));
}

FiniteWorkload finite_workload(const Config& config, const Design& design, WorkloadUse use,
                               const TrafficSetting& setting) {
    FiniteWorkload workload = unbounded_workload(config, design, use, setting);
    // A file keeps its own virtual networks unless the key is set. A burst is built on its own.
    if (const TrafficKind kind = traffic_kind(config);
        setting.vnet && kind != TrafficKind::burst &&
        (kind != TrafficKind::file || config.is_set("traffic.vnet"))) {
        workload.plan = on_vnet(workload.plan, *setting.vnet, design);
    }
    note_use_of_trees(workload);
    Bound bound = lower_bound(workload.plan);
    if (workload.training) {
        bound.raise(training_bound(workload.plan, *workload.training));
    }
    workload.bound_cycles = bound.cycles;
    workload.bound_by = std::move(bound.by);
    workload.bound_for = std::move(bound.holds_for);
    if (!workload.plan.schedule().collectives.empty()) {
        workload.clock_period_ns = clock_period_ns(config);
    }
    return workload;
}

}  // namespace cubenoc
