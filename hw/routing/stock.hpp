// Tells the library's own routing functions apart, for the parts that treat them specially: the
// RTL's parameters, and the analyses that need not follow every packet.
#pragma once

#include <cubenoc/routing.hpp>

namespace cubenoc {

/// `other` is a function registered from outside.
enum class RoutingKind : std::uint8_t { dor, duato, valiant, table, other };

RoutingKind routing_kind(const Routing& routing);
/// Of dor, duato or valiant; `parity` for any other, and on a network without ties.
Ties tie_rule(const Routing& routing);

/// A function of the destination core, the input port and the class alone. It draws nothing, is not
/// adaptive and leaves the phase at 0.
class TableRouting : public Routing {
public:
    /// What the entries depend on beside the destination router, so that a copy can leave out the
    /// rest. `input` stands for the input port and the class.
    struct Index {
        bool core = false;
        bool input = false;
    };
    virtual Index index_fields() const = 0;

    /// Why a table that the library made has no cycle while its classes have VCs of their own;
    /// empty for a user's table.
    virtual std::string proof() const { return {}; }

    /// For a table that symmetry makes even: the load on each edge that leaves `router`, when each
    /// host sends one flit, spread over all hosts.
    virtual std::optional<double> uniform_load(RouterId /*router*/, unsigned /*edge*/) const {
        return std::nullopt;
    }
};

/// The header with which a packet for `destination` starts, before the source's draws.
Header head_for(const Topology& topology, CoreId destination);

/// The entry of `input.router`. It has no ports at the destination, and may have none for a
/// combination that no packet meets.
Route table_entry(const Design& design, PortId input, CoreId destination, unsigned vc_class);

}  // namespace cubenoc
