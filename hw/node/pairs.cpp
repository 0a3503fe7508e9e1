#include "hw/node/pairs.hpp"

#include "hw/flit/pair_hash.hpp"
#include "hw/routing/lookup.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {

Draws pair_draws(const Design& design, unsigned vnet, CoreId source, CoreId destination) {
    return draw_for(design, vnet, source, destination, Random(index(source), index(destination)));
}

// The routers choose lanes by the same hash, so with as many ports as lanes no two ports meet.
std::uint8_t pair_port(const Topology& topology, CoreId source, CoreId destination) {
    Header head = head_for(topology, destination);
    head.source = source;
    return static_cast<std::uint8_t>(
        PairHash(cube_of(topology), head)
            .port(low_bits<PortMask>(endpoint_ports(topology, source))));
}

}  // namespace cubenoc
