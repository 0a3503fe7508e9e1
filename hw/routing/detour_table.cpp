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
    DetourTable(const Topology& topology, DetourPlan plan)
        : topology_(topology),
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
    DetourPlan plan_;
    unsigned classes_;
    /// By input port and class, as DetourPlan::next counts legs.
    std::vector<std::uint8_t> leg_of_input_;
};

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
            return std::make_unique<DetourTable>(topology, std::move(*plan));
        }
    }
    if (course.direction != Direction::shortest) {
        refuse(
            "router.direction is one way; with router.vcs={} no such routes lead round the holes "
            "of the {}. They can use up to {} VCs",
            options.vcs, topology.graph().description, kMaxDetourClasses);
    }
    return up_down_table(topology, options.vcs);
}

}  // namespace cubenoc
