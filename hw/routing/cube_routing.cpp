#include "hw/routing/cube_routing.hpp"

#include "hw/base/require.hpp"
#include "hw/topology/faults.hpp"
#include "hw/topology/floorplan.hpp"

#include <algorithm>
#include <numeric>

namespace cubenoc {

CubeRouting::CubeRouting(std::string_view name, const Topology& topology,
                         const RoutingOptions& options)
    : places_(topology.routers()) {
    if (!topology.graph().cube) {
        refuse("router.routing={} needs a torus, mesh or hypercube; on a {} use table", name,
               topology.graph().description);
    }
    if (has_holes(topology.graph())) {
        refuse("router.routing={} cannot go round the holes of the {}; use auto", name,
               topology.graph().description);
    }
    const Cube& cube = *topology.graph().cube;
    course_ = course_on(cube, options);
    wraps_ = cube.wraps;
    const bool has_ties = wraps_ && !one_way() &&
                          std::ranges::any_of(cube.radix, [](unsigned k) { return k % 2 == 0; });
    ties_ = has_ties ? options.ties() : Ties::parity;

    unsigned shift = 0;
    for (unsigned turn = 0; turn < cube.radix.size(); ++turn) {
        const unsigned number = course_.dimension(turn);
        const std::uint32_t stride =
            std::accumulate(cube.radix.begin(), cube.radix.begin() + number, 1U, std::multiplies());
        const unsigned k = cube.radix[number];
        const unsigned width = std::bit_width(k - 1);
        const PortMask plus = topology.edge_ports(cube_edge(cube, number, false));
        const PortMask minus = topology.edge_ports(cube_edge(cube, number, true));
        const PortMask either = ties_ == Ties::both && k == 2 ? plus | minus : 0;
        dimensions_[number] = {.number = number,
                               .radix = k,
                               .shift = shift,
                               .field = low_bits<std::uint64_t>(width) << shift,
                               .plus_ports = plus | either,
                               .minus_ports = minus | either};
        std::fill_n(dimension_of_bit_.begin() + shift, width, number);
        for (std::uint32_t router = 0; router < places_.size(); ++router) {
            places_[router] |= std::uint64_t{router / stride % k} << shift;
        }
        shift += width;
    }
}

void CubeRouting::require_no_rings(std::string_view name, const Topology& topology) {
    if (topology.graph().cube->wraps) {
        refuse("router.routing={} is for meshes; on a {} use dor, duato or valiant", name,
               topology.graph().description);
    }
}

decltype(RoutingProperties::uniform_load) CubeRouting::even_uniform_load(const Topology& topology) {
    if (has_faults(topology)) {
        return nullptr;
    }
    return [&topology](RouterId router, unsigned edge) {
        const auto [dimension, below] = cut_of(topology, router, edge);
        const double k = topology.graph().cube->radix[dimension];
        return below * (k - below) / k;
    };
}

RoutingProperties CubeRouting::dimension_order_properties(std::string_view where) const {
    return {.reads = {.source = false, .core = false},
            .deadlock_proof = fmt::format("{}dimensions are taken in {} order, and {}", where,
                                          course_.order.empty() ? "rising" : "a fixed",
                                          wraps_ ? "in each ring each class leaves one link unused"
                                                 : "each in one direction"),
            .dimension_order = true,
            .course = course_,
            .ties = ties_,
            .independent_ties = true};
}

}  // namespace cubenoc
