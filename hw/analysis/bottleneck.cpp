// Finds what limits a demand, from its channel loads.
#include "hw/analysis/paths.hpp"
#include "hw/design/rates.hpp"
#include "hw/routing/properties.hpp"
#include "hw/topology/endpoints.hpp"

#include <fmt/core.h>

namespace cubenoc {
namespace {

class Busiest {
public:
    /// Among loads that differ only by rounding, the first stays.
    template <class Name>
    void offer(double load, const Name& name) {
        if (load > found_.load * (1 + 1e-9)) {
            found_ = {load, name()};
        }
    }
    Bottleneck found() const { return found_; }

private:
    Bottleneck found_;
};

double link_load(const Topology& topology, const ChannelLoads& loads, PortId port) {
    const std::optional<PortId> peer = topology.peer(port);
    const bool half = peer && topology.link(port).duplex == Duplex::half;
    return loads.out[topology.channel(port)] + (half ? loads.out[topology.channel(*peer)] : 0);
}

void offer_links(const Topology& topology, const ChannelLoads& loads, Busiest& busiest) {
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        for (PortId port{router}; port.port < topology.link_ports(router); ++port.port) {
            const LinkParameters link = topology.link(port);
            busiest.offer(link_load(topology, loads, port) * link_rate(link).cycles, [&] {
                return fmt::format("{}link {}{}", link.cycles_per_flit > 0 ? "die " : "",
                                   topology.name(port),
                                   link.duplex == Duplex::half ? " and back" : "");
            });
        }
    }
}

/// Links among which routers may move a load, but which it cannot leave.
struct LinkGroup {
    double load = 0;
    double flits_per_cycle = 0;
};

/// Every minimal path of a packet crosses the same planes of a dimension, except that half way
/// round an even ring it may go either way; there only the dimension's total is fixed. Both ways
/// cross as many die links if the ring has an even number of dies in a row.
void offer_planes(const Topology& topology, const ChannelLoads& loads, unsigned dimension,
                  Busiest& busiest) {
    const Cube& cube = *topology.graph().cube;
    const unsigned k = cube.radix[dimension];
    const bool pooled = cube.wraps && k % 2 == 0;
    const bool dies_apart = !cube.dies.empty() && cube.dies[dimension] % 2 == 0 && !cube.folded;
    std::vector<LinkGroup> groups(2 * k);
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        const unsigned x = coordinate(cube, router, dimension);
        for (const unsigned minus : {0U, 1U}) {
            // All lanes of an edge carry the same.
            const PortId port{router,
                              cube_edge(cube, dimension, minus == 1) * topology.link().lanes};
            const LinkParameters link = topology.link(port);
            const bool between_dies = dies_apart && link.cycles_per_flit > 0;
            LinkGroup& group = groups[pooled ? unsigned{between_dies} : 2 * x + minus];
            // A pool has both directions of each link.
            const double share = pooled && link.duplex == Duplex::half ? 0.5 : 1;
            group.load += share * link_load(topology, loads, port);
            group.flits_per_cycle += share / link_rate(link).cycles;
        }
    }
    for (unsigned number = 0; number < groups.size(); ++number) {
        const LinkGroup& group = groups[number];
        busiest.offer(group.load == 0 ? 0 : group.load / group.flits_per_cycle, [&] {
            return fmt::format("the {}links of dimension {}{}", pooled && number == 1 ? "die " : "",
                               dimension,
                               pooled ? "" : fmt::format(" that leave coordinate {}", number / 2));
        });
    }
}

bool all_routes_are_minimal(const Design& design) {
    return std::ranges::all_of(by_routing(design), [](const RoutedVnets& function) {
        return properties_of(*function.design.routing).minimal;
    });
}

}  // namespace

Bottleneck bottleneck(const Design& design, const ChannelLoads& loads) {
    const Topology& topology = *design.topology;
    Busiest busiest;
    if (!loads.routers_choose) {
        offer_links(topology, loads, busiest);
    } else if (topology.graph().cube && all_routes_are_minimal(design)) {
        for (unsigned dimension = 0; dimension < topology.graph().cube->radix.size(); ++dimension) {
            offer_planes(topology, loads, dimension, busiest);
        }
    }
    const double of_links = busiest.found().load;
    for (std::uint32_t core = 0; core < topology.endpoints(); ++core) {
        const bool memory = is_memory(topology, CoreId{core});
        const PortId port = topology.core_port(CoreId{core});
        const auto owner = [&] {
            return topology.node().shared && !memory ? "router " + topology.name(port.router)
                                                     : endpoint_name(topology, CoreId{core});
        };
        const double pace = rate_at(topology, port).cycles_per_flit();
        busiest.offer(loads.injected[topology.channel(port)] * pace,
                      [&] { return "injection at " + owner(); });
        busiest.offer(loads.out[topology.channel(port)] * pace,
                      [&] { return "ejection at " + owner(); });
        busiest.offer(memory ? 0 : loads.beside[core],
                      [&] { return fmt::format("the way to core {} within its node", core); });
    }
    Bottleneck found = busiest.found();
    found.on_link = found.load == of_links;
    return found;
}

}  // namespace cubenoc
