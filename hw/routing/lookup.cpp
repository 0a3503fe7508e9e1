#include "hw/routing/lookup.hpp"

#include "hw/routing/properties.hpp"
#include "hw/topology/endpoints.hpp"

#include <fmt/core.h>

namespace cubenoc {

Header head_for(const Topology& topology, CoreId destination) {
    const RouterId router = topology.router_of(destination);
    return {.destination = router,
            .intermediate = router,
            .core = static_cast<std::uint8_t>(place_of(topology, destination)),
            .head = true};
}

Route table_entry(const Design& design, PortId input, CoreId destination, unsigned vc_class) {
    Header header = head_for(*design.topology, destination);
    header.vc_class = static_cast<std::uint8_t>(vc_class);
    return design.routing->route(input, header);
}

void refuse_missing_route(const Topology& topology, const Routing& routing, PortId input,
                          const Header& head) {
    const RoutingProperties properties = properties_of(routing);
    if (!properties.partial) {
        return;
    }
    const RoutingInputs& reads = properties.reads;
    throw MissingRoute(fmt::format(
        "router.table has no row for router {} and destination {}{}{}, and a packet would need one",
        topology.name(input.router), topology.name(head.destination),
        reads.core ? fmt::format(", core {}", head.core) : "",
        reads.input ? fmt::format(", input {}, class {}", input.port, head.vc_class) : ""));
}

}  // namespace cubenoc
