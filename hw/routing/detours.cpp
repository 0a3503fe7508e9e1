#include "hw/routing/detours.hpp"

#include <cubenoc/random.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

/// Rounds of rerouting, times the plan's size, stay within this.
constexpr std::uint64_t kDetourBudget = std::uint64_t{1} << 23U;
constexpr std::uint64_t kMaxDetourRounds = 12;

// The costs of a route. The busiest link's load costs 1, and a further link outweighs all loads.
constexpr double kLinkCost = 1e4;
constexpr double kClassChangeCost = 0.3;
/// Of the load on one class's VCs. It spreads over the classes the routes that could take any.
constexpr double kClassLoadCost = 0.2;

constexpr double kNoWay = std::numeric_limits<double>::infinity();

/// A steep curve, since the busiest link alone limits the throughput.
double crowding(double share) { return share * share * share * share; }

class DetourPlanner {
public:
    DetourPlanner(const Topology& topology, std::vector<DetourLeg> legs)
        : topology_(topology),
          routers_(topology.routers()),
          plan_{.legs = std::move(legs)},
          classes_(plan_.legs.back().vc_class + 1),
          link_loads_(topology.channels()),
          flows_(plan_.legs.size() * routers_) {
        for (std::uint32_t router = 0; router < routers_; ++router) {
            endpoints_.push_back(endpoints_at(topology, RouterId{router}));
        }
        for (const DetourLeg& leg : plan_.legs) {
            arcs_.push_back(arcs_of(leg));
        }
        plan_.next.assign(page_size() * routers_, DetourPlan::kNoLeg);
    }

    std::optional<DetourPlan> run() && {
        std::vector<std::uint32_t> targets(routers_);
        std::iota(targets.begin(), targets.end(), 0);
        std::erase_if(targets, [&](std::uint32_t router) { return endpoints_[router] == 0; });
        const std::uint64_t rounds =
            std::clamp<std::uint64_t>(kDetourBudget / plan_.next.size(), 1, kMaxDetourRounds);
        // In a mixed order, the loads so far are a fair sample of the final ones.
        Random random(0);
        for (std::uint64_t round = 0; round < rounds; ++round) {
            random.shuffle(targets);
            for (const std::uint32_t target : targets) {
                if (round > 0) {
                    add_loads(target, -1);
                }
                if (!choose(target)) {
                    return std::nullopt;
                }
                add_loads(target, 1);
            }
        }
        return std::move(plan_);
    }

private:
    struct Arc {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        std::uint32_t channel = 0;
        unsigned cycles_per_flit = 1;
        /// The leg starts anew at `to`, so a packet cannot stay in it.
        bool last = false;
        /// As `link_loads_`, of this leg's class alone.
        double load = 0;
    };

    /// The cheapest way on from a router.
    struct Choice {
        double cost = kNoWay;
        std::uint8_t leg = DetourPlan::kNoLeg;

        /// On a tie the offer wins, and offers come in falling order of their legs.
        void offer(Choice other) {
            *this = other.cost <= cost && other.cost < kNoWay ? other : *this;
        }
    };

    /// Links from the start of the leg to `router`. The odd classes' datelines lie opposite the
    /// even ones', so that a short way round a ring avoids one of the two.
    unsigned position(const DetourLeg& leg, std::uint32_t router) const {
        const Cube& cube = *topology_.graph().cube;
        const unsigned k = cube.radix[leg.dimension];
        const unsigned x = coordinate(cube, RouterId{router}, leg.dimension);
        const unsigned along = leg.minus ? k - 1 - x : x;
        const unsigned lead = cube.wraps && leg.vc_class % 2 == 1 ? k / 2 : 0;
        return cube.hypercube ? 0 : (along + lead) % k;
    }

    /// Each comes before the arc that follows it.
    std::vector<Arc> arcs_of(const DetourLeg& leg) const {
        std::vector<Arc> arcs;
        for (std::uint32_t router = 0; router < routers_; ++router) {
            if (const Edge& edge = topology_.edges(RouterId{router})[leg.edge]; edge.connected) {
                const PortId port{RouterId{router}, leg.edge * topology_.link().lanes};
                arcs.push_back({router, index(edge.peer), topology_.channel(port),
                                std::max(edge.cycles_per_flit, 1U),
                                position(leg, index(edge.peer)) == 0});
            }
        }
        std::ranges::stable_sort(arcs, {}, [&](const Arc& arc) { return position(leg, arc.from); });
        return arcs;
    }

    std::size_t page_size() const { return (plan_.legs.size() + 1) * routers_; }

