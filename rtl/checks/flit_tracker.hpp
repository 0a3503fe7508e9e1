// The flits inside one instance of RTL, from what has crossed its pins. It holds them to rules 3 to
// 6 of the router contract, whatever the flow control. Ports are numbered as in InstancePorts.
#pragma once

#include <deque>

#include "rtl/checks/coverage.hpp"
#include "rtl/checks/journeys.hpp"

namespace cubenoc {

/// Whether back-pressure that was seen `at` that cycle still counts. A valid/ready sender may offer
/// each of its other VCs before it meets the same one again.
inline bool is_recent(Cycle at, Cycle now) { return at != kNever && now - at <= 2 * kMaxVcs; }

class FlitTracker {
public:
    struct Held {
        FlitPins flit;
        std::vector<Hop> route;
        /// port * VCs + VC, as for all VCs of an instance.
        unsigned input = 0;
        /// Its number among the flits of that input VC, from 1.
        std::uint64_t turn = 0;
        /// The cycle in which it came, and the first in which it could have competed for an output.
        Cycle since = 0;
        Cycle waiting_since = 0;

        /// With its source route.
        Header header() const;
    };
    struct InputVc {
        /// The oldest first.
        std::deque<const Held*> flits;
        std::uint64_t received = 0;
        /// The highest turn that has left.
        std::uint64_t last_turn = 0;
        Cycle left_at = 0;
        /// The last cycle in which it had no room for a flit, and the first since it took one.
        Cycle full_at = kNever;
        Cycle full_since = kNever;
        /// By output port, the VCs that its packets have taken.
        std::map<unsigned, VcMask> taken_vcs;
    };
    struct OutputVc {
        /// Within a packet, the flit that must come next.
        std::optional<FlitIdentity> next;
        /// The last cycle in which its receiver had no room for a flit.
        Cycle blocked_at = kNever;
        /// The cycles in which the last heads left.
        std::deque<Cycle> heads;
    };

    /// The most packets that took an output VC while a head at the front of its queue waited for
    /// it.
    struct Wait {
        std::size_t packets = 0;
        unsigned output = 0;
    };

    struct Signature {
        /// Since the reset: a hash of all flits and credits put out, and the offers refused.
        std::uint64_t outputs = 0;
        std::uint64_t refusals = 0;
        /// By port, the input VCs that had no room in the last cycle.
        std::vector<VcMask> full;
    };

    FlitTracker(const Design& design, InstancePorts instance);
    FlitTracker(const FlitTracker&) = delete;
    FlitTracker& operator=(const FlitTracker&) = delete;

    /// Reports each head that leaves to `journeys`, which must outlive it.
    void follow_heads(Journeys& journeys) { journeys_ = &journeys; }
    /// For a reset. The coverage and the longest wait stay.
    void clear();

    /// A valid/ready input may have kept the flit waiting from cycle `refused_since` on.
    void enter(Cycle now, unsigned port, const FlitPins& flit, Cycle refused_since = kNever);
    /// Returns the flit as it was held. Throws ProtocolError if it breaks a rule.
    Held leave(Cycle now, unsigned port, const FlitPins& flit);
    /// In each cycle, the VCs of a port that have no room at its input, and behind its output.
    void note_pressure(Cycle now, unsigned port, VcMask full, VcMask blocked);
    /// Adds to the `signature` what a port puts out in this cycle.
    void note_output(unsigned port, std::uint64_t value);
    void note_refusal() { ++signature_.refusals; }

    /// Throws ProtocolError. A `rule` of 0 is not named.
    [[noreturn]] void broken(Cycle now, unsigned port, unsigned vc, int rule,
                             const std::string& how) const;
    /// "port 2, VC 1"
    std::string vc_name(unsigned vc_of_instance) const;

    const InstancePorts& instance() const { return instance_; }
    /// Of one port.
    unsigned vcs() const { return vcs_; }
    const std::vector<InputVc>& inputs() const { return inputs_; }
    const std::vector<OutputVc>& outputs() const { return outputs_; }
    /// Null if it is not inside.
    const Held* find(const FlitIdentity& identity) const;
    /// The output ports by which packets for the same endpoint have left.
    std::set<unsigned> taken_ports(const Header& head) const;
    /// The last cycle in which a flit left, or 0.
    Cycle last_departure() const { return last_departure_; }
    const Signature& signature() const { return signature_; }
    const std::vector<PortCoverage>& coverage() const { return coverage_; }
    Wait longest_wait() const { return longest_wait_; }

private:
    /// What the heads of one pair have in common that come by one input VC: that VC, the two
    /// endpoints, the ejection port, the phase, the draws and the source route.
    using Pair = std::tuple<unsigned, CoreId, RouterId, unsigned, unsigned, unsigned, unsigned,
                            RouterId, std::vector<std::array<unsigned, 3>>>;
    /// The last head of a pair that has left.
    struct Passage {
        unsigned output = 0;
        std::uint64_t turn = 0;
    };
    /// The last flit that has left by a port.
    struct Departure {
        Cycle cycle = 0;
        std::optional<unsigned> input_port;
    };

    bool is_link(unsigned port) const;
    void check_contents(Cycle now, unsigned port, const FlitPins& flit, const Held& held) const;
    void check_way(Cycle now, unsigned port, const FlitPins& flit) const;
    void check_packet(Cycle now, unsigned port, const FlitPins& flit);
    void check_order(Cycle now, unsigned port, const FlitPins& flit, const Held& held);
    void note_head(Cycle now, unsigned port, unsigned vc, const Held& held);
    void note_departure(Cycle now, unsigned port, const Held& held);

    std::shared_ptr<const Topology> topology_;
    InstancePorts instance_;
    RouterParameters parameters_;
    unsigned vcs_;
    bool has_intermediate_;
    Journeys* journeys_ = nullptr;

    std::map<FlitIdentity, Held> held_;
    std::vector<InputVc> inputs_;
    std::vector<OutputVc> outputs_;
    std::map<Pair, Passage> passages_;
    /// By destination, core and virtual network.
    std::map<std::tuple<RouterId, unsigned, unsigned>, std::set<unsigned>> taken_ports_;
    /// By port.
    std::vector<Departure> departures_;
    Cycle last_departure_ = 0;
    Signature signature_;
    std::vector<PortCoverage> coverage_;
    Wait longest_wait_;
};

}  // namespace cubenoc
