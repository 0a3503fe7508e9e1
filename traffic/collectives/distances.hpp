// The least time that one flit needs between two cores, by any route or tree.
#pragma once

#include <cubenoc/routing.hpp>

#include <vector>

namespace cubenoc {

class LoneFlitTimes {
public:
    /// The design outlives this.
    explicit LoneFlitTimes(const Design& design);

    /// Exact on regular cubes. On other graphs it is exact until a fixed amount of searching is
    /// spent, and then too short. It leaves out the time that a flit spends in a slow port.
    Cycle between(CoreId from, CoreId to);

private:
    /// The cycles that links, and the routers behind them, add.
    Cycle across_cube(RouterId from, RouterId to) const;
    Cycle across_graph(RouterId from, RouterId to);
    std::vector<std::uint32_t> search_from(RouterId from) const;

    const Topology& topology_;
    unsigned stages_;
    bool regular_;
    /// Of the fastest link that does not wrap round a torus, and of the fastest that does.
    Cycle hop_cycles_ = kMaxLatencyCycles;
    Cycle wrap_hop_cycles_ = kMaxLatencyCycles;
    /// By the router searched from.
    std::vector<std::vector<std::uint32_t>> searched_;
    std::uint64_t searched_routers_ = 0;
};

}  // namespace cubenoc