    std::uint8_t* next_legs(std::uint32_t target, std::size_t came_in) {
        return &plan_.next[target * page_size() + came_in * routers_];
    }

    /// Works back from the last leg to the first. Returns whether every endpoint has a route.
    bool choose(std::uint32_t target) {
        const double per_load = 1 / std::max(1.0, std::ranges::max(link_loads_));
        // By router: the best way on from the present class, the best for a packet that starts
        // there, and the way on in the present leg.
        std::vector<Choice> onward(routers_);
        std::vector<Choice> any(routers_);
        std::vector<Choice> staying(routers_);
        for (std::size_t leg = plan_.legs.size(); leg-- > 0;) {
            if (leg + 1 < plan_.legs.size() &&
                plan_.legs[leg].vc_class != plan_.legs[leg + 1].vc_class) {
                std::ranges::transform(any, onward.begin(), [](Choice later) {
                    return Choice{later.cost + kClassChangeCost, later.leg};
                });
            }
            std::ranges::fill(staying, Choice{});
            std::uint8_t* const next = next_legs(target, leg);
            for (auto arc = arcs_[leg].rbegin(); arc != arcs_[leg].rend(); ++arc) {
                Choice then = onward[arc->to];
                then.offer(arc->last ? Choice{} : staying[arc->to]);
                then = arc->to == target ? Choice{.cost = 0} : then;
                next[arc->to] = then.leg;
                staying[arc->from] = {
                    then.cost + kLinkCost + crowding(link_loads_[arc->channel] * per_load) +
                        kClassLoadCost * crowding(arc->load * classes_ * per_load),
                    static_cast<std::uint8_t>(leg)};
            }
            for (std::uint32_t router = 0; router < routers_; ++router) {
                onward[router].offer(staying[router]);
                any[router].offer(staying[router]);
            }
        }
        any[target] = {.cost = 0};
        bool complete = true;
        for (std::uint32_t router = 0; router < routers_; ++router) {
            next_legs(target, plan_.legs.size())[router] = any[router].leg;
            complete = complete && (endpoints_[router] == 0 || any[router].cost < kNoWay);
        }
        return complete;
    }

    /// Those of a flit from each endpoint to each endpoint of `target`, `sign` times.
    void add_loads(std::uint32_t target, double sign) {
        const auto send_on = [&](std::size_t came_in, std::uint32_t router, double flow) {
            if (const std::uint8_t leg = next_legs(target, came_in)[router];
                leg != DetourPlan::kNoLeg) {
                flows_[std::size_t{leg} * routers_ + router] += flow;
            }
        };
        for (std::uint32_t router = 0; router < routers_; ++router) {
            send_on(plan_.legs.size(), router, sign * endpoints_[router] * endpoints_[target]);
        }
        for (std::size_t leg = 0; leg < arcs_.size(); ++leg) {
            for (Arc& arc : arcs_[leg]) {
                if (const double flow = std::exchange(flows_[leg * routers_ + arc.from], 0);
                    flow != 0) {
                    arc.load += flow * arc.cycles_per_flit;
                    link_loads_[arc.channel] += flow * arc.cycles_per_flit;
                    send_on(leg, arc.to, flow);
                }
            }
        }
    }

    const Topology& topology_;
    std::uint32_t routers_;
    DetourPlan plan_;
    unsigned classes_;
    /// By router.
    std::vector<unsigned> endpoints_;
    /// By leg.
    std::vector<std::vector<Arc>> arcs_;
    /// By channel: pairs of endpoints, times the cycles that the link takes for a flit.
    std::vector<double> link_loads_;
    /// Within `add_loads`: what leaves each router in each leg.
    std::vector<double> flows_;
};

}  // namespace

std::vector<DetourLeg> detour_legs(const Cube& cube, const Course& course, unsigned classes) {
    std::vector<DetourLeg> legs;
    for (unsigned vc_class = 0; vc_class < classes; ++vc_class) {
        for (unsigned turn = 0; turn < cube.radix.size(); ++turn) {
            const unsigned dimension = course.dimension(turn);
            for (const bool minus : {false, true}) {
                if (course.allows(minus) && !(cube.hypercube && minus)) {
                    legs.push_back({dimension, minus, cube_edge(cube, dimension, minus), vc_class});
                }
            }
        }
    }
    return legs;
}

std::optional<DetourPlan> plan_detours(const Topology& topology, std::vector<DetourLeg> legs) {
    return DetourPlanner(topology, std::move(legs)).run();
}

}  // namespace cubenoc
