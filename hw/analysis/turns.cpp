#include "hw/analysis/turns.hpp"

#include "hw/analysis/cube_turns.hpp"
#include "hw/analysis/route_graph.hpp"
#include "hw/routing/lookup.hpp"
#include "hw/routing/properties.hpp"
#include "hw/topology/endpoints.hpp"

#include <algorithm>
#include <numeric>

namespace cubenoc {
namespace {

class TurnWalker {
public:
    TurnWalker(const Design& design, const std::function<void(const Turn&)>& visit)
        : topology_(*design.topology),
          visit_(visit),
          routes_(design),
          by_source_(properties_of(*design.routing).reads.source),
          own_draw_(own_draw_of(*design.routing)),
          draws_(std::uint64_t{routes_.tie_draws()} * routes_.intermediate_draws()),
          entering_(topology_.channels()) {}

    /// `flows` all have one destination. They may stand for `cores` cores from there on, alike.
    void walk(std::span<const CoreFlow> flows, unsigned cores) {
        for (const CoreFlow& flow : flows) {
            if (flow.weight > 0 && !share_port(topology_, flow.source, flow.destination)) {
                enter(flow);
            }
            if (by_source_ || &flow == &flows.back()) {
                follow(flow, cores);
            }
        }
    }

    bool has_choice() const { return choice_; }

private:
    void enter(const CoreFlow& flow) {
        const unsigned ports = endpoint_ports(topology_, flow.source);
        for (unsigned port = 0; port < ports; ++port) {
            const PortId entry = topology_.core_port(flow.source, port);
            double& weight = entering_[topology_.channel(entry)];
            if (weight == 0) {
                entries_.push_back(entry);
            }
            weight += flow.weight / ports;
        }
    }

    /// The part of `weight` for which `source` draws what `head` holds.
    double with_draw(double weight, RouterId source, const Header& head) const {
        return own_draw_ == nullptr
                   ? weight / draws_
                   : weight * own_draw_->chance(source, head.destination, head.intermediate) /
                         routes_.tie_draws();
    }

    void follow(const CoreFlow& flow, unsigned cores) {
        Header head = head_for(topology_, flow.destination);
        head.source = flow.source;
        for (std::uint64_t draw = 0; draw < draws_; ++draw) {
            const Header drawn = routes_.with_draw(head, draw);
            weights_.clear();
            for (const PortId entry : entries_) {
                weights_.push_back(
                    with_draw(entering_[topology_.channel(entry)], entry.router, drawn));
            }
            if (std::ranges::all_of(weights_, std::logical_not())) {
                continue;
            }
            routes_.explore(drawn, entries_);
            weights_.resize(routes_.places().size());
            for (const std::uint32_t place : routes_.order()) {
                if (weights_[place] > 0) {
                    leave(routes_.places()[place], weights_[place], flow.destination, cores);
                }
            }
        }
        for (const PortId entry : entries_) {
            entering_[topology_.channel(entry)] = 0;
        }
        entries_.clear();
    }

    void leave(const RouteGraph::Place& place, double weight, CoreId destination, unsigned cores) {
        const auto steps = routes_.steps(place);
        if (steps.empty()) {
            const unsigned first = topology_.core_port(destination).port;
            const unsigned ports =
                topology_.node().shared ? 1 : cores * endpoint_ports(topology_, destination);
            for (unsigned port = first; port < first + ports; ++port) {
                visit_({place.input, port, place.vc_class, 0, weight / ports});
            }
        }
        const auto next_router = [&](const RouteGraph::Step& step) {
            return routes_.places()[step.to].input.router;
        };
        for (const RouteGraph::Step& step : steps) {
            choice_ = choice_ || next_router(step) != next_router(steps.front());
            if (!step.adaptive) {
                weights_[step.to] += weight * step.share;
                visit_(
                    {place.input, step.port, place.vc_class, step.vc_class, weight * step.share});
            }
        }
    }

    const Topology& topology_;
    const std::function<void(const Turn&)>& visit_;
    RouteGraph routes_;
    /// Otherwise all sources are followed together.
    bool by_source_;
    const IntermediateDraw* own_draw_;
    std::uint64_t draws_;
    /// By channel; not 0 at `entries_`.
    std::vector<double> entering_;
    std::vector<PortId> entries_;
    std::vector<double> weights_;
    bool choice_ = false;
};

void walk_uniform(const Design& design, double each, TurnWalker& walker) {
    const Topology& topology = *design.topology;
    const bool by_core = properties_of(*design.routing).reads.core;
    std::vector<CoreFlow> flows(topology.cores());
    for (std::uint32_t destination = 0; destination < topology.cores();) {
        const unsigned cores =
            by_core ? 1 : topology.cores(topology.router_of(CoreId{destination}));
        for (std::uint32_t source = 0; source < topology.cores(); ++source) {
            flows[source] = {CoreId{source}, CoreId{destination}, each * cores / topology.cores()};
        }
        walker.walk(flows, cores);
        destination += cores;
    }
}

}  // namespace

bool for_each_turn(const Design& design, const Demand& demand,
                   const std::function<void(const Turn&)>& visit) {
    TurnWalker walker(design, visit);
    if (demand.uniform > 0 && has_cube_turns(design)) {
        for_each_cube_turn(design, demand.uniform, visit);
    } else if (demand.uniform > 0) {
        walk_uniform(design, demand.uniform, walker);
    }
    std::vector<CoreFlow> flows = demand.flows;
    std::ranges::stable_sort(flows, {}, &CoreFlow::destination);
    for (auto first = flows.begin(); first != flows.end();) {
        const auto end = std::ranges::upper_bound(first, flows.end(), first->destination, {},
                                                  &CoreFlow::destination);
        walker.walk({first, end}, 1);
        first = end;
    }
    // A tie that the source draws is no choice of a router's.
    return walker.has_choice() && !properties_of(*design.routing).oblivious;
}

void for_each_turn_among(const Design& design, std::span<const CoreId> cores,
                         const std::function<void(const Turn&)>& visit) {
    TurnWalker walker(design, visit);
    std::vector<CoreFlow> flows(cores.size());
    for (const CoreId destination : cores) {
        std::ranges::transform(cores, flows.begin(), [&](CoreId source) {
            return CoreFlow{source, destination};
        });
        walker.walk(flows, 1);
    }
}

double uniform_pairs_followed(const Design& design) {
    const Topology& topology = *design.topology;
    if (!has_cube_turns(design)) {
        return static_cast<double>(topology.routers()) * topology.cores();
    }
    const std::vector<unsigned>& radix = topology.graph().cube->radix;
    return std::accumulate(radix.begin(), radix.end(), 0.0,
                           [](double pairs, double k) { return pairs + k * k; });
}

}  // namespace cubenoc
