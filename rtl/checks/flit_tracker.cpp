#include "rtl/checks/flit_tracker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "hw/base/bits.hpp"
#include "hw/design/port_vcs.hpp"
#include "hw/routing/vnets.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

/// A longer wait is counted as this many packets.
constexpr std::size_t kRememberedHeads = 1000;

bool serves(const Topology& topology, PortId port, const Header& header) {
    if (header.destination != port.router) {
        return false;
    }
    const CoreId core = endpoint_at(topology, port.router, header.core);
    const unsigned own = port.port - topology.core_port(core).port;
    return header.eject == 0 ? own < endpoint_ports(topology, core) : own + 1 == header.eject;
}

}  // namespace

Header FlitTracker::Held::header() const {
    Header whole = flit.header;
    whole.route = route;
    return whole;
}

FlitTracker::FlitTracker(const Design& design, InstancePorts instance)
    : topology_(design.topology),
      instance_(std::move(instance)),
      parameters_(design.router),
      vcs_(port_vcs(parameters_)),
      has_intermediate_(joint_needs(design).intermediate),
      coverage_(instance_.ports.size()) {
    clear();
}

void FlitTracker::clear() {
    held_.clear();
    inputs_.assign(instance_.ports.size() * vcs_, {});
    outputs_.assign(inputs_.size(), {});
    passages_.clear();
    departures_.assign(instance_.ports.size(), {});
    last_departure_ = 0;
    signature_ = {.full = std::vector<VcMask>(instance_.ports.size())};
    if (journeys_ != nullptr) {
        journeys_->clear();
    }
}

std::string FlitTracker::vc_name(unsigned vc_of_instance) const {
    return fmt::format("{}, VC {}", instance_.port_name(vc_of_instance / vcs_),
                       vc_of_instance % vcs_);
}

void FlitTracker::broken(Cycle now, unsigned port, unsigned vc, int rule,
                         const std::string& how) const {
    throw ProtocolError(fmt::format("cycle {}, {}, {}, VC {}: {}{}", now, instance_.name,
                                    instance_.port_name(port), vc, how,
                                    rule == 0 ? "" : fmt::format(" (rule {})", rule)));
}

const FlitTracker::Held* FlitTracker::find(const FlitIdentity& identity) const {
    const auto found = held_.find(identity);
    return found == held_.end() ? nullptr : &found->second;
}

std::set<unsigned> FlitTracker::taken_ports(const Header& head) const {
    const auto found = taken_ports_.find({head.destination, head.core, head.vnet});
    return found == taken_ports_.end() ? std::set<unsigned>() : found->second;
}

bool FlitTracker::is_link(unsigned port) const {
    return instance_.router && port < topology_->link_ports(*instance_.router);
}

void FlitTracker::enter(Cycle now, unsigned port, const FlitPins& flit, Cycle refused_since) {
    const unsigned at = port * vcs_ + flit.vc;
    InputVc& input = inputs_[at];
    input.full_at = kNever;
    const Cycle waiting_since = std::min(now + 1, input.flits.empty() ? refused_since : kNever);
    const std::span<const Hop> route = flit.header.route;
    const auto [held, is_new] = held_.try_emplace(
        identity_of(flit.header),
        Held{flit, {route.begin(), route.end()}, at, ++input.received, now, waiting_since});
    if (is_new) {
        input.flits.push_back(&held->second);
    }
}

FlitTracker::Held FlitTracker::leave(Cycle now, unsigned port, const FlitPins& flit) {
    const auto found = held_.find(identity_of(flit.header));
    if (found == held_.end()) {
        broken(now, port, flit.vc, 5,
               fmt::format("{} leaves, but is not in the {}", flit_name(flit.header),
                           instance_.router ? "router" : "network"));
    }
    const Held& held = found->second;
    check_contents(now, port, flit, held);
    check_way(now, port, flit);
    check_packet(now, port, flit);
    if (flit.header.head) {
        check_order(now, port, flit, held);
        note_head(now, port, flit.vc, held);
    }
    note_departure(now, port, held);
    return std::move(held_.extract(found).mapped());
}

void FlitTracker::check_contents(Cycle now, unsigned port, const FlitPins& flit,
                                 const Held& held) const {
    Header expected = held.header();
    if (expected.head && (is_link(port) || !instance_.router)) {
        // A whole network may have taken any number of hops off a source route.
        expected.route = instance_.router ? expected.route.subspan(expected.route.empty() ? 0 : 1)
                                          : flit.header.route;
        expected.vc_class = flit.header.vc_class;
        expected.phase = flit.header.phase;
    }
    // Without Valiant's routing no pin carries this field.
    if (!has_intermediate_) {
        expected.intermediate = flit.header.intermediate;
    }
    if (const auto change = flit_difference(expected, held.flit.payload, flit)) {
        broken(now, port, flit.vc, 5, leaves_with(flit.header, *change));
    }
}

