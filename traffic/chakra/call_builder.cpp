#include "traffic/chakra/call_builder.hpp"

#include "io/words.hpp"
#include "traffic/collectives/bound.hpp"
#include "traffic/collectives/choose.hpp"
#include "traffic/schedule/slots.hpp"

namespace cubenoc::chakra {

CollectiveJob job_for(const Call& call, CollectiveJob job, const Rates& rates) {
    job.request.kind = call.kind;
    job.request.bytes = static_cast<std::uint64_t>(call_bytes(call, rates));
    job.request.root = is_rooted(call.kind) ? job.request.root : 0;
    job.groups = {.size = static_cast<std::uint32_t>(call.nodes.size())};
    job.listed.clear();
    return job;
}

/// The latencies from each member to the first and to the next.
std::vector<Cycle> CallBuilder::shape_of(const Mapping& cores) {
    std::vector<Cycle> shape;
    for (std::size_t member = 1; member < cores.size(); ++member) {
        shape.push_back(flit_times_.between(cores.front(), cores[member]));
        shape.push_back(flit_times_.between(cores[member - 1], cores[member]));
    }
    return shape;
}

Generated CallBuilder::generate(const CollectiveJob& job) {
    if (job.request.root >= job.listed.size()) {
        refuse("traffic.root is {}, and must be a position in the group", job.request.root);
    }
    if (algorithm_ != "auto") {
        return build_collective(job, algorithm_).generated;
    }
    std::string& picked = picked_[{job.request.kind, job.request.bytes, shape_of(job.listed)}];
    if (picked.empty()) {
        picked = choose_algorithm(job).algorithm;
    }
    try {
        BuiltCollective built = build_collective(job, picked);
        require_room_for_trees(job, built);
        return std::move(built.generated);
    } catch (const InvalidInput&) {
        // The pick was made for a group that only seems to have this shape, or that found a slot.
        return build_collective(job, choose_algorithm(job).algorithm).generated;
    }
}

const BuiltCall& CallBuilder::build(const Call& call) {
    const Group& group = program_.groups[call.group];
    CollectiveJob job = job_for(call, job_, rates_);
    job.request.design.trees = trees_;
    for (const Rank member : group.members) {
        job.listed.push_back(job_.listed[index(member)]);
    }
    const auto [entry, fresh] = built_.try_emplace({call.kind, job.request.bytes, job.listed});
    BuiltCall& built = entry->second;
    if (!fresh) {
        return built;
    }
    try {
        built.generated = generate(job);
    } catch (const InvalidInput& refusal) {
        refuse_node(program_.set, program_.set.nodes[call.nodes.front()],
                    "traffic.algorithm={} cannot build its {} on the {} of {}: {}", algorithm_,
                    name(call.kind), counted(group.members.size(), "rank"), group.words,
                    refusal.what());
    }
    const Schedule& schedule = built.generated.schedule;
    trees_ = with_trees_of(schedule, job.request.design, job.listed).trees;
    built.cycles = static_cast<double>(
        volume_bound(job.request.topology(), job.listed, schedule.collectives).cycles +
        step_count(schedule) *
            (flit_times_.between(job.listed[0], job.listed[1]) + job.request.costs.start_cycles));
    return built;
}

}  // namespace cubenoc::chakra
