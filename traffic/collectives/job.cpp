#include "traffic/collectives/job.hpp"

#include "hw/base/arithmetic.hpp"
#include "hw/base/require.hpp"
#include "hw/design/tree_table.hpp"
#include "hw/routing/properties.hpp"
#include "traffic/collectives/builder.hpp"
#include "traffic/schedule/pools.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cubenoc {
namespace {

bool builds(const Algorithm& algorithm, CollectiveKind kind) {
    return std::ranges::find(algorithm.collectives, kind) != algorithm.collectives.end();
}

bool honours(const Algorithm& algorithm, const MessageSizes& sizes) {
    return algorithm.takes_sizes || sizes.equal();
}

/// What the ports alone allow, for a schedule that is not held to the links of the step model.
void add_port_bound(Generated& generated, unsigned ports) {
    using enum CollectiveKind;
    Schedule& schedule = generated.schedule;
    const Collective& collective = schedule.collectives.front();
    const std::uint32_t partners = collective.sizes.empty()
                                       ? schedule.ranks - collective.servers - 1
                                       : most_partners(collective, schedule.ranks);
    const auto single_chunk = [](const Transfer& transfer) {
        return transfer.count == 1 && transfer.more_chunks.size == 0;
    };
    const bool one_sum_or_copy = collective.kind == broadcast || collective.kind == reduce ||
                                 collective.kind == allreduce || collective.kind == barrier;
    if (!one_sum_or_copy && std::ranges::all_of(schedule.transfers, single_chunk)) {
        schedule.bound_steps = static_cast<std::uint32_t>(ceil_div(partners, ports));
        generated.bound_steps_by = "the ports of a core, with one chunk a message";
    } else {
        schedule.bound_steps = ceil_log(ports + 1, partners + 1);
        generated.bound_steps_by = "the ports of a core, with messages of any size";
    }
}

Generated build_group(const CollectiveJob& job, const Algorithm& algorithm, const Mapping& mapping,
                      std::uint32_t group) {
    const Request request = group_request(job, mapping, group);
    Generated generated = algorithm.build(request);
    if (!generated.schedule.bound_steps) {
        add_port_bound(generated, request.topology().node().ports);
    }
    return generated;
}

/// Groups may share links, so together they are neither conflict-free nor known to be optimal.
Generated build_groups(const CollectiveJob& job, const Algorithm& algorithm,
                       const Mapping& mapping) {
    const Groups& groups = job.groups;
    Generated all{.schedule = {.ranks = groups.size, .bound_steps = 0}};
    std::uint32_t most_members = 0;
    for (std::uint32_t group = 0; group < groups.count(); ++group) {
        job.request.progress(group, groups.count());
        const Generated one = build_group(job, algorithm, mapping, group);
        if (groups.members(group) > most_members) {
            most_members = groups.members(group);
            const auto as_large = [&](const auto& ranks) { return ranks.size() >= most_members; };
            require_room_for(one.schedule,
                             static_cast<double>(std::ranges::count_if(groups.listed, as_large)));
            all.schedule.ordering = one.schedule.ordering;
            all.notes = one.notes;
        }
        if (one.schedule.bound_steps >= all.schedule.bound_steps) {
            all.schedule.bound_steps = one.schedule.bound_steps;
            all.bound_steps_by = one.bound_steps_by;
        }
        all.formula_cycles = std::max(all.formula_cycles, one.formula_cycles);
        all.estimated_cycles = std::max(all.estimated_cycles, one.estimated_cycles);
        append_schedule(all.schedule, one.schedule, 0, groups.listed[group]);
    }
    return all;
}

Generated build_all(const CollectiveJob& job, const Algorithm& algorithm, const Mapping& mapping) {
    return job.groups.count() == 1 ? build_group(job, algorithm, mapping, 0)
                                   : build_groups(job, algorithm, mapping);
}

bool fits(const CollectiveJob& job, const Schedule& schedule, const Mapping& mapping) {
    return schedule.trees.empty() ||
           job.has_room(with_trees_of(schedule, job.request.design, mapping),
                        schedule.trees.size() <= job.groups.count());
}

/// With as many trees as gain and fit.
Generated build_within_slots(CollectiveJob job, const Algorithm& algorithm,
                             const Mapping& mapping) {
    unsigned& most = job.request.most_trees;
    for (most = std::min(job.most_trees(), job.request.design.router.trees);; --most) {
        Generated all = build_all(job, algorithm, mapping);
        if (most == 0 || fits(job, all.schedule, mapping)) {
            return all;
        }
    }
}

/// The place of each of `trees` in `whole`, which gets those that it lacks. Equal trees stay apart,
/// since each has buffers of its own.
std::vector<TreeId> merge_trees(Schedule& whole, std::vector<RankTree> trees,
                                const std::function<Rank(Rank)>& renamed) {
    std::vector<TreeId> places;
    for (RankTree& tree : trees) {
        std::ranges::transform(tree.members, tree.members.begin(), renamed);
        tree.root = tree.root ? std::optional(renamed(*tree.root)) : std::nullopt;
        auto found = std::ranges::find(whole.trees, tree);
        while (found != whole.trees.end() &&
               std::ranges::count(places, found - whole.trees.begin()) > 0) {
            found = std::find(found + 1, whole.trees.end(), tree);
        }
        places.push_back(static_cast<TreeId>(found - whole.trees.begin()));
        if (places.back() == kNoTree) {
            refuse("it would take more than the limit of {} trees", kNoTree - 1);
        }
        if (places.back() == whole.trees.size()) {
            whole.trees.push_back(std::move(tree));
        }
    }
    return places;
}

}  // namespace

