#include "testbench/monitors/wait_for_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "hw/base/bits.hpp"

namespace cubenoc {
namespace {

/// A set of the VCs of all ports.
class VcSet {
public:
    explicit VcSet(const Topology& topology) : topology_(topology), masks_(topology.channels()) {}
    VcMask& operator[](PortId port) { return masks_[topology_.channel(port)]; }

private:
    const Topology& topology_;
    std::vector<VcMask> masks_;
};

VcSet inputs_of(const Topology& topology, const std::vector<WaitingVc>& members) {
    VcSet inputs(topology);
    for (const WaitingVc& member : members) {
        inputs[member.input] |= bit<VcMask>(member.vc);
    }
    return inputs;
}

/// The output VCs that cannot be granted before a member moves. A VC that must drain, as an
/// adaptive one must, need not be owned for that: it is enough that flits sit behind it.
VcSet outputs_held_by(const Design& design, const std::vector<WaitingVc>& members) {
    const Topology& topology = *design.topology;
    VcMask must_drain = design.router.vc_reuse == VcReuse::tail_credit ? ~VcMask{0} : 0;
    for (unsigned vnet = 0; vnet < design.router.vnets; ++vnet) {
        const RoutingNeeds needs = routing_of(design, vnet)->needs();
        must_drain |= adaptive_vcs(needs, design.router.vcs) << (vnet * design.router.vcs);
    }
    VcSet held(topology);
    for (const WaitingVc& member : members) {
        for (const unsigned port : Bits{member.needs_vc ? 0 : member.outputs}) {
            held[{member.input.router, port}] |= member.output_vcs;
        }
        if (const std::optional<PortId> upstream = topology.peer(member.input)) {
            held[*upstream] |= bit<VcMask>(member.vc) & must_drain;
        }
    }
    return held;
}

bool waits_within(const Topology& topology, const WaitingVc& member, BlockedOutputs required,
                  VcSet& inputs, VcSet& held) {
    bool all = true;
    bool some = false;
    for (const unsigned port : Bits{member.outputs}) {
        const PortId output{member.input.router, port};
        const std::optional<PortId> downstream = topology.peer(output);
        const VcMask blocked =
            downstream ? member.output_vcs & inputs[*downstream] & held[output] : 0;
        all = all && blocked == member.output_vcs;
        some = some || blocked != 0;
    }
    return some && (all || required == BlockedOutputs::kSome);
}

using Members = std::map<std::pair<std::uint32_t, unsigned>, const WaitingVc*>;

const WaitingVc* awaited(const Topology& topology, const WaitingVc& member,
                         const Members& members) {
    for (const unsigned port : Bits{member.outputs}) {
        const std::optional<PortId> downstream = topology.peer({member.input.router, port});
        for (const unsigned vc : Bits{downstream ? member.output_vcs : 0}) {
            const auto found = members.find({topology.channel(*downstream), vc});
            if (found != members.end()) {
                return found->second;
            }
        }
    }
    throw std::logic_error("a member of a knot waits for no member");
}

ChannelVcs channel_into(const Design& design, PortId upstream, unsigned vc) {
    return {upstream, bit<VcMask>(vc % design.router.vcs)};
}

}  // namespace

std::vector<WaitingVc> deadlocked_vcs(const Design& design, std::vector<WaitingVc> waiting,
                                      BlockedOutputs required) {
    const Topology& topology = *design.topology;
    for (std::size_t removed = 1; removed > 0 && !waiting.empty();) {
        VcSet inputs = inputs_of(topology, waiting);
        VcSet held = outputs_held_by(design, waiting);
        removed = std::erase_if(waiting, [&](const WaitingVc& member) {
            return !waits_within(topology, member, required, inputs, held);
        });
    }
    return waiting;
}

std::vector<WaitingVc> still_waiting(const Design& design, std::vector<WaitingVc> waiting,
                                     const std::vector<WaitingVc>& earlier) {
    VcSet before = inputs_of(*design.topology, earlier);
    std::erase_if(waiting, [&](const WaitingVc& member) {
        return (before[member.input] & bit<VcMask>(member.vc)) == 0;
    });
    return waiting;
}

std::vector<ChannelVcs> cycle_in(const Design& design, const std::vector<WaitingVc>& deadlocked) {
    const Topology& topology = *design.topology;
    Members members;
    for (const WaitingVc& member : deadlocked) {
        members[{topology.channel(member.input), member.vc}] = &member;
    }
    // Every member waits for a member, so any walk closes a circle.
    std::map<const WaitingVc*, std::size_t> visited;
    std::vector<ChannelVcs> walk;
    const WaitingVc* at = &deadlocked.front();
    while (visited.emplace(at, walk.size()).second) {
        at = awaited(topology, *at, members);
        walk.push_back(channel_into(design, topology.peer(at->input).value(), at->vc));
    }
    return {walk.begin() + static_cast<std::ptrdiff_t>(visited[at]), walk.end()};
}

std::string channel_name(const Design& design, const WaitingVc& waiting) {
    const Topology& topology = *design.topology;
    const std::optional<PortId> upstream = topology.peer(waiting.input);
    std::string text =
        upstream ? name(topology, channel_into(design, *upstream, waiting.vc))
                 : fmt::format("core {} -> {} VC {}", waiting.source,
                               topology.name(waiting.input.router), waiting.vc % design.router.vcs);
    if (design.router.vnets > 1) {
        text += fmt::format(" of virtual network {}", waiting.vc / design.router.vcs);
    }
    return text;
}

}  // namespace cubenoc
