#include "hw/analysis/cube_turns.hpp"

#include "hw/routing/properties.hpp"
#include "hw/topology/faults.hpp"

#include <algorithm>
#include <numeric>

namespace cubenoc {
namespace {

/// The part of a turn that lies on one side of the switch, with the weight that takes it.
struct HalfTurn {
    unsigned port = 0;
    std::uint8_t vc_class = 0;
    double weight = 0;
};

/// What happens at one position of a ring or line, if each of its routers sends 1 to each other.
struct RingTurns {
    std::vector<HalfTurn> starting;
    std::vector<Turn> passing;
    std::vector<HalfTurn> ending;
};

void add_half_turn(std::vector<HalfTurn>& all, const HalfTurn& more) {
    const auto found = std::ranges::find_if(all, [&](const HalfTurn& known) {
        return known.port == more.port && known.vc_class == more.vc_class;
    });
    if (found == all.end()) {
        all.push_back(more);
    } else {
        found->weight += more.weight;
    }
}

void add_whole_turn(std::vector<Turn>& all, const Turn& more) {
    const auto found = std::ranges::find_if(all, [&](const Turn& known) {
        return known.input.port == more.input.port && known.output == more.output &&
               known.input_class == more.input_class && known.output_class == more.output_class;
    });
    if (found == all.end()) {
        all.push_back(more);
    } else {
        found->weight += more.weight;
    }
}

/// The ring or line of one dimension that passes router 0. It stands for all of that dimension.
class SampleRing {
public:
    SampleRing(const Design& design, unsigned dimension) {
        const Topology& topology = *design.topology;
        const std::vector<unsigned>& radix = topology.graph().cube->radix;
        stride_ = std::accumulate(radix.begin(), radix.begin() + dimension, 1U, std::multiplies());
        turns_.resize(radix[dimension]);
        std::vector<CoreId> cores;
        for (std::uint32_t position = 0; position < radix[dimension]; ++position) {
            cores.push_back(topology.first_core(RouterId{position * stride_}));
        }
        for_each_turn_among(design, cores, [&](const Turn& turn) {
            add(turn, topology.link_ports(turn.input.router));
        });
    }

    double radix() const { return static_cast<double>(turns_.size()); }
    const RingTurns& at(RouterId router) const { return turns_[position_of(router)]; }

private:
    std::size_t position_of(RouterId router) const {
        return index(router) / stride_ % turns_.size();
    }

    void add(const Turn& turn, unsigned link_ports) {
        RingTurns& turns = turns_[position_of(turn.input.router)];
        if (turn.input.port < link_ports && turn.output < link_ports) {
            add_whole_turn(turns.passing, turn);
        } else if (turn.input.port < link_ports) {
            add_half_turn(turns.ending, {turn.input.port, turn.input_class, turn.weight});
        } else if (turn.output < link_ports) {
            add_half_turn(turns.starting, {turn.output, turn.output_class, turn.weight});
        }
    }

    std::uint32_t stride_ = 1;
    std::vector<RingTurns> turns_;
};

class CubeTurns {
public:
    /// Each router sends `pair_weight` to each router.
    CubeTurns(const Design& design, double pair_weight,
              const std::function<void(const Turn&)>& visit)
        : topology_(*design.topology), pair_weight_(pair_weight), visit_(visit) {
        const Course course = properties_of(*design.routing).course;
        for (unsigned turn = 0; turn < topology_.graph().cube->radix.size(); ++turn) {
            rings_.emplace_back(design, course.dimension(turn));
        }
    }

    /// A packet that ends its way along a dimension here may have come from any coordinates in the
    /// earlier dimensions. One that starts along a dimension may go to any in the later ones.
    void visit_router(RouterId router) const {
        const std::vector<HalfTurn> cores = core_ports(router);
        std::vector<HalfTurn> arrived = cores;
        double sources = 1;
        for (const SampleRing& ring : rings_) {
            const RingTurns& turns = ring.at(router);
            const double destinations = topology_.routers() / sources / ring.radix();
            join(router, arrived, turns.starting, destinations);
            for (Turn turn : turns.passing) {
                turn.input.router = router;
                turn.weight *= sources * destinations * pair_weight_;
                visit_(turn);
            }
            for (const HalfTurn& input : turns.ending) {
                arrived.push_back({input.port, input.vc_class, input.weight * sources});
            }
            sources *= ring.radix();
        }
        // Cores that share a port reach each other beside the router.
        join(router, std::span(arrived).subspan(topology_.node().shared ? cores.size() : 0), cores,
             1);
    }

private:
    /// They share the router's traffic evenly.
    std::vector<HalfTurn> core_ports(RouterId router) const {
        const NodeParameters& node = topology_.node();
        const unsigned first = topology_.core_port(topology_.first_core(router)).port;
        const unsigned count = node.shared ? 1 : node.cores * node.ports;
        std::vector<HalfTurn> ports;
        for (unsigned port = first; port < first + count; ++port) {
            ports.push_back({.port = port, .weight = 1.0 / count});
        }
        return ports;
    }

    void join(RouterId router, std::span<const HalfTurn> inputs, std::span<const HalfTurn> outputs,
              double destinations) const {
        for (const HalfTurn& input : inputs) {
            for (const HalfTurn& output : outputs) {
                visit_({{router, input.port},
                        output.port,
                        input.vc_class,
                        output.vc_class,
                        input.weight * output.weight * destinations * pair_weight_});
            }
        }
    }

    const Topology& topology_;
    double pair_weight_;
    const std::function<void(const Turn&)>& visit_;
    /// In the order in which packets take them.
    std::vector<SampleRing> rings_;
};

}  // namespace

bool has_cube_turns(const Design& design) {
    const Topology& topology = *design.topology;
    const RoutingProperties properties = properties_of(*design.routing);
    return properties.dimension_order && properties.oblivious &&
           !design.routing->needs().intermediate && !has_faults(topology) &&
           topology.cores() == topology.routers() * topology.node().cores;
}

void for_each_cube_turn(const Design& design, double each,
                        const std::function<void(const Turn&)>& visit) {
    const Topology& topology = *design.topology;
    const CubeTurns turns(design, each * topology.node().cores / topology.routers(), visit);
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        turns.visit_router(RouterId{router});
    }
}

}  // namespace cubenoc
