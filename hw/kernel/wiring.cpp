#include "hw/kernel/wiring.hpp"

#include <algorithm>

#include "hw/interface/interface.hpp"

namespace cubenoc {
namespace {

/// What is on a router's input pins, or is a credit on an interface's, acts in the next cycle.
constexpr unsigned kInputCycles = 1;

PortWires to_router(PortId port, unsigned flit_cycles, unsigned credit_cycles) {
    return {
        Wire(Receiver::router_flit, index(port.router), port.port, flit_cycles + kInputCycles),
        Wire(Receiver::router_credit, index(port.router), port.port, credit_cycles + kInputCycles)};
}

PortWires to_interface(std::uint32_t site, unsigned flit_cycles, unsigned credit_cycles) {
    return {Wire(Receiver::ejector_flit, site, 0, flit_cycles + kEjectionCycles),
            Wire(Receiver::injector_credit, site, 0, credit_cycles + kInputCycles)};
}

}  // namespace

Wiring::Wiring(const Topology& topology, const std::vector<InterfaceSite>& sites)
    : routers(topology.channels()), longest_delay_cycles(kInjectionCycles + kEjectionCycles) {
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        for (unsigned port = 0; port < topology.link_ports(RouterId{router}); ++port) {
            const PortId end_a{RouterId{router}, port};
            const std::optional<PortId> end_b = topology.peer(end_a);
            if (!end_b || topology.channel(*end_b) < topology.channel(end_a)) {
                continue;
            }
            const unsigned latency = topology.latency_cycles(end_a);
            longest_delay_cycles = std::max(longest_delay_cycles, latency + kInputCycles);
            PortWires& from_a = routers[topology.channel(end_a)] =
                to_router(*end_b, latency, latency);
            PortWires& from_b = routers[topology.channel(*end_b)] =
                to_router(end_a, latency, latency);
            if (topology.link().duplex == Duplex::half) {
                const auto link = static_cast<std::uint32_t>(half_duplex.size());
                half_duplex.push_back({from_a.flit, from_b.flit});
                from_a.flit = Wire(Receiver::half_duplex_flit, link, 0, 0);
                from_b.flit = Wire(Receiver::half_duplex_flit, link, 1, 0);
            }
        }
    }
    // An interface's own output registers count as part of its wires.
    for (std::uint32_t site = 0; site < sites.size(); ++site) {
        if (const std::optional<PortId> port = sites[site].port) {
            interfaces.push_back(to_router(*port, kInjectionCycles, kEjectionCreditCycles));
            routers[topology.channel(*port)] = to_interface(site, 0, 0);
        } else {
            interfaces.push_back(to_interface(site, kInjectionCycles, kEjectionCreditCycles));
        }
    }
}

void Wiring::divert(RouterId router) {
    const auto divert_wire = [router](Wire& wire) {
        if (wire.part == index(router) && wire.receiver() == Receiver::router_flit) {
            wire = Wire(Receiver::device_flit, wire.part, wire.port, wire.delay_cycles());
        } else if (wire.part == index(router) && wire.receiver() == Receiver::router_credit) {
            wire = Wire(Receiver::device_credit, wire.part, wire.port, wire.delay_cycles());
        }
    };
    for (std::vector<PortWires>* ports : {&routers, &interfaces}) {
        for (PortWires& port : *ports) {
            divert_wire(port.flit);
            divert_wire(port.credit);
        }
    }
    for (std::array<Wire, 2>& link : half_duplex) {
        std::ranges::for_each(link, divert_wire);
    }
}

}  // namespace cubenoc
