#include "rtl/checks/coverage.hpp"

#include <fmt/core.h>

#include "hw/analysis/route_graph.hpp"
#include "hw/base/bits.hpp"
#include "hw/routing/properties.hpp"
#include "hw/routing/vnets.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

/// Follows every packet that one core can send to another through the routers.
class PossibleCoverage {
public:
    PossibleCoverage(const Design& design, bool to_self)
        : design_(design),
          topology_(*design.topology),
          to_self_(to_self),
          by_channel_(topology_.channels()) {}

    std::vector<PortCoverage> of_routers() {
        for (const RoutedVnets& function : by_routing(design_)) {
            RouteGraph graph(function.design);
            for (std::uint32_t core = 0; core < topology_.cores(); ++core) {
                follow(function, graph, CoreId{core});
            }
        }
        return by_channel_;
    }

    /// A whole network is like one router that joins all cores.
    std::vector<PortCoverage> of_network(std::span<const PortId> ports) const {
        std::map<std::uint32_t, unsigned> numbers;
        for (const PortId port : ports) {
            numbers.emplace(topology_.channel(port), numbers.size());
        }
        const VcMask vcs = on_vnets(low_bits<VcMask>(design_.router.vcs), vnets_of(design_, {}));
        std::vector<PortCoverage> coverage(ports.size());
        for (std::uint32_t core = 0; core < topology_.cores(); ++core) {
            for (const PortId exit : ports_of(CoreId{core})) {
                PortCoverage& port = coverage[numbers.at(topology_.channel(exit))];
                port.used = port.full = port.blocked = vcs;
                for (const PortId entry : entries(CoreId{core}, nullptr, {})) {
                    port.turns.insert(numbers.at(topology_.channel(entry)));
                }
            }
        }
        return coverage;
    }

private:
    std::vector<PortId> ports_of(CoreId core) const {
        std::vector<PortId> ports;
        for (unsigned port = 0; port < topology_.node().ports; ++port) {
            ports.push_back(topology_.core_port(core, port));
        }
        return ports;
    }

    std::vector<PortId> entries(CoreId destination, const IntermediateDraw* draw,
                                const Header& head) const {
        std::vector<PortId> ports;
        for (std::uint32_t core = 0; core < topology_.cores(); ++core) {
            const CoreId source{core};
            const bool sends =
                (to_self_ || source != destination) &&
                !share_port(topology_, source, destination) &&
                (draw == nullptr || draw->chance(topology_.router_of(source), head.destination,
                                                 head.intermediate) > 0);
            if (sends && (ports.empty() || ports.back() != topology_.core_port(source))) {
                std::ranges::copy(ports_of(source), std::back_inserter(ports));
            }
        }
        return ports;
    }

    /// On an ordered virtual network a hash chooses the VCs, and need not choose each of them.
    VcMask on_vnets(VcMask vcs, VnetMask vnets) const {
        VcMask all = 0;
        for (const unsigned vnet : Bits{unsigned{vnets}}) {
            all |= design_.router.vnet.at(vnet).ordered ? 0 : vcs << vnet * design_.router.vcs;
        }
        return all;
    }

    void follow(const RoutedVnets& function, RouteGraph& graph, CoreId destination) {
        const RoutingNeeds needs = function.design.routing->needs();
        const unsigned vcs = design_.router.vcs;
        const VcMask any = on_vnets(low_bits<VcMask>(vcs), function.vnets);
        const Header plain{.destination = topology_.router_of(destination),
                           .core = static_cast<std::uint8_t>(place_of(topology_, destination))};
        for (std::uint64_t draw = 0;
             draw < std::uint64_t{graph.tie_draws()} * graph.intermediate_draws(); ++draw) {
            const Header head = graph.with_draw(plain, draw);
            const auto first = entries(destination, own_draw_of(*function.design.routing), head);
            graph.explore(head, first);
            for (const PortId entry : first) {
                at(entry).full |= any;
            }
            for (const RouteGraph::Place& place : graph.places()) {
                for (const RouteGraph::Step& step : graph.steps(place)) {
                    add_turn(place.input, step.port,
                             on_vnets(step.adaptive ? adaptive_vcs(needs, vcs)
                                                    : class_vcs(needs, vcs, step.vc_class),
                                      function.vnets));
                }
                for (const PortId exit :
                     place.steps == 0 ? ports_of(destination) : std::vector<PortId>()) {
                    add_turn(place.input, exit.port, any);
                }
            }
        }
    }

    void add_turn(PortId input, unsigned output, VcMask vcs) {
        PortCoverage& port = at({input.router, output});
        port.turns.insert(input.port);
        port.used = port.blocked |= vcs;
        if (const std::optional<PortId> peer = topology_.peer({input.router, output})) {
            at(*peer).full |= vcs;
        }
    }

    PortCoverage& at(PortId port) { return by_channel_[topology_.channel(port)]; }

    const Design& design_;
    const Topology& topology_;
    bool to_self_;
    std::vector<PortCoverage> by_channel_;
};

}  // namespace

void add_points(CoveragePoints& points, const InstancePorts& instance,
                std::span<const PortCoverage> coverage) {
    for (unsigned port = 0; port < coverage.size(); ++port) {
        const PortCoverage& seen = coverage[port];
        const std::string name = instance.port_name(port);
        for (const unsigned input : seen.turns) {
            points["turns"].insert(
                fmt::format("{}, {} to {}", instance.name, instance.port_name(input), name));
        }
        for (const auto& [kind, vcs] : {std::pair("vcs", seen.used),
                                        {"full_buffers", seen.full},
                                        {"no_credits", seen.blocked}}) {
            for (const unsigned vc : Bits{vcs}) {
                points[kind].insert(fmt::format("{}, {}, VC {}", instance.name, name, vc));
            }
        }
        if (seen.contended) {
            points["contention"].insert(fmt::format("{}, {}", instance.name, name));
        }
    }
}

CoveragePoints possible_points(const Design& design, std::span<const InstancePorts> instances,
                               bool to_self) {
    PossibleCoverage possible(design, to_self);
    const bool whole = !instances.front().router;
    std::vector<PortCoverage> all =
        whole ? possible.of_network(instances.front().ports) : possible.of_routers();
    for (PortCoverage& port : all) {
        port.contended = port.turns.size() > 1;
    }
    CoveragePoints points;
    for (const InstancePorts& instance : instances) {
        add_points(points, instance,
                   std::span(all).subspan(whole ? 0 : design.topology->channel(instance.ports[0]),
                                          instance.ports.size()));
    }
    return points;
}

}  // namespace cubenoc
