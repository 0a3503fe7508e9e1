#include "hw/routing/up_down.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

/// Rounds of rerouting, times the table's size, stay within this.
constexpr std::uint64_t kRerouteBudget = std::uint64_t{1} << 21U;
constexpr std::uint64_t kMaxRounds = 4;

/// Plans the routes to one destination at a time. A state is router * legs + leg.
class UpDownPlanner {
public:
    UpDownPlanner(const Topology& topology, unsigned classes)
        : topology_(topology), legs_(2 * classes), states_(topology.routers() * legs_) {
        const std::vector<std::uint32_t> rank = up_down_ranks(topology);
        for (std::uint32_t router = 0; router < topology.routers(); ++router) {
            const std::vector<Edge>& edges = topology.edges(RouterId{router});
            endpoints_.push_back(endpoints_at(topology, RouterId{router}));
            std::vector<Arc>& arcs = arcs_.emplace_back();
            for (const Edge& edge : edges) {
                arcs.push_back({.peer = index(edge.peer),
                                .connected = edge.connected,
                                .descends = rank[index(edge.peer)] > rank[router],
                                .cycles_per_flit = std::max(edge.cycles_per_flit, 1U)});
            }
        }
        plan_.classes = classes;
        plan_.edges.assign(std::size_t{states_} * topology.endpoints(), UpDownPlan::kNoEdge);
        cost_.resize(states_);
        flow_.resize(states_);
    }

    UpDownPlan run() && {
        const std::uint64_t rounds =
            std::clamp<std::uint64_t>(kRerouteBudget / plan_.edges.size(), 1, kMaxRounds);
        for (std::uint64_t round = 0; round < rounds; ++round) {
            for (std::uint32_t core = 0; core < topology_.endpoints(); ++core) {
                route_to(CoreId{core}, round > 0);
            }
        }
        for (const std::vector<Arc>& arcs : arcs_) {
            for (const Arc& arc : arcs) {
                plan_.peak_load = std::max<std::uint64_t>(plan_.peak_load, arc.load);
            }
        }
        return std::move(plan_);
    }

private:
    struct Arc {
        std::uint32_t peer = 0;
        bool connected = false;
        bool descends = false;
        unsigned cycles_per_flit = 1;
        /// Pairs of endpoints, times `cycles_per_flit`.
        std::int64_t load = 0;
    };

    void route_to(CoreId core, bool again) {
        const RouterId target = topology_.router_of(core);
        if (core == topology_.first_core(target) || is_memory(topology_, core)) {
            measure(target);
            plan_.minimal = plan_.minimal && is_minimal(target);
        }
        const std::span edges{&plan_.edges[std::size_t{index(core)} * states_], states_};
        if (again) {
            add_loads(edges, -1);
        }
        choose(edges);
        add_loads(edges, 1);
    }

    /// Fills `links_`, and `order_` with the states that reach `target`, nearest first.
    void measure(RouterId target) {
        links_.assign(states_, Topology::kUnreachable);
        order_.clear();
        const auto reach = [this](std::uint32_t state, std::uint32_t links) {
            if (links_[state] == Topology::kUnreachable) {
                links_[state] = links;
                order_.push_back(state);
            }
        };
        for (unsigned leg = 0; leg < legs_; ++leg) {
            reach(index(target) * legs_ + leg, 0);
        }
        for (std::size_t next = 0; next < order_.size();) {
            const std::uint32_t state = order_[next++];
            const unsigned leg = state % legs_;
            for (const Arc& back : arcs_[state / legs_]) {
                // An odd leg is entered by descending, so the way back from it climbs.
                if (back.connected && back.descends == (leg % 2 == 0)) {
                    reach(back.peer * legs_ + leg, links_[state] + 1);
                    reach(back.peer * legs_ + std::max(leg, 1U) - 1, links_[state] + 1);
                }
            }
        }
    }

    bool is_minimal(RouterId target) const {
        const std::vector<std::uint32_t> shortest = topology_.distances(target);
        for (std::uint32_t router = 0; router < topology_.routers(); ++router) {
            if (endpoints_[router] > 0 && links_[router * legs_] != shortest[router]) {
                return false;
            }
        }
        return true;
    }

    /// Among shortest ways, each state takes that with the least sum of squared loads.
    void choose(std::span<std::uint8_t> edges) {
        for (const std::uint32_t state : order_) {
            const std::vector<Arc>& arcs = arcs_[state / legs_];
            double best = links_[state] == 0 ? 0 : std::numeric_limits<double>::infinity();
            for (unsigned edge = 0; edge < arcs.size(); ++edge) {
                const Arc& arc = arcs[edge];
                const unsigned leg = leg_after(state % legs_, arc.descends);
                const std::uint32_t next = arc.peer * legs_ + leg;
                if (!arc.connected || leg == legs_ || links_[next] >= links_[state]) {
                    continue;
                }
                const auto load = static_cast<double>(arc.load);
                if (cost_[next] + load * load < best) {
                    best = cost_[next] + load * load;
                    edges[state] = static_cast<std::uint8_t>(edge);
                }
            }
            cost_[state] = best;
        }
    }

    void add_loads(std::span<const std::uint8_t> edges, std::int64_t sign) {
        std::ranges::fill(flow_, 0);
        for (std::uint32_t router = 0; router < topology_.routers(); ++router) {
            flow_[router * legs_] = sign * endpoints_[router];
        }
        for (std::size_t next = order_.size(); next-- > legs_;) {
            const std::uint32_t state = order_[next];
            if (flow_[state] != 0) {
                Arc& arc = arcs_[state / legs_][edges[state]];
                arc.load += flow_[state] * arc.cycles_per_flit;
                flow_[arc.peer * legs_ + leg_after(state % legs_, arc.descends)] += flow_[state];
            }
        }
    }

    const Topology& topology_;
    unsigned legs_;
    std::uint32_t states_;
    /// These two are by router.
    std::vector<unsigned> endpoints_;
    std::vector<std::vector<Arc>> arcs_;
    UpDownPlan plan_;
    std::vector<std::uint32_t> links_;
    std::vector<std::uint32_t> order_;
    std::vector<double> cost_;
    std::vector<std::int64_t> flow_;
};

}  // namespace

std::vector<std::uint32_t> up_down_ranks(const Topology& topology) {
    // With a root among the hosts, a tree of switches above them keeps all its parallel paths.
    const std::vector<std::uint32_t> depth = topology.distances(topology.router_of(CoreId{0}));
    std::vector<std::uint32_t> order(topology.routers());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t router) { return depth[router]; });
    std::vector<std::uint32_t> rank(order.size());
    for (std::uint32_t place = 0; place < order.size(); ++place) {
        rank[order[place]] = place;
    }
    return rank;
}

UpDownPlan plan_up_down(const Topology& topology, unsigned classes) {
    return UpDownPlanner(topology, classes).run();
}

}  // namespace cubenoc
