#include "testbench/explain/ways.hpp"

#include <algorithm>

#include "hw/analysis/idle_way.hpp"
#include "hw/analysis/paths.hpp"
#include "hw/base/bits.hpp"
#include "hw/design/pipeline.hpp"
#include "hw/design/tree_table.hpp"
#include "hw/topology/endpoints.hpp"
#include "testbench/monitors/message_log.hpp"

namespace cubenoc {
namespace {

constexpr std::uint64_t kRandomWays = 8;

/// Adds up the shares of a conduit that is listed twice, and keeps the order of first passing.
void merge_repeats(std::vector<Crossing>& crossings) {
    std::unordered_map<Conduit, std::size_t> places;
    std::vector<Crossing> merged;
    for (const Crossing& crossing : crossings) {
        const auto [place, fresh] = places.emplace(crossing.conduit, merged.size());
        if (fresh) {
            merged.push_back(crossing);
        } else {
            merged[place->second].share += crossing.share;
        }
    }
    crossings = std::move(merged);
}

}  // namespace

Conduit Conduits::output(PortId port) const {
    const bool shared =
        topology_.link().duplex == Duplex::half && port.port < topology_.link_ports(port.router);
    return Conduit{shared ? shared_channel(topology_, port) : topology_.channel(port)};
}

bool Conduits::is_link(Conduit conduit) const {
    const PortId at = port(conduit);
    return at.port < topology_.link_ports(at.router);
}

double Conduits::cycles_per_flit(Conduit conduit) const {
    return rate_at(topology_, port(conduit)).cycles_per_flit();
}

std::string Conduits::name(Conduit conduit) const {
    constexpr std::string_view kArrow = " -> ";
    std::string outwards = topology_.name(port(conduit));
    if (!is_injection(conduit)) {
        return outwards;
    }
    const std::string router = topology_.name(port(conduit).router);
    return outwards.substr(router.size() + kArrow.size()).append(kArrow).append(router);
}

TreeWays::TreeWays(const Design& design, TreeId tree)
    : design_(design), tree_(trees_of(design)[tree]) {
    for (const PortId link : tree_.links) {
        up_[link.router] = link.port;
    }
}

std::vector<PortId> TreeWays::to_root(CoreId member) const {
    const Topology& topology = *design_.topology;
    std::vector<PortId> links;
    for (auto up = up_.find(topology.router_of(member)); up != up_.end();
         up = up_.find(topology.peer(links.back()).value().router)) {
        links.push_back({up->first, up->second});
    }
    return links;
}

std::vector<PortId> TreeWays::links_of(const Message& message) const {
    std::vector<PortId> links = to_root(message.source);
    std::vector<PortId> down = to_root(message.destination);
    // A multicast turns where the two ways meet.
    while (message.operation == TreeOperation::multicast && !links.empty() && !down.empty() &&
           links.back() == down.back()) {
        links.pop_back();
        down.pop_back();
    }
    std::transform(down.rbegin(), down.rend(), std::back_inserter(links),
                   [&](PortId up) { return design_.topology->peer(up).value(); });
    return links;
}

Cycle TreeWays::cycles_to_root(CoreId member) const {
    Cycle cycles = 0;
    for (const PortId link : to_root(member)) {
        cycles += body_stages(design_.router) + design_.router.reduce_cycles +
                  crossing_cycles(design_.topology->link(link));
    }
    return cycles;
}

void TreeWays::add_crossings(const Message& message, std::vector<Crossing>& crossings) const {
    const Topology& topology = *design_.topology;
    const Conduits conduits(topology);
    const bool sum = message.operation != TreeOperation::multicast;
    const std::vector<PortId> climbed = to_root(message.source);
    for (const CoreId member : sum ? tree_.members : std::vector{message.source}) {
        crossings.push_back({conduits.injection(topology.core_port(member, tree_.port))});
    }
    for (const PortId link : tree_.links) {
        const bool upwards = sum || std::ranges::find(climbed, link) != climbed.end();
        if (upwards) {
            crossings.push_back({conduits.output(link)});
        }
        if (sum ? !message.to_root : !upwards) {
            crossings.push_back({conduits.output(topology.peer(link).value())});
        }
    }
    for (const CoreId member : tree_.members) {
        if (sum ? !message.to_root || member == tree_.root : member != message.source) {
            crossings.push_back({conduits.output(topology.core_port(member, tree_.port))});
        }
    }
    // The members behind a shared port send and get each flit together.
    const auto same = [](Crossing one, Crossing other) { return one.conduit == other.conduit; };
    crossings.erase(std::unique(crossings.begin(), crossings.end(), same), crossings.end());
}

void Ways::add_ports(CoreId endpoint, std::optional<std::uint8_t> port, bool injects,
                     std::vector<Crossing>& crossings) const {
    const Topology& topology = *design_.topology;
    const unsigned ports = port ? 1 : endpoint_ports(topology, endpoint);
    for (unsigned number = 0; number < ports; ++number) {
        const PortId at = topology.core_port(endpoint, port.value_or(number));
        crossings.push_back(
            {injects ? conduits_.injection(at) : conduits_.output(at), 1.0 / ports});
    }
}

void Ways::add_link(PortId port, bool any_lane, double share,
                    std::vector<Crossing>& crossings) const {
    const unsigned lanes = any_lane ? design_.topology->link().lanes : 1;
    for (unsigned lane = 0; lane < lanes; ++lane) {
        crossings.push_back(
            {conduits_.output({port.router, port.port / lanes * lanes + lane}), share / lanes});
    }
}

std::vector<PortId> Ways::source_route(const Message& message) const {
    const Topology& topology = *design_.topology;
    std::vector<PortId> links;
    for (RouterId at = topology.router_of(message.source); const Hop& hop : message.route) {
        at = topology.peer(links.emplace_back(PortId{at, hop.port})).value().router;
    }
    return links;
}

void Ways::add_routed_links(const Message& message, std::vector<Crossing>& crossings) {
    const Topology& topology = *design_.topology;
    Random random(index(message.source), index(message.destination));
    bool chose = false;
    const std::function choose = [&](const Route& route) -> unsigned {
        PortMask ports = route.ports | route.adaptive_ports;
        chose = chose || (ports & ~topology.edge_ports(lowest(ports) / topology.link().lanes)) != 0;
        for (unsigned skipped = chose ? random.below(count_bits(ports)) : 0; skipped > 0;
             --skipped) {
            ports &= ports - 1;
        }
        return lowest(ports);
    };
    const auto draw_way = [&] {
        return path(design_, message.source, message.destination,
                    {message.ties, message.intermediate}, message.vnet, choose);
    };
    std::vector<PortId> links = draw_way();
    const std::uint64_t ways =
        chose ? std::min(kRandomWays,
                         ceil_div(flits_of(design_, message), packet_flits_of(design_, message)))
              : 1;
    for (std::uint64_t way = 1; way < ways; ++way) {
        std::ranges::copy(draw_way(), std::back_inserter(links));
    }
    for (const PortId link : links) {
        add_link(link, true, 1.0 / static_cast<double>(ways), crossings);
    }
    if (ways > 1) {
        merge_repeats(crossings);
    }
    guessed_ = guessed_ || chose;
}

std::vector<Crossing> Ways::crossings(const Message& message) {
    constexpr std::size_t kUsualLength = 16;
    std::vector<Crossing> all;
    all.reserve(kUsualLength);
    if (message.tree != kNoTree) {
        tree(message.tree).add_crossings(message, all);
        return all;
    }
    if (!share_port(*design_.topology, message.source, message.destination)) {
        add_ports(message.source, message.injection_port, true, all);
    }
    if (message.route.empty()) {
        add_routed_links(message, all);
    }
    for (std::size_t hop = 0; const PortId link : source_route(message)) {
        add_link(link, message.route[hop++].any_lane, 1, all);
    }
    add_ports(message.destination, message.ejection_port, false, all);
    return all;
}

IdleTimes Ways::idle_times(const Message& message) {
    const Topology& topology = *design_.topology;
    const std::uint64_t flits = flits_of(design_, message);
    const bool on_tree = message.tree != kNoTree;
    if (!on_tree && share_port(topology, message.source, message.destination)) {
        return {bypass_latency(1), flits - 1};
    }
    IdleTimes times;
    times.links = on_tree                 ? tree(message.tree).links_of(message)
                  : message.route.empty() ? path(design_, message.source, message.destination,
                                                 {message.ties, message.intermediate}, message.vnet)
                                          : source_route(message);
    const IdleWay way(design_, message.source, message.destination, times.links);
    times.flight_cycles = way.cycles(1);
    times.serialisation_cycles = way.cycles(flits) - way.cycles(1);
    if (on_tree) {
        // Its flits need no route and no VC, but those of a sum pass an adder on their way up.
        const std::size_t adders = message.operation == TreeOperation::multicast
                                       ? 0
                                       : tree(message.tree).to_root(message.source).size() + 1;
        times.flight_cycles += adders * design_.router.reduce_cycles;
        times.flight_cycles -= (times.links.size() + 1) * head_cycles(design_.router);
    }
    return times;
}

}  // namespace cubenoc
