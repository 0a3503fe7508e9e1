// Dimension-order routing: one dimension after another, and by default the shorter way round. Most
// runs use it, so the routers call it directly.
#pragma once

#include "hw/routing/cube_routing.hpp"

namespace cubenoc {

class DimensionOrder final : public CubeRouting {
public:
    DimensionOrder(const Topology& topology, const RoutingOptions& options)
        : CubeRouting("dor", topology, options) {}

    RoutingNeeds needs() const override {
        return {.classes = dateline_classes(), .random_ties = random_ties()};
    }

    RoutingProperties properties() const override {
        RoutingProperties declared = dimension_order_properties("");
        declared.minimal = true;
        declared.oblivious = true;
        declared.rtl_logic = 0;  // ROUTING_DOR
        return declared;
    }

    [[gnu::flatten]] Route route(PortId input, const Header& header) const override {
        const std::uint64_t differing = difference(input.router, header.destination);
        if (differing == 0) {
            return {};
        }
        const Way next = way(input.router, header.destination, differing, header.ties);
        const unsigned vc_class = dateline_class(next, bit<PortMask>(input.port), header.vc_class);
        return {.ports = next.ports(), .vc_class = static_cast<std::uint8_t>(vc_class)};
    }

    /// The number of routers in a row, from this one on, that give the head this one's answer.
    unsigned straight_routers(RouterId router, const Header& header) const {
        const std::uint64_t differing = difference(router, header.destination);
        if (differing == 0 || one_way()) {
            return 1;
        }
        const Way next = way(router, header.destination, differing, header.ties);
        const unsigned apart =
            std::abs(static_cast<int>(coordinate_in(next.dimension, router) -
                                      coordinate_in(next.dimension, header.destination)));
        return next.wrap_ahead() ? next.dimension.radix - apart : apart;
    }
};

}  // namespace cubenoc