void FlitTracker::check_way(Cycle now, unsigned port, const FlitPins& flit) const {
    const Header& header = flit.header;
    if (flit.vc / parameters_.vcs != header.vnet) {
        broken(now, port, flit.vc, 4,
               fmt::format("{} leaves on a VC that is not of its virtual network {}",
                           flit_name(header), header.vnet));
    }
    if (is_link(port)) {
        if (!topology_->peer(instance_.ports[port])) {
            broken(now, port, flit.vc, 0, flit_name(header) + " leaves by a port without a link");
        }
    } else if (!serves(*topology_, instance_.ports[port], header)) {
        broken(now, port, flit.vc, 0,
               fmt::format(
                   "{} is ejected here, but is for core {} of router {}{}", flit_name(header),
                   header.core, topology_->name(header.destination),
                   header.eject == 0 ? "" : fmt::format(", by its port {}", header.eject - 1)));
    }
}

void FlitTracker::check_packet(Cycle now, unsigned port, const FlitPins& flit) {
    const Header& header = flit.header;
    std::optional<FlitIdentity>& next = outputs_[port * vcs_ + flit.vc].next;
    if (!next && !header.head) {
        broken(now, port, flit.vc, 4,
               flit_name(header) + " leaves where no head has gone before it");
    }
    if (next && *next != identity_of(header)) {
        Header due;
        std::tie(due.source, due.message, due.offset) = *next;
        const bool same_packet =
            !header.head && due.source == header.source && due.message == header.message;
        broken(now, port, flit.vc, same_packet ? 4 : 3,
               fmt::format("{} leaves where {} is due", flit_name(header), flit_name(due)));
    }
    next.reset();
    if (!header.tail) {
        next = {header.source, header.message, header.offset + 1};
    }
}

void FlitTracker::check_order(Cycle now, unsigned port, const FlitPins& flit, const Held& held) {
    const Header& header = held.flit.header;
    if (!parameters_.vnet.at(header.vnet).ordered) {
        return;
    }
    std::vector<std::array<unsigned, 3>> hops;
    for (const Hop& hop : held.route) {
        hops.push_back({hop.port, hop.vc_class, hop.any_lane ? 1U : 0U});
    }
    const Passage passage{port * vcs_ + flit.vc, held.turn};
    const Pair pair{held.input,   header.source, header.destination,  header.core, header.eject,
                    header.phase, header.ties,   header.intermediate, hops};
    const Passage last = std::exchange(passages_.try_emplace(pair, passage).first->second, passage);
    if (last.output != passage.output) {
        broken(now, port, flit.vc, 6,
               fmt::format("{} leaves here, but the packet before it from that core to that "
                           "destination took {}",
                           flit_name(header), vc_name(last.output)));
    }
    if (last.turn > passage.turn) {
        broken(now, port, flit.vc, 6,
               flit_name(header) + " has been overtaken by a later packet to its destination");
    }
}

void FlitTracker::note_head(Cycle now, unsigned port, unsigned vc, const Held& held) {
    const Header head = held.header();
    const unsigned input_port = held.input / vcs_;
    if (journeys_ != nullptr && instance_.router) {
        if (const auto fault = journeys_->hop(now, instance_.ports[input_port], port, vc, head)) {
            broken(now, port, vc, 0, *fault);
        }
    }
    taken_ports_[{head.destination, head.core, head.vnet}].insert(port);
    inputs_[held.input].taken_vcs[port] |= bit<VcMask>(vc);
    coverage_[port].turns.insert(input_port);
    coverage_[port].used |= bit<VcMask>(vc);

    std::deque<Cycle>& heads = outputs_[port * vcs_ + vc].heads;
    const Cycle at_front = std::max(held.waiting_since, inputs_[held.input].left_at + 1);
    const std::size_t passed = heads.end() - std::ranges::lower_bound(heads, at_front);
    if (passed > longest_wait_.packets) {
        longest_wait_ = {passed, port * vcs_ + vc};
    }
    heads.push_back(now);
    if (heads.size() > kRememberedHeads) {
        heads.pop_front();
    }
}

void FlitTracker::note_departure(Cycle now, unsigned port, const Held& held) {
    InputVc& input = inputs_[held.input];
    input.flits.erase(std::ranges::find(input.flits, &held));
    input.left_at = now;
    input.last_turn = std::max(input.last_turn, held.turn);
    const unsigned input_port = held.input / vcs_;
    const Departure before = std::exchange(departures_[port], {now, input_port});
    coverage_[port].contended |=
        before.input_port.value_or(input_port) != input_port && held.waiting_since <= before.cycle;
    last_departure_ = now;
}

void FlitTracker::note_output(unsigned port, std::uint64_t value) {
    signature_.outputs += mix(mix(value) + port);
}

void FlitTracker::note_pressure(Cycle now, unsigned port, VcMask full, VcMask blocked) {
    for (const unsigned vc : Bits{full}) {
        InputVc& input = inputs_[port * vcs_ + vc];
        if (!is_recent(input.full_at, now)) {
            input.full_since = now;
        }
        input.full_at = now;
    }
    for (const unsigned vc : Bits{blocked}) {
        outputs_[port * vcs_ + vc].blocked_at = now;
    }
    signature_.full[port] = full;
    coverage_[port].full |= full;
    coverage_[port].blocked |= blocked;
}

}  // namespace cubenoc
