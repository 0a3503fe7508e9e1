#include "traffic/collectives/narrow_cuts.hpp"

#include <algorithm>

#include "traffic/steps/bounds.hpp"
#include "traffic/steps/cuts.hpp"

namespace cubenoc {
namespace {

/// The search adds up lanes, so a slow link gets fewer of them than a fast one.
steps::Problem weighted_by_rate(const Topology& topology, const Mapping& mapping) {
    steps::Problem problem = steps::make_problem(topology, mapping, CollectiveKind::alltoall, 0);
    for (steps::Arc& arc : problem.arcs) {
        const unsigned cycles = topology.edges(RouterId{arc.from})[arc.edge].cycles_per_flit;
        arc.lanes *= kMaxCyclesPerFlit / std::max(cycles, 1U);
    }
    return problem;
}

}  // namespace

std::vector<std::vector<std::uint32_t>> narrow_cuts(const Topology& topology,
                                                    const Mapping& mapping) {
    if (topology.routers() > steps::kMostRouters) {
        return {};
    }
    // As in a broadcast, in an all-gather and in an all-to-all.
    constexpr std::size_t kWays = 3;
    std::array<double, kWays> most{};
    std::vector<std::vector<std::uint32_t>> sides(kWays);
    for_each_cut(weighted_by_rate(topology, mapping), [&](const steps::Cut& cut) {
        const double inside = cut.ranks;
        const double outside = static_cast<double>(mapping.size()) - inside;
        if (inside == 0 || outside == 0) {
            return;
        }
        const std::array traffic{1.0, std::max(inside, outside), inside * outside};
        for (std::size_t way = 0; way < kWays; ++way) {
            if (traffic[way] / cut.lanes > most[way]) {
                most[way] = traffic[way] / cut.lanes;
                sides[way].assign(cut.inside.begin(), cut.inside.end());
            }
        }
    });
    std::erase(sides, std::vector<std::uint32_t>());
    return sides;
}

}  // namespace cubenoc
