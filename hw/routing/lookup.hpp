// Asks a routing function about a packet outside a simulation.
#pragma once

#include <cubenoc/routing.hpp>

namespace cubenoc {

/// The header with which a packet for `destination` starts, before the source's draws.
Header head_for(const Topology& topology, CoreId destination);

/// The entry of `input.router`. It has no ports at the destination, and may have none for a
/// combination that no packet meets.
Route table_entry(const Design& design, PortId input, CoreId destination, unsigned vc_class);

/// A partial table has no rule for a packet that it was asked about.
class MissingRoute : public InvalidInput {
public:
    using InvalidInput::InvalidInput;
};

/// For a head that `routing` has given no port at `input`, short of its destination. Throws
/// MissingRoute if `routing` is a partial table.
void refuse_missing_route(const Topology& topology, const Routing& routing, PortId input,
                          const Header& head);

}  // namespace cubenoc
