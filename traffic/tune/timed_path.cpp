#include "traffic/tune/timed_path.hpp"

#include "hw/analysis/idle_way.hpp"
#include "hw/analysis/paths.hpp"
#include "hw/topology/endpoints.hpp"
#include "traffic/schedule/plan.hpp"

namespace cubenoc {
namespace {

struct LinkChoice {
    PortId first;
    unsigned lanes;
};

std::vector<LinkChoice> links_taken(const Plan& plan, TransferId id, std::uint64_t seed) {
    const Topology& topology = *plan.design().topology;
    const Transfer& transfer = plan.schedule().transfers[id];
    const CoreId source = plan.mapping()[index(transfer.src)];
    std::vector<LinkChoice> links;
    const auto take = [&](PortId port, bool any_lane) {
        const unsigned lanes = any_lane ? topology.link().lanes : 1;
        links.push_back({{port.router, port.port / lanes * lanes}, lanes});
    };
    if (plan.source_routed()) {
        RouterId router = topology.router_of(source);
        for (const Hop& hop : plan.route(id)) {
            take({router, hop.port}, hop.any_lane);
            router = topology.peer({router, hop.port})->router;
        }
        return links;
    }
    const Draws draws = routing_draws(plan, id, seed);
    for (const PortId port :
         path(plan.design(), source, plan.mapping()[index(transfer.dst)], draws, transfer.vnet)) {
        take(port, true);
    }
    return links;
}

Leg port_leg(const Topology& topology, CoreId core, std::uint8_t port, Cycle offset_cycles) {
    return {topology.channel(topology.core_port(core, port == kAny ? 0 : port)),
            port == kAny ? endpoint_ports(topology, core) : 1, offset_cycles};
}

}  // namespace

TimedPath timed_path(const Plan& plan, TransferId transfer, std::uint64_t seed) {
    const Transfer& item = plan.schedule().transfers[transfer];
    if (!is_message(item)) {
        return {};
    }
    const Topology& topology = *plan.design().topology;
    const CoreId source = plan.mapping()[index(item.src)];
    const CoreId destination = plan.mapping()[index(item.dst)];
    const Cycle flits = flits_for(plan.bytes(transfer), topology.link().flit_bytes);
    const Cycle start_cycles = plan.schedule().costs.start_cycles;
    if (share_port(topology, source, destination)) {
        return {{}, flits, start_cycles + bypass_latency(flits)};
    }
    const PortPair ports = plan.parts().resources.ports[transfer];
    TimedPath way{{port_leg(topology, source, ports.src, 0)}, flits};
    way.legs.front().channel += topology.channels();

    const unsigned stages = plan.design().router.stages;
    std::vector<PortId> links;
    Cycle link_cycles = 0;
    for (const LinkChoice& link : links_taken(plan, transfer, seed)) {
        std::uint32_t channel = topology.channel(link.first);
        if (topology.link(link.first).duplex == Duplex::half) {
            channel = std::min(channel, topology.channel(*topology.peer(link.first)));
        }
        way.legs.push_back(
            {channel, link.lanes, start_cycles + stages * links.size() + link_cycles});
        links.push_back(link.first);
        link_cycles += crossing_cycles(topology.link(link.first));
    }
    way.legs.push_back(port_leg(topology, destination, ports.dst,
                                start_cycles + stages * links.size() + link_cycles));
    const IdleWay idle(plan.design(), source, destination, links);
    way.flits = idle.busy_cycles(flits);
    way.cycles = start_cycles + idle.cycles(flits);
    return way;
}

}  // namespace cubenoc
