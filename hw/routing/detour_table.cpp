// The table that is generated for a cube with holes.
#include "hw/base/require.hpp"
#include "hw/routing/detours.hpp"
#include "hw/routing/tables.hpp"

namespace cubenoc {
namespace {

/// Each class leaves the others fewer VCs.
constexpr unsigned kMaxDetourClasses = 8;
/// Bytes. A cube whose plan would be larger is routed as any other graph.
constexpr std::uint64_t kMaxDetourEntries = std::uint64_t{1} << 28U;

class DetourTable final : public DeclaredRouting {
public:
    DetourTable(const Topology& topology, Course course, DetourPlan plan)
        : topology_(topology),
          course_(std::move(course)),
          plan_(std::move(plan)),
          classes_(plan_.legs.back().vc_class + 1),
          leg_of_input_(std::size_t{kMaxPorts} * classes_,
                        static_cast<std::uint8_t>(plan_.legs.size())) {
        const Cube& cube = *topology.graph().cube;
        const unsigned lanes = topology.link().lanes;
        for (std::size_t number = 0; number < plan_.legs.size(); ++number) {
            const DetourLeg& leg = plan_.legs[number];
            const unsigned first = cube_edge(cube, leg.dimension, !leg.minus) * lanes;
            for (unsigned port = first; port < first + lanes; ++port) {
                leg_of_input_[port * classes_ + leg.vc_class] = static_cast<std::uint8_t>(number);
            }
        }
    }

    RoutingNeeds needs() const override { return {.classes = classes_}; }

    RoutingProperties properties() const override {
        return {.reads = {.source = false, .core = false},
                .deadlock_proof =
                    "within a class, every route goes in dimension order and crosses no dateline",
                .course = course_,
                .table = true};
    }

    Route route(PortId input, const Header& header) const override {
        const std::size_t page = index(header.destination) * (plan_.legs.size() + 1) +
                                 leg_of_input_.at(input.port * classes_ + header.vc_class);
        const std::uint8_t next = plan_.next[page * topology_.routers() + index(input.router)];
        if (next == DetourPlan::kNoLeg) {
            return {};
        }
        return {.ports = topology_.edge_ports(plan_.legs[next].edge),
                .vc_class = static_cast<std::uint8_t>(plan_.legs[next].vc_class)};
    }

private:
    const Topology& topology_;
    Course course_;
    DetourPlan plan_;
    unsigned classes_;
    /// By input port and class, as DetourPlan::next counts legs.
    std::vector<std::uint8_t> leg_of_input_;
};

/// The routers that `start` reaches by the links of one direction.
std::vector<bool> reached_one_way(const Topology& topology, RouterId start, bool minus) {
    const Cube& cube = *topology.graph().cube;
    std::vector<bool> reached(topology.routers());
    std::vector<RouterId> queue{start};
    reached[index(start)] = true;
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (unsigned dimension = 0; dimension < cube.radix.size(); ++dimension) {
            const Edge& edge = topology.edges(queue[next])[cube_edge(cube, dimension, minus)];
            if (edge.connected && !reached[index(edge.peer)]) {
                reached[index(edge.peer)] = true;
                queue.push_back(edge.peer);
            }
        }
    }
    return reached;
}

/// All endpoints reach each other if core 0 reaches them all, with the direction and against it.
void require_one_way_reach(const Topology& topology, Direction direction) {
    const RouterId first = topology.router_of(CoreId{0});
    for (const bool minus : {false, true}) {
        const std::vector<bool> reached = reached_one_way(topology, first, minus);
        const bool outward = minus == (direction == Direction::minus);
        for (std::uint32_t endpoint = 0; endpoint < topology.endpoints(); ++endpoint) {
            if (const RouterId other = topology.router_of(CoreId{endpoint});
                !reached[index(other)]) {
                refuse(
                    "router.direction is one way; on the {}, no path in that direction leads from "
                    "router {} to router {}",
                    topology.graph().description, topology.name(outward ? first : other),
                    topology.name(outward ? other : first));
            }
        }
    }
}

}  // namespace

std::unique_ptr<Routing> detour_table(const Topology& topology, const RoutingOptions& options) {
    require_table_fits(topology);
    const Cube& cube = *topology.graph().cube;
    const Course course = course_on(cube, options);
    const std::uint64_t pairs = std::uint64_t{topology.routers()} * topology.routers();
    for (unsigned classes = 2; classes <= std::min(kMaxDetourClasses, options.vcs); ++classes) {
        std::vector<DetourLeg> legs = detour_legs(cube, course, classes);
        if (legs.size() >= DetourPlan::kNoLeg || pairs * (legs.size() + 1) > kMaxDetourEntries) {
            break;
        }
        if (std::optional<DetourPlan> plan = plan_detours(topology, std::move(legs))) {
            return std::make_unique<DetourTable>(topology, course, std::move(*plan));
        }
    }
    if (course.direction != Direction::shortest) {
        require_one_way_reach(topology, course.direction);
        refuse(
            "router.direction is one way; with router.vcs={} no such routes lead round the holes "
            "of the {}. They can use up to {} VCs",
            options.vcs, topology.graph().description, kMaxDetourClasses);
    }
    if (!course.order.empty()) {
        refuse(
            "router.dimension_order is set; with router.vcs={} the routes round the holes of the "
            "{} climb and descend, and follow no dimension order",
            options.vcs, topology.graph().description);
    }
    return up_down_table(topology, options.vcs);
}

}  // namespace cubenoc
