#include "rtl/checks/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/analysis/deadlock.hpp"
#include "hw/base/bits.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

/// An input VC, by the channel number of its port.
using InputId = std::pair<std::uint32_t, unsigned>;

struct Root {
    /// Some output of its instance has no room, which could hold it up in a way that pins do not
    /// show.
    bool doubtful = false;
    Cycle since = 0;
    const FlitTracker* tracker = nullptr;
    std::string words;
};

class Diagnosis {
public:
    Diagnosis(const Fabric& fabric, const Journeys& journeys, Suspects suspects)
        : design_(fabric.design()),
          topology_(*design_.topology),
          journeys_(journeys),
          suspects_(suspects),
          now_(fabric.now()) {
        // The model's routers say themselves what they wait for, but not for how long.
        for (const WaitingVc& waiting :
             suspects.all_stopped ? fabric.waiting_vcs() : std::vector<WaitingVc>()) {
            for (const unsigned port : Bits{waiting.outputs}) {
                for (const unsigned vc : Bits{waiting.output_vcs}) {
                    add_wait({topology_.channel(waiting.input), waiting.vc},
                             {waiting.input.router, port}, vc);
                }
            }
        }
    }

    void add(const FlitTracker& tracker) {
        for (unsigned at = 0; at < tracker.inputs().size(); ++at) {
            const FlitTracker::InputVc& input = tracker.inputs()[at];
            waits_.erase(input_id(tracker, at));
            if (input.flits.empty()) {
                add_refusal(tracker, at);
            } else if (now_ - input.flits.front()->since >= suspects_.waiting_cycles) {
                add_flit(tracker, *input.flits.front());
            }
        }
    }

    std::optional<Hang> hang() const {
        const auto root = std::ranges::min_element(
            roots_, {}, [](const Root& one) { return std::pair(one.doubtful, one.since); });
        if (root == roots_.end() || root->doubtful) {
            if (std::optional<Hang> circle = circle_hang()) {
                return circle;
            }
        }
        if (root == roots_.end()) {
            return std::nullopt;
        }
        const std::string& name = root->tracker->instance().name;
        return Hang{
            fmt::format("by cycle {}, {} is at the root of a hang. {}", now_, name, root->words),
            name};
    }

private:
    InputId input_id(const FlitTracker& tracker, unsigned at) const {
        return {topology_.channel(tracker.instance().ports[at / tracker.vcs()]),
                at % tracker.vcs()};
    }

    void add_wait(InputId input, PortId output, unsigned vc) {
        if (const std::optional<PortId> peer = topology_.peer(output)) {
            waits_[input].emplace_back(topology_.channel(*peer), vc);
        }
    }

    bool is_blocked(const FlitTracker& tracker, unsigned output) const {
        return is_recent(tracker.outputs()[output].blocked_at, now_);
    }

    void add_root(const FlitTracker& tracker, Cycle since, std::string words) {
        bool doubtful = false;
        for (unsigned output = 0; output < tracker.outputs().size(); ++output) {
            doubtful = doubtful || is_blocked(tracker, output);
        }
        if (suspects_.all_stopped || !doubtful) {
            roots_.push_back({doubtful, since, &tracker, std::move(words)});
        }
    }

    /// An empty VC may share its room with the others of its port, and then waits for those.
    void add_refusal(const FlitTracker& tracker, unsigned at) {
        const FlitTracker::InputVc& input = tracker.inputs()[at];
        if (!is_recent(input.full_at, now_) || now_ - input.full_since < suspects_.waiting_cycles ||
            at % tracker.vcs() >= design_.router.vcs * design_.router.vnets) {
            return;
        }
        const unsigned first = at - at % tracker.vcs();
        bool shares = false;
        for (unsigned other = first; other < first + tracker.vcs(); ++other) {
            if (!tracker.inputs()[other].flits.empty()) {
                waits_[input_id(tracker, at)].push_back(input_id(tracker, other));
                shares = true;
            }
        }
        if (!shares) {
            add_root(tracker, input.full_since,
                     fmt::format("Since cycle {} it has taken no flit at {}, although it holds "
                                 "none from that port.",
                                 input.full_since, tracker.vc_name(at)));
        }
    }

    /// The ports that the routing function gives, and those that packets have really taken.
    std::set<unsigned> ports_for(const FlitTracker& tracker, const FlitTracker::Held& head) const {
        const InstancePorts& instance = tracker.instance();
        const Header header = head.header();
        std::set<unsigned> ports = tracker.taken_ports(header);
        if (!instance.router) {
            const CoreId core = endpoint_at(topology_, header.destination, header.core);
            ports.insert(std::ranges::find(instance.ports, topology_.core_port(core)) -
                         instance.ports.begin());
        } else if (ports.empty() || journeys_.first_stray().empty()) {
            const Candidates allowed =
                journeys_.allowed(instance.ports[head.input / tracker.vcs()], header);
            for (const unsigned port : Bits{allowed.ports | allowed.adaptive_ports}) {
                ports.insert(port);
            }
        }
        return ports;
    }

