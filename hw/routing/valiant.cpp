#include "hw/routing/valiant.hpp"

#include <cubenoc/registry.hpp>

namespace cubenoc {
namespace {

const Registration<RoutingBuilder> kValiant{"valiant", {build_routing<Valiant>}};

}  // namespace

RoutingNeeds Valiant::needs() const {
    return {.classes = 2 * dateline_classes(), .random_ties = random_ties(), .intermediate = true};
}

RoutingProperties Valiant::properties() const {
    RoutingProperties declared =
        dimension_order_properties("each phase has its own VCs, on which ");
    declared.oblivious = true;
    declared.rtl_logic = 2;  // ROUTING_VALIANT
    return declared;
}

Route Valiant::route(PortId input, const Header& header) const {
    const unsigned phase = header.phase != 0 || input.router == header.intermediate ? 1 : 0;
    const RouterId target = phase == 1 ? header.destination : header.intermediate;
    const std::uint64_t differing = difference(input.router, target);
    if (differing == 0) {
        return {};
    }
    const Way next = way(input.router, target, differing, header.ties);
    // A new phase starts as if from a core's port.
    const PortMask from = phase == header.phase ? bit<PortMask>(input.port) : 0;
    const unsigned vc_class =
        phase * dateline_classes() + dateline_class(next, from, header.vc_class & 1U);
    return {.ports = next.ports(),
            .vc_class = static_cast<std::uint8_t>(vc_class),
            .phase = static_cast<std::uint8_t>(phase)};
}

}  // namespace cubenoc