std::vector<std::string> algorithms_for(const CollectiveJob& job) {
    std::vector<std::string> names = Registry<Algorithm>::names();
    std::erase_if(names, [&](const std::string& known) {
        const Algorithm& algorithm = Registry<Algorithm>::get(known);
        return !builds(algorithm, job.request.kind) || !honours(algorithm, job.sizes);
    });
    return names;
}

Mapping job_mapping(const CollectiveJob& job, const Algorithm& algorithm) {
    if (!job.listed.empty()) {
        return job.listed;
    }
    return place_ranks(job.request.topology(), job.placement.value_or(algorithm.placement),
                       job.groups, job.request.seed, direction_of(job.request.design));
}

Request group_request(const CollectiveJob& job, const Mapping& mapping, std::uint32_t group) {
    Request request = job.request;
    request.mapping = group_mapping(mapping, job.groups, group);
    request.sizes = job.sizes.table(request.ranks(), request.bytes);
    if (!request.sizes.empty()) {
        request.bytes = mean_input_bytes(request.sizes);
    }
    return request;
}

BuiltCollective build_collective(const CollectiveJob& job, const std::string& algorithm) {
    const Algorithm& entry = Registry<Algorithm>::get(algorithm);
    const CollectiveKind kind = job.request.kind;
    if (!builds(entry, kind)) {
        refuse("it has no {0}; these have: {1}", name(kind), fmt::join(algorithms_for(job), ", "));
    }
    if (!honours(entry, job.sizes)) {
        refuse("it needs messages of one size; these take unequal sizes: {}",
               fmt::join(algorithms_for(job), ", "));
    }
    BuiltCollective built{.mapping = job_mapping(job, entry)};
    built.generated = entry.uses_trees ? build_within_slots(job, entry, built.mapping)
                                       : build_all(job, entry, built.mapping);
    Schedule& schedule = built.generated.schedule;
    schedule.algorithm = algorithm;
    schedule.sync = job.sync.value_or(entry.sync);
    schedule.costs = job.request.costs;
    return built;
}

bool fit_the_slots(const Design& design, bool /*modest*/) {
    return trees_of(design).slots() <= design.router.trees;
}

void require_room_for_trees(const CollectiveJob& job, const BuiltCollective& built) {
    if (!fits(job, built.generated.schedule, built.mapping)) {
        refuse("the routers have too few slots for its trees");
    }
}

void append_schedule(Schedule& whole, const Schedule& part, std::uint32_t first_step,
                     std::span<const Rank> ranks, std::optional<TransferId> gate) {
    const auto first_collective = static_cast<std::uint32_t>(whole.collectives.size());
    const auto first_transfer = static_cast<TransferId>(whole.transfers.size());
    const auto renamed = [&](Rank rank) { return ranks.empty() ? rank : ranks[index(rank)]; };
    for (Collective collective : part.collectives) {
        std::ranges::transform(collective.members, collective.members.begin(), renamed);
        if (collective.members.empty()) {
            collective.members.assign(ranks.begin(), ranks.end());
        }
        whole.collectives.push_back(std::move(collective));
    }
    const std::vector<TreeId> trees = merge_trees(whole, part.trees, renamed);
    std::vector<TransferId> earlier;
    std::vector<Rank> dsts;
    for (const Transfer& original : part.transfers) {
        earlier.clear();
        for (const TransferId id : after(part, original)) {
            earlier.push_back(first_transfer + id);
        }
        if (gate) {
            earlier.push_back(*gate);
        }
        Transfer transfer = original;
        transfer.step += first_step;
        transfer.collective += first_collective;
        transfer.src = renamed(original.src);
        transfer.tree = original.tree == kNoTree ? kNoTree : trees[original.tree];
        dsts.clear();
        each_destination(part, original, [&](Rank rank) { dsts.push_back(renamed(rank)); });
        add_multicast(whole, transfer, dsts, earlier, path(part, original),
                      more_chunks(part, original));
    }
}

void require_room_for(const Schedule& schedule, double copies) {
    double moves = 0;
    for (const Transfer& transfer : schedule.transfers) {
        moves += transfer.count * (1.0 + transfer.more_dsts.size);
    }
    for (const ChunkRun& run : schedule.chunk_pool) {
        moves += run.count;
    }
    require_room(copies * static_cast<double>(schedule.transfers.size()), copies * moves);
}

}  // namespace cubenoc
