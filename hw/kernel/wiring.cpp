#include "hw/kernel/wiring.hpp"

#include <algorithm>

#include "hw/design/credit_loop.hpp"
#include "hw/interface/parameters.hpp"

namespace cubenoc {
namespace {

/// From a flit's leaving the near end of a link between dies until its credit is on the pins.
constexpr unsigned kQueueCreditCycles = 1;

PortWires to_interface(std::uint32_t site, unsigned flit_cycles, unsigned credit_cycles) {
    return {Wire(Receiver::ejector_flit, site, 0, flit_cycles + kEjectionCycles),
            Wire(Receiver::injector_credit, site, 0, credit_cycles + kInputCycles)};
}

}  // namespace

Wiring::Wiring(const Design& design, const Terminals& terminals, unsigned partition_count)
    : routers(design.topology->channels()),
      longest_delay_cycles(kInjectionCycles + kEjectionCycles),
      credit_cycles_(design.router.credit_cycles) {
    const Topology& topology = *design.topology;
    const auto first_router = [&](std::uint64_t partition) {
        return RouterId(partition * topology.routers() / partition_count);
    };
    for (unsigned number = 0; number < partition_count; ++number) {
        const RouterId first = first_router(number);
        const RouterId end = first_router(number + 1);
        const std::uint32_t first_link = half_duplex.size();
        const std::uint32_t first_queue = queues.size();
        for (std::uint32_t router = index(first); router < index(end); ++router) {
            add_links(topology, RouterId{router});
            add_queues(design, RouterId{router});
        }
        partitions.push_back({{index(first), index(end)},
                              {terminals.first_site(first), terminals.first_site(end)},
                              {first_link, static_cast<std::uint32_t>(half_duplex.size())},
                              {first_queue, static_cast<std::uint32_t>(queues.size())}});
    }
    join_queues(topology);
    for (std::uint32_t number = 0; number < partition_count; ++number) {
        const PartitionParts& parts = partitions[number];
        for (std::uint32_t router = parts.routers.first; router < parts.routers.end; ++router) {
            const std::span ports(routers.data() + topology.channel({RouterId{router}, 0}),
                                  topology.link_ports(RouterId{router}));
            for (PortWires& port : ports) {
                cut(port.flit, number);
                cut(port.credit, number);
            }
        }
        for (std::uint32_t link = parts.links.first; link < parts.links.end; ++link) {
            cut(half_duplex[link][0], number);
        }
        for (std::uint32_t queue = parts.queues.first; queue < parts.queues.end; ++queue) {
            cut(queues[queue].wires.flit, number);
            cut(queues[queue].wires.credit, number);
        }
    }
    add_interfaces(topology, terminals.sites());
    for (PortWires& port : routers) {
        port.flit = port.flit.later(output_cycles(design.router));
    }
    longest_delay_cycles += output_cycles(design.router) + credit_registers(design.router);
}

PortWires Wiring::to_router(PortId port, unsigned flit_cycles, unsigned credit_cycles) const {
    const std::uint32_t router = index(port.router);
    return {Wire(Receiver::router_flit, router, port.port, flit_cycles + kInputCycles),
            Wire(Receiver::router_credit, router, port.port, credit_cycles + credit_cycles_)};
}

void Wiring::add_links(const Topology& topology, RouterId router) {
    for (unsigned port = 0; port < topology.link_ports(router); ++port) {
        const PortId end_a{router, port};
        const std::optional<PortId> end_b = topology.peer(end_a);
        if (!end_b || topology.channel(*end_b) < topology.channel(end_a)) {
            continue;
        }
        const unsigned there = topology.latency_cycles(end_a);
        const unsigned back = topology.latency_cycles(*end_b);
        longest_delay_cycles = std::max(longest_delay_cycles, std::max(there, back) + kInputCycles);
        PortWires& from_a = routers[topology.channel(end_a)] = to_router(*end_b, there, back);
        PortWires& from_b = routers[topology.channel(*end_b)] = to_router(end_a, back, there);
        if (topology.link(end_a).duplex == Duplex::half) {
            const auto link = static_cast<std::uint32_t>(half_duplex.size());
            half_duplex.push_back({from_a.flit, from_b.flit});
            from_a.flit = Wire(Receiver::half_duplex_flit, link, 0, 0);
            from_b.flit = Wire(Receiver::half_duplex_flit, link, 1, 0);
        }
    }
}

void Wiring::add_queues(const Design& design, RouterId router) {
    for (const unsigned port : Bits{queued_ports(*design.topology, design.router, router)}) {
        queues.insert(queues.end(), 2, {.port = {router, port}});
    }
}

void Wiring::join_queues(const Topology& topology) {
    const auto channel_of = [&](const QueueWires& queue) { return topology.channel(queue.port); };
    for (std::uint32_t near = 0; near < queues.size(); near += 2) {
        const PortId port = queues[near].port;
        const std::uint32_t peer_near =
            std::ranges::lower_bound(queues, topology.channel(*topology.peer(port)), {},
                                     channel_of) -
            queues.begin();
        const unsigned latency = topology.latency_cycles(port);
        const PortWires back = to_router(port, 0, kQueueCreditCycles);
        routers[topology.channel(port)] = {Wire(Receiver::queue_flit, near, 0, 0),
                                           Wire(Receiver::queue_credit, near + 1, 0, kInputCycles)};
        queues[near].wires = {Wire(Receiver::queue_flit, peer_near + 1, 0, latency), back.credit};
        queues[near + 1].wires = {
            back.flit, Wire(Receiver::queue_credit, peer_near, 0, latency + kInputCycles)};
    }
}

void Wiring::cut(Wire& wire, std::uint32_t from) {
    const Receiver receiver = wire.receiver();
    const bool to_queue = receiver == Receiver::queue_flit || receiver == Receiver::queue_credit;
    const auto parts = receiver == Receiver::half_duplex_flit ? &PartitionParts::links
                       : to_queue                             ? &PartitionParts::queues
                                                              : &PartitionParts::routers;
    if (wire.receiver() == Receiver::none || (partitions[from].*parts).holds(wire.part)) {
        return;
    }
    const auto to = std::ranges::find_if(
        partitions, [&](const PartitionParts& other) { return (other.*parts).holds(wire.part); });
    crossings.push_back({static_cast<std::uint32_t>(to - partitions.begin()), wire});
    wire = Wire(Receiver::crossing, crossings.size() - 1, 0, 0);
}

// An interface's own output registers count as part of its wires.
void Wiring::add_interfaces(const Topology& topology, const std::vector<InterfaceSite>& sites) {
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
    const auto divert_wire = [this, router](Wire& wire) {
        if (wire.part == index(router) && wire.receiver() == Receiver::router_flit) {
            wire = wire.with(Receiver::device_flit, wire.delay_cycles());
        } else if (wire.part == index(router) && wire.receiver() == Receiver::router_credit) {
            wire = wire.with(Receiver::device_credit,
                             wire.delay_cycles() - credit_cycles_ + kInputCycles);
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
    for (QueueWires& queue : queues) {
        divert_wire(queue.wires.flit);
        divert_wire(queue.wires.credit);
    }
    std::ranges::for_each(crossings, divert_wire, &Crossing::onward);
}

}  // namespace cubenoc
