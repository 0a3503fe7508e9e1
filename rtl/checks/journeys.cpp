#include "rtl/checks/journeys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/bits.hpp"
#include "hw/routing/properties.hpp"
#include "hw/topology/address.hpp"

namespace cubenoc {
namespace {

/// Beyond two for each router. A router that deflects packets may send them a long way round.
constexpr std::size_t kSpareHops = 256;
constexpr std::size_t kShownHops = 16;

Design without_order(Design design) {
    for (VnetParameters& vnet : design.router.vnet) {
        vnet.ordered = false;
    }
    return design;
}

VcMask allowed_vcs(const Candidates& allowed, unsigned port) {
    // A head may take the adaptive VCs of its escape port too, as on an ordered virtual network.
    return ((allowed.ports >> port & 1U) != 0 ? allowed.vcs : 0) | allowed.adaptive_vcs;
}

/// Whether `output` leads the other way round a ring than one of `allowed`, and is no longer.
bool is_other_half(const Topology& topology, PortId output, PortMask allowed, const Header& head) {
    const Cube* const cube = cube_of(topology);
    if (cube == nullptr || !cube->wraps || cube->hypercube) {
        return false;
    }
    const unsigned edge = output.port / topology.link().lanes;
    const unsigned radix = cube->radix[edge / 2];
    const unsigned ahead = coordinate(*cube, head.destination, edge / 2) + radix -
                           coordinate(*cube, output.router, edge / 2);
    return (allowed & topology.edge_ports(edge ^ 1U)) != 0 && 2 * (ahead % radix) == radix;
}

/// "5 (1,1) -> 6 (2,1) -> 10 (2,2)", with "..." where the routers between are not watched.
std::string path_words(const Topology& topology, std::span<const PortId> outputs) {
    std::string text = topology.name(outputs.front().router);
    RouterId at = outputs.front().router;
    for (const PortId output : outputs.first(std::min(outputs.size(), kShownHops))) {
        text += output.router == at ? "" : " ... " + topology.name(output.router);
        at = topology.peer(output).value().router;
        text += " -> " + topology.name(at);
    }
    return text + (outputs.size() > kShownHops ? " ..." : "");
}

}  // namespace

std::string packet_name(const Topology& topology, const Header& head) {
    return fmt::format("the packet of message {} from core {} to router {}", head.message,
                       index(head.source), topology.name(head.destination));
}

Journeys::Journeys(Design design, RouteCheck check, bool own_format)
    : design_(without_order(std::move(design))),
      check_(check),
      own_format_(own_format),
      classes_(vc_classes(design_)) {
    for (std::uint32_t router = 0; router < design_.topology->routers(); ++router) {
        computers_.emplace_back(design_, classes_, RouterId{router});
    }
}

void Journeys::clear() {
    journeys_.clear();
    first_stray_.clear();
}

Candidates Journeys::allowed(PortId input, Header head) const {
    if (const auto journey = own_format_ ? journeys_.find(identity_of(head)) : journeys_.end();
        journey != journeys_.end()) {
        journey->second.update.apply(head);
    }
    if (head.vc_class >= classes_[head.vnet].routed.size()) {
        return {};
    }
    try {
        return computers_[index(input.router)].compute(input.port, head, 0);
    } catch (const ProtocolError&) {
        // A table may have no entry for a packet that has left its way.
        return {};
    }
}

std::string Journeys::stray_words(PortId output, PortMask allowed, const Header& head) const {
    const Topology& topology = *design_.topology;
    std::vector<std::string> ways;
    for (const unsigned port : Bits{allowed}) {
        ways.push_back(topology.name({output.router, port}));
    }
    return fmt::format("{} takes the link {}, but router.routing allows {}{}",
                       packet_name(topology, head), topology.name(output),
                       ways.empty() ? "it none here" : "only ", fmt::join(ways, " or "));
}

std::optional<std::string> Journeys::hop(Cycle now, PortId input, unsigned output, unsigned vc,
                                         const Header& head) {
    const Topology& topology = *design_.topology;
    if (!topology.peer({input.router, output})) {
        end(head);
        return std::nullopt;
    }
    const Candidates ways = allowed(input, head);
    const PortMask ports = ways.ports | ways.adaptive_ports;
    Journey& journey = journeys_[identity_of(head)];
    journey.update = ways.update;
    journey.outputs.push_back({input.router, output});
    const bool strays = (ports >> output & 1U) == 0 && journey.stray.empty();
    const bool other_half =
        strays && is_other_half(topology, journey.outputs.back(), ports, head) &&
        properties_of(*routing_of(design_, head.vnet)).course.direction == Direction::shortest;
    if (strays && (!other_half || check_ == RouteCheck::vcs)) {
        const std::string words = stray_words(journey.outputs.back(), ports, head);
        if (check_ != RouteCheck::none) {
            return words + (other_half ? ". For a router with its own rule at half a ring, set "
                                         "cosim.check_routes=ports"
                                       : " (cosim.check_routes)");
        }
        journey.stray =
            fmt::format("cycle {}, router {}: {}", now, topology.name(input.router), words);
        first_stray_ = first_stray_.empty() ? journey.stray : first_stray_;
    }
    if (check_ == RouteCheck::vcs && (allowed_vcs(ways, output) >> vc & 1U) == 0) {
        std::vector<unsigned> vcs;
        for (const unsigned other : Bits{allowed_vcs(ways, output)}) {
            vcs.push_back(other);
        }
        return fmt::format(
            "{} takes this VC, but router.routing allows only VC {}. For a router with VC classes "
            "of its own, set cosim.check_routes=ports",
            packet_name(topology, head), fmt::join(vcs, " or "));
    }
    if (journey.outputs.size() > kSpareHops + 2 * std::size_t{topology.routers()}) {
        report_circling(now, journey, head);
    }
    return std::nullopt;
}

void Journeys::report_circling(Cycle now, const Journey& journey, const Header& head) const {
    const Topology& topology = *design_.topology;
    const std::vector<PortId>& path = journey.outputs;
    // The circle ends with the first link that the packet took a second time.
    auto again = path.begin();
    while (again + 1 != path.end() && std::find(path.begin(), again, *again) == again) {
        ++again;
    }
    const auto first = std::find(path.begin(), again, *again);
    std::string text = fmt::format("cycle {}: {} has taken {} hops, and has not arrived.", now,
                                   packet_name(topology, head), path.size());
    if (first != path.begin()) {
        text += "\n  It went " + path_words(topology, {path.begin(), first});
    }
    if (first != again) {
        text += "\n  It circles " + path_words(topology, {first, again});
    }
    throw ProtocolError(text +
                        (journey.stray.empty() ? "" : "\n  It left its way in " + journey.stray));
}

}  // namespace cubenoc
