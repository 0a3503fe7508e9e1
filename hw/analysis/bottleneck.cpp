// Finds what limits a demand, from its channel loads.
#include "hw/analysis/paths.hpp"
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
    const bool half = peer && topology.link().duplex == Duplex::half;
    return loads.out[topology.channel(port)] + (half ? loads.out[topology.channel(*peer)] : 0);
}

void offer_links(const Topology& topology, const ChannelLoads& loads, Busiest& busiest) {
    const char* both = topology.link().duplex == Duplex::half ? " and back" : "";
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        for (PortId port{router}; port.port < topology.link_ports(router); ++port.port) {
            busiest.offer(link_load(topology, loads, port),
                          [&] { return fmt::format("link {}{}", topology.name(port), both); });
        }
    }
}

/// Every minimal path of a packet crosses the same planes of a dimension, except that half way
/// round an even ring it may go either way; there only the dimension's total is fixed.
void offer_planes(const Topology& topology, const ChannelLoads& loads, unsigned dimension,
                  Busiest& busiest) {
    const Cube& cube = *topology.graph().cube;
    const unsigned k = cube.radix[dimension];
    const bool pooled = cube.wraps && k % 2 == 0;
    const unsigned lanes = topology.link().lanes;
    std::vector<double> planes(2 * k);
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        const unsigned x = coordinate(cube, router, dimension);
        for (const unsigned minus : {0U, 1U}) {
            // All lanes of an edge carry the same.
            const PortId port{router, cube_edge(cube, dimension, minus == 1) * lanes};
            planes[pooled ? 0 : 2 * x + minus] += link_load(topology, loads, port);
        }
    }
    const double edges = pooled ? 2 * topology.routers() : topology.routers() / k;
    for (unsigned plane = 0; plane < planes.size(); ++plane) {
        busiest.offer(planes[plane] / edges, [&] {
            return fmt::format("the links of dimension {}{}", dimension,
                               pooled ? "" : fmt::format(" that leave coordinate {}", plane / 2));
        });
    }
}

}  // namespace

Bottleneck bottleneck(const Design& design, const ChannelLoads& loads) {
    const Topology& topology = *design.topology;
    Busiest busiest;
    if (!loads.routers_choose) {
        offer_links(topology, loads, busiest);
    } else if (topology.graph().cube && properties_of(*design.routing).minimal) {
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
        busiest.offer(loads.injected[topology.channel(port)],
                      [&] { return "injection at " + owner(); });
        busiest.offer(loads.out[topology.channel(port)], [&] { return "ejection at " + owner(); });
        busiest.offer(memory ? 0 : loads.beside[core],
                      [&] { return fmt::format("the way to core {} within its node", core); });
    }
    Bottleneck found = busiest.found();
    found.on_link = found.load == of_links;
    return found;
}

}  // namespace cubenoc
