#include "hw/analysis/route_graph.hpp"

#include "hw/base/bits.hpp"
#include "hw/routing/lookup.hpp"
#include "hw/routing/properties.hpp"
#include "hw/topology/endpoints.hpp"

#include <fmt/core.h>

namespace cubenoc {

RouteGraph::RouteGraph(const Design& design)
    : topology_(*design.topology),
      routing_(*design.routing),
      needs_(routing_.needs()),
      independent_ties_(properties_of(routing_).independent_ties),
      known_(std::size_t{topology_.channels()} * needs_.classes * 2) {
    peers_.reserve(topology_.channels());
    for (std::uint32_t router = 0; router < topology_.routers(); ++router) {
        for (PortId port{RouterId{router}}; port.port < topology_.ports(port.router); ++port.port) {
            peers_.push_back(topology_.peer(port).value_or(PortId{.port = kMaxPorts}));
        }
    }
}

std::uint32_t RouteGraph::tie_draws() const {
    if (independent_ties_ || !needs_.random_ties) {
        return 1;
    }
    const std::optional<Cube>& cube = topology_.graph().cube;
    return 1U << (cube ? cube->radix.size() : kMaxDimensions);
}

std::uint32_t RouteGraph::intermediate_draws() const {
    return needs_.intermediate ? topology_.routers() : 1;
}

Header RouteGraph::with_draw(Header head, std::uint64_t draw) const {
    head.ties = static_cast<std::uint16_t>(draw % tie_draws());
    if (needs_.intermediate) {
        head.intermediate = RouterId{static_cast<std::uint32_t>(draw / tie_draws())};
    }
    return head;
}

void RouteGraph::explore(const Header& head, std::span<const PortId> entries) {
    for (const Place& place : places_) {
        known_[slot(place)] = 0;
    }
    places_.clear();
    steps_.clear();
    for (const PortId entry : entries) {
        reach({.input = entry});
    }
    for (std::uint32_t place = 0; place < places_.size(); ++place) {
        expand(place, head);
    }
    sort(head, entries.size());
}

std::size_t RouteGraph::slot(const Place& place) const {
    return (std::size_t{topology_.channel(place.input)} * needs_.classes + place.vc_class) * 2 +
           place.phase;
}

std::uint32_t RouteGraph::reach(const Place& place) {
    std::uint32_t& known = known_[slot(place)];
    if (known == 0) {
        places_.push_back(place);
        known = static_cast<std::uint32_t>(places_.size());
    }
    return known - 1;
}

void RouteGraph::expand(std::uint32_t place, Header head) {
    const PortId input = places_[place].input;
    const auto first = static_cast<std::uint32_t>(steps_.size());
    head.vc_class = places_[place].vc_class;
    head.phase = places_[place].phase;
    const Route route = routing_.route(input, head);
    Route other = route;
    if (independent_ties_ && needs_.random_ties) {
        head.ties = static_cast<std::uint16_t>(~head.ties);
        other = routing_.route(input, head);
    }
    if (other.ports == route.ports && other.vc_class == route.vc_class) {
        add_steps(input, head, route, 1);
    } else {
        add_steps(input, head, route, 0.5);
        add_steps(input, head, other, 0.5);
    }
    places_[place].first_step = first;
    places_[place].steps = static_cast<std::uint32_t>(steps_.size()) - first;
}

void RouteGraph::add_steps(PortId input, const Header& head, const Route& route, double share) {
    if (route.ports == 0) {
        if (input.router != head.destination) {
            refuse_missing_route(topology_, routing_, input, head);
            fail(input.router, head,
                 fmt::format("has no port (input port {}, class {})", input.port, head.vc_class));
        }
        return;
    }
    if (route.vc_class >= needs_.classes || route.phase > 1) {
        fail(input.router, head,
             fmt::format("gives class {} and phase {}, but there are {} classes and 2 phases",
                         route.vc_class, route.phase, needs_.classes));
    }
    const auto add = [&](unsigned port, bool adaptive, double part) {
        const bool exists = port < topology_.ports(input.router);
        const PortId peer = exists ? peers_[topology_.channel({input.router, port})] : PortId{};
        if (!exists || peer.port == kMaxPorts) {
            fail(input.router, head, fmt::format("gives port {}, which has no link", port));
        }
        const std::uint32_t to = reach({peer, route.vc_class, route.phase});
        ++places_[to].waiting;
        steps_.push_back({to, static_cast<std::uint8_t>(port), route.vc_class, adaptive, part});
    };
    for (const unsigned port : Bits{route.ports}) {
        add(port, false, share / count_bits(route.ports));
    }
    for (const unsigned port : Bits{needs_.adaptive ? route.adaptive_ports : 0}) {
        add(port, true, 0);
    }
}

void RouteGraph::sort(const Header& head, std::size_t entries) {
    order_.clear();
    for (std::uint32_t entry = 0; entry < entries; ++entry) {
        order_.push_back(entry);
    }
    for (std::size_t next = 0; next < order_.size(); ++next) {
        for (const Step& step : steps(places_[order_[next]])) {
            if (--places_[step.to].waiting == 0) {
                order_.push_back(step.to);
            }
        }
    }
    if (order_.size() == places_.size()) {
        return;
    }
    for (const Place& place : places_) {
        if (place.waiting != 0) {
            fail(place.input.router, head, "is on a way that leads round in a circle");
        }
    }
}

void RouteGraph::fail(RouterId router, const Header& head, const std::string& what) const {
    throw ProtocolError(
        fmt::format("for a packet to {} of router {}, the routing of router {} {}",
                    endpoint_name(topology_, endpoint_at(topology_, head.destination, head.core)),
                    topology_.name(head.destination), topology_.name(router), what));
}

}  // namespace cubenoc
