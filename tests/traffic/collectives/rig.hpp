// Builds a collective on a small network and runs it, with its data.
#pragma once

#include <cubenoc/player.hpp>
#include <cubenoc/random.hpp>

#include <gtest/gtest.h>

#include "traffic/collectives/bound.hpp"
#include "traffic/collectives/job.hpp"

namespace cubenoc::test {

inline Design design_on(Graph graph, NodeParameters node = {}, LinkParameters link = {},
                        RouterParameters router = {}) {
    const bool cube = graph.cube.has_value();
    return make_design(Topology(std::move(graph), node, link), cube ? "dor" : "table", router);
}

inline Graph without_routers(Graph graph, std::vector<RouterId> routers) {
    disable(graph, {.routers = std::move(routers)});
    return graph;
}

inline Graph in_dies(Graph graph, std::vector<unsigned> dies, unsigned cycles_per_flit) {
    cut_into_dies(graph, std::move(dies), 4, cycles_per_flit);
    return graph;
}

/// The same routers and links, as a graph file would give them.
inline Graph without_coordinates(const Graph& cube) {
    Graph graph{.kind = "file", .host_radix = {static_cast<unsigned>(cube.routers.size())}};
    graph.routers.resize(cube.routers.size());
    for (std::uint32_t router = 0; router < cube.routers.size(); ++router) {
        for (const Edge& edge : cube.routers[router].edges) {
            if (edge.connected && index(edge.peer) > router) {
                connect(graph, RouterId{router}, edge.peer);
            }
        }
    }
    return graph;
}

/// With a rank on every core.
inline CollectiveJob job_on(const Design& design, std::uint64_t bytes,
                            CollectiveKind kind = CollectiveKind::allreduce) {
    return {.request = {.design = design, .kind = kind, .bytes = bytes},
            .groups = {.size = design.topology->cores()}};
}

inline Plan plan_of(BuiltCollective built, const Design& design) {
    return {std::move(built.generated.schedule), design, std::move(built.mapping)};
}

inline Plan plan_of(const CollectiveJob& job, const std::string& algorithm) {
    return plan_of(build_collective(job, algorithm), job.request.design);
}

struct Played {
    Cycle cycles = 0;
    /// Finished with the right data, every flit delivered and every credit back.
    bool sound = false;
    std::vector<TransferTimes> times;
};

inline Played play(const Plan& plan, SinkStall stall = {}) {
    Fabric fabric(plan.design());
    if (stall) {
        fabric.stall_sinks(std::move(stall));
    }
    const Player player(plan, fabric);
    fabric.run();
    const bool conserved =
        fabric.flits().injected == fabric.flits().delivered && fabric.credits_out() == 0;
    return {player.cycles(), player.verified() && conserved, player.times()};
}

/// Each core refuses its flits in so many of 100 cycles.
inline SinkStall stalling(unsigned percent) {
    return [percent](CoreId core, unsigned /*vnet*/, Cycle now) {
        return mix(now * 64 + index(core)) % 100 < percent;
    };
}

/// Fails the test unless the run is sound and respects its bound.
inline Cycle cycles_of(const CollectiveJob& job, const std::string& algorithm) {
    const Plan plan = plan_of(job, algorithm);
    const Played played = play(plan);
    EXPECT_TRUE(played.sound) << algorithm;
    EXPECT_GE(played.cycles, lower_bound(plan).cycles) << algorithm;
    return played.cycles;
}

inline const std::vector<std::string> kGeneralAlgorithms{"ring", "direct", "tree",
                                                         "halving_doubling"};
inline const std::vector<std::string> kGridAlgorithms{"hips", "bucket", "swing"};

}  // namespace cubenoc::test