    std::vector<unsigned> vcs_of(const FlitTracker& tracker, const FlitTracker::Held& head,
                                 const std::set<unsigned>& ports) const {
        const std::map<unsigned, VcMask>& taken = tracker.inputs()[head.input].taken_vcs;
        const unsigned vcs = design_.router.vcs;
        std::vector<unsigned> outputs;
        for (const unsigned port : ports) {
            for (const unsigned vc : Bits{
                     taken.contains(port) ? taken.at(port)
                                          : low_bits<VcMask>(vcs) << head.flit.header.vnet * vcs}) {
                outputs.push_back(port * tracker.vcs() + vc);
            }
        }
        return outputs;
    }

    /// Returns whether any of those outputs has no room behind it.
    bool wait_for(const FlitTracker& tracker, const FlitTracker::Held& flit,
                  const std::vector<unsigned>& outputs) {
        bool any = false;
        for (const unsigned output : outputs) {
            if (is_blocked(tracker, output)) {
                add_wait(input_id(tracker, flit.input),
                         tracker.instance().ports[output / tracker.vcs()], output % tracker.vcs());
                any = true;
            }
        }
        return any;
    }

    /// A router that leaves the routing function's ways may want any port for this head.
    void wait_for_any(const FlitTracker& tracker, const FlitTracker::Held& head) {
        std::set<unsigned> ports;
        for (unsigned port = 0; port < tracker.instance().ports.size(); ++port) {
            ports.insert(port);
        }
        ports.erase(head.input / tracker.vcs());
        wait_for(tracker, head, vcs_of(tracker, head, ports));
    }

    void add_flit(const FlitTracker& tracker, const FlitTracker::Held& flit) {
        const Header& header = flit.flit.header;
        const std::vector<FlitTracker::OutputVc>& all = tracker.outputs();
        const auto begun = std::ranges::find(all, std::optional(identity_of(header)),
                                             &FlitTracker::OutputVc::next);
        const std::vector<unsigned> outputs =
            begun != all.end() ? std::vector<unsigned>{static_cast<unsigned>(begun - all.begin())}
                               : vcs_of(tracker, flit, ports_for(tracker, flit));
        const auto is_held = [&](unsigned output) { return all[output].next.has_value(); };
        const bool overtaken = tracker.inputs()[flit.input].last_turn > flit.turn;
        if (wait_for(tracker, flit, outputs) ||
            (header.head && std::ranges::any_of(outputs, is_held))) {
            return;
        }
        if (header.head && !journeys_.first_stray().empty()) {
            wait_for_any(tracker, flit);
        }
        if (!suspects_.all_stopped && !overtaken && is_recent(tracker.last_departure(), now_)) {
            return;
        }
        add_root(
            tracker, flit.since,
            fmt::format("{} came by {} in cycle {} and has not left{}. {}",
                        header.head ? "The head of " + packet_name(topology_, header)
                                    : "The " + flit_name(header),
                        tracker.vc_name(flit.input), flit.since,
                        outputs.empty()
                            ? ""
                            : fmt::format(", although {} can take it", tracker.vc_name(outputs[0])),
                        overtaken ? "Later flits of that VC have, so it seems to be lost."
                                  : "It is stuck or lost, or that output's room is forgotten."));
    }

    /// The input VCs that are left once all that lead into no circle are gone.
    std::map<InputId, std::vector<InputId>> circling() const {
        auto left = waits_;
        for (std::size_t removed = 1; removed > 0;) {
            for (auto& entry : left) {
                std::erase_if(entry.second, [&](InputId next) { return !left.contains(next); });
            }
            removed = std::erase_if(left, [](const auto& entry) { return entry.second.empty(); });
        }
        return left;
    }

    std::optional<Hang> circle_hang() const {
        const auto left = circling();
        if (left.empty()) {
            return std::nullopt;
        }
        std::vector<InputId> walk;
        InputId at = left.begin()->first;
        for (; std::ranges::count(walk, at) == 0; at = left.at(at).front()) {
            walk.push_back(at);
        }
        Hang hang;
        for (const auto& [channel, vc] : std::span(std::ranges::find(walk, at), walk.end())) {
            hang.circle.push_back(
                name(topology_, {topology_.peer(topology_.port_of(channel)).value(),
                                 bit<VcMask>(vc % design_.router.vcs)}));
        }
        hang.message = fmt::format(
            "by cycle {}, packets wait in a circle of {} links.\nThe packet in each of these waits "
            "for the next, and the last for the first:\n  {}",
            now_, hang.circle.size(), fmt::join(hang.circle, "\n  "));
        if (!journeys_.first_stray().empty()) {
            hang.message += "\nThe first illegal hop was in " + journeys_.first_stray();
        }
        return hang;
    }

    const Design& design_;
    const Topology& topology_;
    const Journeys& journeys_;
    Suspects suspects_;
    Cycle now_;
    /// The input VCs for whose room each waits.
    std::map<InputId, std::vector<InputId>> waits_;
    std::vector<Root> roots_;
};

}  // namespace

std::optional<Hang> diagnose(const Fabric& fabric, const std::deque<FlitTracker>& trackers,
                             const Journeys& journeys, Suspects suspects) {
    Diagnosis diagnosis(fabric, journeys, suspects);
    for (const FlitTracker& tracker : trackers) {
        diagnosis.add(tracker);
    }
    return diagnosis.hang();
}

}  // namespace cubenoc
