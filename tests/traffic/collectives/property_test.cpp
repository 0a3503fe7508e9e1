#include <cubenoc/random.hpp>

#include <rapidcheck/gtest.h>

#include <numeric>

#include "tests/hw/routing/networks.hpp"
#include "tests/traffic/collectives/rig.hpp"
#include "traffic/collectives/builder.hpp"

namespace cubenoc::test {
namespace {

Graph uneven_ring() {
    Graph graph{.kind = "file", .description = "ring with uneven links"};
    const unsigned routers = draw(3, 7);
    graph.routers.resize(routers);
    graph.host_radix = {routers};
    for (unsigned router = 0; router < routers; ++router) {
        connect(graph, RouterId{router}, RouterId{(router + 1) % routers}, draw(1, 9));
    }
    return graph;
}

Graph any_graph(bool even) {
    const auto radix = [&] { return even ? 2 * draw(1, 3) : draw(1, 5); };
    switch (draw(0, even ? 5 : 7)) {
        case 0:
            return torus({radix(), radix()}, draw(0, 5));
        case 1:
            return mesh({radix(), radix()});
        case 2:
            return torus({2, radix(), 2});
        case 3:
            return hypercube(draw(1, 4));
        case 4:
            return bcube(even ? 4 : draw(2, 4), 2);
        case 5:
            return fat_tree(4);
        case 6:
            return kring(draw(7, 10), {1, 3});
        default:
            return uneven_ring();
    }
}

/// Mostly one without a regular shape: random links, holes or slow links.
Graph any_odd_graph() {
    Graph cube = draw(0, 1) == 0 ? mesh({4, 2 * draw(1, 2)}) : torus({4, 2 * draw(1, 2)});
    switch (draw(0, 3)) {
        case 0:
            return any_graph(false);
        case 1:
            cut_into_dies(cube, {2, draw(1, 2)}, draw(1, 9), draw(1, 4));
            [[fallthrough]];
        case 2:
            disable(cube, {.random_routers = draw(0, 1), .random_links = 1, .seed = draw(1, 999)});
            return cube;
        default:
            return random_graph(draw(0, 9999), draw(2, 12), draw(0, 9));
    }
}

Design any_design_on(Graph graph) {
    const bool shared = draw(0, 4) == 0;
    const NodeParameters node{draw(1, graph.routers.size() > 12 ? 1 : 3), shared ? 1 : draw(1, 4),
                              shared};
    const LinkParameters link{.latency_cycles = draw(1, 4),
                              .lanes = draw(1, 2),
                              .flit_bytes = 4 * draw(1, 8),
                              .duplex = draw(0, 3) == 0 ? Duplex::half : Duplex::full};
    const RouterParameters router{
        .vcs = draw(2, 4), .buffer_flits = draw(1, 8), .stages = draw(1, 3)};
    Design design = design_on(std::move(graph), node, link, router);
    design.packet_flits = draw(1, 9);
    return design;
}

Design any_design(bool even = false) { return any_design_on(any_graph(even)); }

CollectiveJob any_job(const Design& design, const std::string& algorithm) {
    const CollectiveKind kind =
        *rc::gen::elementOf(Registry<Algorithm>::get(algorithm).collectives);
    CollectiveJob job =
        job_on(design, kind == CollectiveKind::barrier ? 0 : 4 * draw(0, 150), kind);
    job.request.seed = draw(1, 1000);
    job.placement = static_cast<Placement>(draw(0, 2));
    job.sync = draw(0, 3) == 0 ? Sync::barrier : Sync::dataflow;
    if (draw(0, 3) == 0) {
        job.request.costs = {draw(0, 8), draw(0, 5)};
    }
    return job;
}

void assert_sound(const CollectiveJob& job, const std::string& algorithm) {
    const Plan plan = plan_of(job, algorithm);
    const unsigned percent = draw(0, 50);
    const Played played = play(plan, stalling(draw(0, 1) * percent));
    RC_ASSERT(played.sound);
    RC_ASSERT(played.cycles >= lower_bound(plan).cycles);
}

RC_GTEST_PROP(Collectives, AnyRanksAndGroupsOnAnyNetworkGetTheRightData, ()) {
    const Design design = any_design();
    const std::string algorithm = *rc::gen::elementOf(kGeneralAlgorithms);
    CollectiveJob job = any_job(design, algorithm);
    const std::uint32_t groups = draw(1, std::min(3U, design.topology->cores()));
    const std::uint32_t members = draw(1, design.topology->cores() / groups);
    job.groups = strided_groups(groups, members, draw(0, 1) == 0 ? 1 : groups);
    job.request.root = is_rooted(job.request.kind) ? draw(0, members - 1) : 0;
    assert_sound(job, algorithm);
}

/// On all cores, on the first ones, or on a list of any.
void group_by_any_axes(CollectiveJob& job, bool whole_chip) {
    const Topology& topology = job.request.topology();
    Mapping cores = linear_mapping(topology.cores());
    const bool listed = draw(0, 1) == 0;
    if (listed) {
        Random(draw(1, 1000)).shuffle(cores);
    }
    cores.resize(whole_chip ? cores.size() : draw(1, topology.cores()));
    std::vector<Axis> axes(axis_lengths(topology).size());
    std::iota(axes.begin(), axes.end(), 0);
    Random(draw(1, 1000)).shuffle(axes);
    axes.resize(draw(1, axes.size()));
    job.groups = groups_over(topology, cores, axes);
    job.listed = listed ? cores : Mapping();
    const std::uint32_t fewest = job.groups.members(job.groups.smallest());
    job.request.root = is_rooted(job.request.kind) ? draw(0, fewest - 1) : 0;
}

RC_GTEST_PROP(Collectives, GroupsOverAnyAxesGetTheRightDataAndKeepTheirCores, ()) {
    const bool on_grid = draw(0, 2) == 0;
    const std::string algorithm =
        *rc::gen::elementOf(on_grid ? kGridAlgorithms : kGeneralAlgorithms);
    CollectiveJob job = any_job(any_design(algorithm == "swing"), algorithm);
    group_by_any_axes(job, on_grid);
    assert_sound(job, algorithm);
    const Mapping placed = job_mapping(job, Registry<Algorithm>::get(algorithm));
    const Mapping given = job.listed.empty() ? linear_mapping(job.groups.size) : job.listed;
    for (std::uint32_t group = 0; group < job.groups.count(); ++group) {
        RC_ASSERT(std::ranges::is_permutation(group_mapping(placed, job.groups, group),
                                              group_mapping(given, job.groups, group)));
    }
}

/// Large enough to come near the bounds, which a false bound would then exceed.
RC_GTEST_PROP(Collectives, SearchedSchedulesOnAnyGraphGetTheRightDataAndKeepTheBound, ()) {
    const std::string algorithm = draw(0, 2) == 0 ? "phases" : "packed_trees";
    CollectiveJob job = any_job(any_design_on(any_odd_graph()), algorithm);
    job.request.bytes = 4 * (draw(0, 1) == 0 ? draw(0, 50) : draw(0, 2000));
    job.request.effort = [effort = draw(0, 2) * 0.02] { return effort; };
    if (draw(0, 3) == 0) {
        Mapping cores = linear_mapping(job.groups.size);
        Random(draw(1, 1000)).shuffle(cores);
        job.groups.size = draw(1, job.groups.size);
        job.listed.assign(cores.begin(), cores.begin() + job.groups.size);
    }
    job.request.root = is_rooted(job.request.kind) ? draw(0, job.groups.size - 1) : 0;
    job.request.source_routes = [allowed = draw(0, 1) == 0] { return allowed; };
    assert_sound(job, algorithm);
}

MessageSizes any_sizes(std::uint32_t members) {
    if (draw(0, 2) == 0) {
        return {.skew = draw(1, 40) / 10.0};
    }
    MessageSizes sizes;
    Random random(draw(1, 1000));
    const unsigned one_in = draw(1, 2 * members);
    for (std::uint32_t pair = 0; pair < members * members; ++pair) {
        if (random.below(one_in) == 0 || pair + 1 == members) {
            sizes.listed.push_back({pair / members, pair % members, 4 * random.below(20)});
        }
    }
    return sizes;
}

RC_GTEST_PROP(Collectives, AnAlltoallOfAnySizesGetsTheRightDataAndReadsBackFromItsFile, ()) {
    CollectiveJob job = any_job(any_design(), "direct");
    job.request.kind = CollectiveKind::alltoall;
    group_by_any_axes(job, false);
    job.sizes = any_sizes(job.groups.members(job.groups.smallest()));
    const std::string algorithm = *rc::gen::elementOf(algorithms_for(job));
    assert_sound(job, algorithm);
    const Schedule schedule = build_collective(job, algorithm).generated.schedule;
    RC_ASSERT(step_count(schedule) >= schedule.bound_steps.value());
    const std::string file = schedule_json(schedule);
    RC_ASSERT(schedule_json(read_schedule(file, "a.json", 0)) == file);
}

RC_GTEST_PROP(Collectives, HierarchicalSchemesGetTheRightSums, ()) {
    const std::string algorithm = *rc::gen::elementOf(kGridAlgorithms);
    assert_sound(any_job(any_design(algorithm == "swing"), algorithm), algorithm);
}

RC_GTEST_PROP(Collectives, ParameterServersGetTheRightSums, ()) {
    const Design design = any_design();
    RC_PRE(design.topology->cores() > 1U);
    CollectiveJob job = any_job(design, "ps");
    job.request.servers = [servers = draw(1, job.groups.size - 1)] { return servers; };
    assert_sound(job, "ps");
}

}  // namespace
}  // namespace cubenoc::test
