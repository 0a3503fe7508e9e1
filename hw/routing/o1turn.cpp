// O1TURN: the source draws whether a packet takes the dimensions in their order or in the reverse
// one. Each of the two has a class of VCs, which also tells the later routers what was drawn.
#include <cubenoc/registry.hpp>

#include "hw/routing/cube_routing.hpp"

namespace cubenoc {
namespace {

class O1turn final : public CubeRouting {
public:
    O1turn(const Topology& topology, const RoutingOptions& options)
        : CubeRouting("o1turn", topology, options), topology_(topology) {
        require_no_rings("o1turn", topology);
    }

    RoutingNeeds needs() const override { return {.classes = 2, .random_ties = true}; }

    RoutingProperties properties() const override {
        return {
            .reads = {.source = false, .core = false},
            .deadlock_proof = "each class has its own VCs, and takes the dimensions in one order",
            .minimal = true,
            .oblivious = true,
            .course = CubeRouting::properties().course,
            .independent_ties = true,
            .uniform_load = even_uniform_load(topology_),
            .rtl_logic = 0,  // ROUTING_DOR
            .rtl_variant = RtlVariant::either_order};
    }

    Route route(PortId input, const Header& header) const override {
        const std::uint64_t differing = difference(input.router, header.destination);
        if (differing == 0) {
            return {};
        }
        const bool from_link = input.port < topology_.link_ports(input.router);
        const auto reversed =
            static_cast<std::uint8_t>((from_link ? header.vc_class : header.ties) & 1U);
        const std::uint64_t next = reversed != 0 ? std::bit_floor(differing) : differing;
        return {.ports = way(input.router, header.destination, next, 0).ports(),
                .vc_class = reversed};
    }

private:
    const Topology& topology_;
};

const DefaultRegistration<RoutingBuilder> kO1turn{"o1turn", {build_routing<O1turn>}};

}  // namespace
}  // namespace cubenoc
