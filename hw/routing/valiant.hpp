// Valiant's routing: dimension order to a router drawn at the source, and on to the destination.
#pragma once

#include "hw/routing/cube_routing.hpp"

namespace cubenoc {

class Valiant : public CubeRouting {
public:
    Valiant(const Topology& topology, const RoutingOptions& options,
            std::string_view name = "valiant")
        : CubeRouting(name, topology, options) {}

    RoutingNeeds needs() const final;
    RoutingProperties properties() const override;
    Route route(PortId input, const Header& header) const final;
};

}  // namespace cubenoc
