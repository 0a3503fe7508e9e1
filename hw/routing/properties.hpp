// What a routing function declares about itself, for the analyses and the RTL's parameters. Every
// default is the safe one: a function that declares nothing is followed packet by packet, and the
// RTL holds it as a table.
#pragma once

#include <cubenoc/routing.hpp>

#include <optional>
#include <string>

namespace cubenoc {

/// What an answer may depend on, beside the router, the destination router, the phase and the
/// source's draws.
struct RoutingInputs {
    /// The source core and the virtual network.
    bool source = true;
    /// The destination's index among the cores of its router.
    bool core = true;
    /// The input port, and the class in which the head came.
    bool input = true;
};

struct RoutingProperties {
    RoutingInputs reads;

    /// Why no dependency cycle can close while each class has VCs of its own, in a sentence. On a
    /// large network the deadlock check gives this in place of building the graph.
    std::string deadlock_proof;

    /// Every route is a shortest path, whichever ports the routers choose.
    bool minimal = false;
    /// No router chooses between neighbours: the source's draws fix the routers on a packet's way.
    bool oblivious = false;
    /// On a cube, Route::ports correct the lowest dimension first, the shorter way round, and treat
    /// all rings of a dimension alike. They lead to the destination, by way of the drawn
    /// Header::intermediate if the function needs one.
    bool dimension_order = false;

    /// Which way a packet goes half way round a ring.
    Ties ties = Ties::parity;
    /// An answer depends on at most one bit of Header::ties, so an analysis may try both values at
    /// each router and need not go through all draws.
    bool independent_ties = false;

    /// It draws nothing, is not adaptive and leaves the phase at 0, so a table file can hold it.
    bool table = false;
    /// A table that needs no entries for the routes that a workload does not use.
    bool partial = false;
    /// Where symmetry gives a formula: the load on an edge that leaves a router, when each host
    /// sends one flit, spread over all hosts.
    std::function<double(RouterId router, unsigned edge)> uniform_load;

    /// If the RTL has logic for the function: the ROUTING_* constant of cubenoc_pkg that selects
    /// it.
    std::optional<unsigned> rtl_logic;
};

/// The base of a routing function that has something to declare.
class DeclaredRouting : public Routing {
public:
    virtual RoutingProperties properties() const = 0;
};

/// The defaults, unless `routing` is a DeclaredRouting.
RoutingProperties properties_of(const Routing& routing);

}  // namespace cubenoc
