// Where packets go: the links of one packet, and the load that a whole demand puts on each channel.
#pragma once

#include <cubenoc/random.hpp>
#include <cubenoc/routing.hpp>

#include <string>
#include <vector>

#include "hw/routing/vnets.hpp"

namespace cubenoc {

/// What a source draws for the routing function, as in Message.
struct Draws {
    std::uint16_t ties = 0;
    RouterId intermediate{};
};

/// Draws those that the virtual network's routing function needs.
Draws draw_for(const Design& design, unsigned vnet, CoreId source, CoreId destination,
               Random random);

/// The link ports by which a lone packet leaves each router on its way. Where a router may choose,
/// this is the lowest port; under adaptive routing it is the escape path, which is as long as any.
/// Throws ProtocolError for a routing function that loses the packet, and MissingRoute for a
/// user's table that has no rule for it.
std::vector<PortId> path(const Design& design, CoreId source, CoreId destination, Draws draws = {},
                         unsigned vnet = 0);
/// The same where `choose` picks each router's port from its answer.
std::vector<PortId> path(const Design& design, CoreId source, CoreId destination, Draws draws,
                         unsigned vnet, const std::function<unsigned(const Route&)>& choose);

/// Either end may be a memory.
struct CoreFlow {
    CoreId source{};
    CoreId destination{};
    /// In any unit: flits, or flits a cycle. Loads come out in the same.
    double weight = 1;
    /// These share the weight evenly.
    VnetMask vnets = 1;
};

struct Demand {
    /// Each core sends this much, spread evenly over all cores, itself included, and none to
    /// memories. It costs far less than the same demand as flows.
    double uniform = 0;
    std::vector<CoreFlow> flows;
    /// Each virtual network's share of `uniform`.
    std::array<double, kMaxVnets> uniform_shares{1};
};

void add_demand(Demand& all, const Demand& more);

/// All of `demand` on those virtual networks.
Demand on_vnets(Demand demand, VnetMask vnets);

/// Calls `visit` for each routing function, with the part of the demand that it routes.
void for_each_routing(const Design& design, const Demand& demand,
                      const std::function<void(const RoutedVnets&, const Demand&)>& visit);

/// Indexed by Topology::channel. Loads are means over the routing function's draws, and are divided
/// evenly among the ports from which a router or a source may choose.
struct ChannelLoads {
    /// What leaves by each port, to a link or to an endpoint.
    std::vector<double> out;
    /// What enters from an endpoint; 0 at link ports.
    std::vector<double> injected;
    /// By core: what reaches it beside the router, from the cores that share its port.
    std::vector<double> beside;
    /// Some router may choose between neighbours, so the links' true loads may be more even.
    bool routers_choose = false;
};

/// Under adaptive routing these are the loads of the escape paths.
ChannelLoads channel_loads(const Design& design, const Demand& demand);

struct Bottleneck {
    /// The demand takes at least this many cycles: its inverse bounds the throughput.
    double load = 0;
    /// For people: "link 5 (1,1) -> 6 (2,1)", "injection at core 3".
    std::string name;
    /// It is a link, so other routes might do better; else it is at a core.
    bool on_link = false;
};

/// For people: the routes for which the bound holds.
inline const char* holds_for(const Bottleneck& busiest) {
    return busiest.on_link ? "these routes" : "any routes";
}

/// The busiest channel, for its rate. Both directions of a half-duplex link count together. Where
/// routers choose among paths, it is the busiest group of channels that no choice avoids, so it is
/// still a bound.
Bottleneck bottleneck(const Design& design, const ChannelLoads& loads);

}  // namespace cubenoc
