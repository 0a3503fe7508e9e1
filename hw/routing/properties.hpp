// What a routing function declares about itself, for the analyses and the RTL's parameters. Every
// default is the safe one: a function that declares nothing is followed packet by packet, and the
// RTL holds it as a table.
#pragma once

#include <cubenoc/random.hpp>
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

/// The way through a cube.
struct Course {
    /// The dimensions in the order of their correction. Empty for the rising order.
    std::vector<unsigned> order;
    Direction direction = Direction::shortest;

    unsigned dimension(unsigned turn) const { return order.empty() ? turn : order[turn]; }
    /// Whether packets may go that way along a dimension.
    bool allows(bool minus) const {
        return direction != (minus ? Direction::plus : Direction::minus);
    }
};

/// What the options ask for on that cube. Throws InvalidInput for an order that does not fit it.
Course course_on(const Cube& cube, const RoutingOptions& options);

/// The VARIANT_* constants of cubenoc_pkg, which change what the RTL's logic or table gives.
enum class RtlVariant : std::uint8_t {
    plain,
    // These three build on dimension order.
    west_first,
    odd_even,
    either_order,
    /// A table. Of its ports for the destination, a head takes those that it also has for the drawn
    /// router, if there are any.
    guided,
    /// A packet leaves for its core on the VCs of its class, and not on any.
    ejects_in_class,
};

struct RoutingProperties {
    RoutingInputs reads;

    /// Why no dependency cycle can close while each class has VCs of its own, in a sentence. On a
    /// large network the deadlock check gives this in place of building the graph.
    std::string deadlock_proof;

    /// Every route is a shortest path in its `course`'s direction, whichever ports the routers
    /// choose.
    bool minimal = false;
    /// No router chooses between neighbours: the source's draws fix the routers on a packet's way.
    bool oblivious = false;
    /// On a cube, Route::ports correct one dimension after another as `course` says, and treat all
    /// rings of a dimension alike. They lead to the destination, by way of the drawn
    /// Header::intermediate if the function needs one.
    bool dimension_order = false;

    Course course;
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
    RtlVariant rtl_variant = RtlVariant::plain;
};

/// How a source draws Header::intermediate, if not among all routers alike.
class IntermediateDraw {
public:
    virtual ~IntermediateDraw() = default;
    virtual RouterId draw(RouterId source, RouterId destination, Random& random) const = 0;
    /// That of drawing `intermediate`.
    virtual double chance(RouterId source, RouterId destination, RouterId intermediate) const = 0;
};

/// The base of a routing function that has something to declare.
class DeclaredRouting : public Routing {
public:
    virtual RoutingProperties properties() const = 0;
    virtual const IntermediateDraw* own_draw() const { return nullptr; }
};

/// Null unless `routing` declares one. Under such a draw a packet to its own router stays there.
const IntermediateDraw* own_draw_of(const Routing& routing);

/// The defaults, unless `routing` is a DeclaredRouting.
RoutingProperties properties_of(const Routing& routing);

/// That of `design.routing`; see `routed_as` for a virtual network's own.
inline Direction direction_of(const Design& design) {
    return properties_of(*design.routing).course.direction;
}

}  // namespace cubenoc
