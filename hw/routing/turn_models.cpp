// Minimal adaptive routing on a mesh of two dimensions that needs only one VC, because it forbids
// enough turns to break every cycle. West is the - direction of the dimension that comes first in
// the course, and a column is a line along the other one.
#include <cubenoc/registry.hpp>

#include "hw/base/require.hpp"
#include "hw/routing/cube_routing.hpp"

namespace cubenoc {
namespace {

class TurnModel : public CubeRouting {
public:
    RoutingNeeds needs() const final { return {}; }

    Route route(PortId input, const Header& header) const final {
        const std::uint64_t differing = difference(input.router, header.destination);
        if (differing == 0) {
            return {};
        }
        const Way first = way(input.router, header.destination, differing, 0);
        const std::uint64_t rest = differing & ~first.dimension.field;
        if (rest == 0) {
            return {.ports = first.ports()};
        }
        const Choice allowed = choice(input, header.destination, first);
        return {.ports =
                    (allowed.row ? first.ports() : 0) |
                    (allowed.column ? way(input.router, header.destination, rest, 0).ports() : 0)};
    }

protected:
    /// Whether a head may go on along its row, and along its column.
    struct Choice {
        bool row;
        bool column;
    };

    TurnModel(std::string_view name, const Topology& topology, const RoutingOptions& options)
        : CubeRouting(name, topology, options), topology_(topology) {
        require_no_rings(name, topology);
        if (topology.graph().cube->radix.size() != 2) {
            refuse("router.routing={} needs a mesh of two dimensions; on a {} use duato", name,
                   topology.graph().description);
        }
    }

    /// For a head that has reached neither its row nor its column.
    virtual Choice choice(PortId input, RouterId destination, const Way& along_row) const = 0;

    RoutingProperties turn_properties(std::string proof, RtlVariant variant) const {
        return {.reads = {.source = false, .core = false},
                .deadlock_proof = std::move(proof),
                .minimal = true,
                .course = CubeRouting::properties().course,
                .uniform_load = even_uniform_load(topology_),
                .rtl_logic = 0,  // ROUTING_DOR
                .rtl_variant = variant};
    }

private:
    const Topology& topology_;
};

/// Glass and Ni's: a packet makes all its hops to the west before any other.
class WestFirst final : public TurnModel {
public:
    WestFirst(const Topology& topology, const RoutingOptions& options)
        : TurnModel("west_first", topology, options) {}

    RoutingProperties properties() const override {
        return turn_properties("no packet turns to the west", RtlVariant::west_first);
    }

private:
    Choice choice(PortId /*input*/, RouterId /*destination*/, const Way& along_row) const override {
        return {.row = true, .column = !along_row.minus};
    }
};

/// Chiu's: a packet leaves the eastward direction only in an odd column, and turns to the west only
/// in an even one.
class OddEven final : public TurnModel {
public:
    OddEven(const Topology& topology, const RoutingOptions& options)
        : TurnModel("odd_even", topology, options) {}

    RoutingProperties properties() const override {
        return turn_properties(
            "no column has both a turn from the eastward direction and a turn to the west",
            RtlVariant::odd_even);
    }

private:
    Choice choice(PortId input, RouterId destination, const Way& along_row) const override {
        const unsigned column = coordinate_in(along_row.dimension, input.router);
        const bool odd = column % 2 == 1;
        if (along_row.minus) {
            return {.row = true, .column = !odd};
        }
        const bool came_eastward =
            (bit<PortMask>(input.port) & along_row.dimension.minus_ports) != 0;
        const bool last_hop = coordinate_in(along_row.dimension, destination) == column + 1;
        // The last hop to the east must not end in an even column, where the packet could not turn.
        return {.row = !(odd && last_hop), .column = odd || !came_eastward};
    }
};

const DefaultRegistration<RoutingBuilder> kWestFirst{"west_first", {build_routing<WestFirst>}};
const DefaultRegistration<RoutingBuilder> kOddEven{"odd_even", {build_routing<OddEven>}};

}  // namespace
}  // namespace cubenoc
