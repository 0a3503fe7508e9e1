// Duato's fully adaptive minimal routing, with dimension order on the escape VCs.
#include <cubenoc/registry.hpp>

#include "hw/routing/cube_routing.hpp"

namespace cubenoc {
namespace {

class Duato final : public CubeRouting {
public:
    Duato(const Topology& topology, const RoutingOptions& options)
        : CubeRouting("duato", topology, options) {}

    RoutingNeeds needs() const override {
        return {.classes = dateline_classes(), .adaptive = true, .random_ties = random_ties()};
    }

    RoutingProperties properties() const override {
        RoutingProperties declared = dimension_order_properties("on the escape VCs ");
        declared.minimal = true;
        declared.rtl_logic = 1;  // ROUTING_DUATO
        return declared;
    }

    Route route(PortId input, const Header& header) const override {
        Route answer;
        for (std::uint64_t left = difference(input.router, header.destination); left != 0;) {
            const Way next = way(input.router, header.destination, left, header.ties);
            if (answer.ports == 0) {
                // A packet may join the escape VCs anywhere, so the class cannot rest on its past.
                answer.ports = next.ports();
                answer.vc_class = wraps() && !next.wrap_ahead() ? 1 : 0;
            }
            answer.adaptive_ports |= next.tie ? next.both_ports() : next.ports();
            left &= ~next.dimension.field;
        }
        return answer;
    }
};

const Registration<RoutingBuilder> kDuato{"duato", {build_routing<Duato>}};

}  // namespace
}  // namespace cubenoc
