#include "rtl/cosim/ready_network.hpp"

#include <fmt/core.h>

#include <numeric>

#include "hw/kernel/datapath.hpp"
#include "hw/node/sites.hpp"
#include "hw/pins/ready_cores.hpp"

namespace cubenoc {
namespace {

/// An empty network is clocked for so long, in which a flit that it should not have can show.
constexpr Cycle kQuietCycles = 64;

class ReadyNetwork final : public Datapath {
public:
    ReadyNetwork(Fabric& fabric, std::span<const ReadyInstance> instances, const FlitShape& shape,
                 std::shared_ptr<NetworkWatch> watch, bool holds_offers)
        : Datapath(fabric.datapath().terminals()),
          topology_(*fabric.design().topology),
          watch_(std::move(watch)),
          own_flits_(shape.own),
          vcs_(shape.vcs),
          holds_offers_(holds_offers),
          wires_(topology_, instances, shape),
          cores_(fabric.design(), terminals(), holds_offers),
          in_(topology_.channels()),
          out_(in_.size()) {
        for (unsigned number = 0; number < instances.size(); ++number) {
            const InstancePorts& instance = instances[number].ports;
            FlitTracker& tracker = watch_->track(instance);
            first_port_.push_back(ports_.size());
            for (unsigned port = 0; port < instance.ports.size(); ++port) {
                ports_.push_back(
                    {{number, port}, topology_.channel(instance.ports[port]), &tracker});
            }
        }
        for (const InterfaceSite& site : network_sites(fabric.design())) {
            Port& port = port_at(wires_.end_of(site.port.value()).value());
            port.core = core_ports_.size();
            core_ports_.push_back(&port);
        }
        reset();
    }

    void reset() override {
        wires_.reset();
        cores_.reset();
        if (own_flits_) {
            own_flits_->clear();
        }
        for (Port& port : ports_) {
            port.state = {};
            if (port.end.port == 0) {
                port.tracker->clear();
            }
        }
        late_.clear();
        switched_flits_ = measured_flits_ = 0;
        quiet_cycles_ = 0;
        activity_ = {};
    }

    // A flit that is inside its last instance arrives now, before the cores' offers are known, so
    // that a core can answer it in the same cycle. Any other can arrive only in the next cycle.
    void arrive(Cycle now) override {
        wires_.clock(now);
        lower_valids(in_);
        lower_valids(out_);
        for (Port* const port : core_ports_) {
            wires_.accept(port->end, cores_.accepted_vcs(*port->core, now));
            if (std::exchange(port->state.offer_taken, false)) {
                wires_.offer(port->end, {});
            }
        }
        settle(now);
        for (const auto& [core, flit] : std::exchange(late_, {})) {
            cores_.deliver(core, flit, now);
        }
        for (Port* const port : core_ports_) {
            if (read_transfer(*port, now) && holds_transfer(*port)) {
                wires_.pins(port->end).read_bits(port->end.port, port->state.arrived);
                leave(*port, now);
                cores_.deliver(*port->core, out_[port->channel].flit, now);
            }
        }
    }

    void advance(Cycle now) override {
        for (Port* const port : core_ports_) {
            copy_pins(cores_.offer(*port->core), in_[port->channel].flit);
            wires_.offer(port->end, in_[port->channel].flit);
        }
        settle(now);
        ++quiet_cycles_;
        for (Port* const port : core_ports_) {
            inject(*port, now);
        }
        std::vector<Port*> sending;
        for (Port& port : ports_) {
            check_handshake(port, now);
            if (port.state.arrived.empty() && read_transfer(port, now)) {
                sending.push_back(&port);
            }
            port.state.arrived.clear();
        }
        pass_flits(sending, now);
        measure();
        for (const auto& [router, watcher] : probes_) {
            const std::uint32_t first = topology_.channel({router, 0});
            watcher(now, std::span(in_).subspan(first, topology_.ports(router)),
                    std::span(out_).subspan(first, topology_.ports(router)));
        }
    }

    bool idle() const override { return cores_.empty() && quiet_cycles_ > kQuietCycles; }
    std::uint64_t switched_flits() const override { return switched_flits_; }
    std::uint64_t credits_out() const override { return 0; }
    double mobility() const override { return activity_.mobility(); }

    PortCounters counters(PortId port, Cycle /*now*/) const override {
        const std::optional<ReadyWires::End> end = wires_.end_of(port);
        return end ? ports_[first_port_[end->instance] + end->port].state.counters
                   : PortCounters{.stalls_known = false};
    }

    std::vector<WaitingVc> waiting_vcs() const override {
        std::vector<WaitingVc> waiting;
        for (const Port& port : ports_) {
            for (unsigned vc = 0; vc < vcs_; ++vc) {
                if (const auto& flits = held(port, vc); !flits.empty()) {
                    waiting.push_back({.input = topology_.port_of(port.channel),
                                       .vc = vc,
                                       .source = flits.front()->flit.header.source,
                                       .destination = flits.front()->flit.header.destination});
                }
            }
        }
        return waiting;
    }

    void probe(RouterId router, Probe watcher) override { probes_[router] = std::move(watcher); }

private:
    struct Port {
        ReadyWires::End end;
        std::uint32_t channel;
        FlitTracker* tracker;
        /// Its number among the cores' ports, if it is one.
        std::optional<std::uint32_t> core;
        struct State {
            /// The bits of the offer that was refused in the last cycle, and of the flit that has
            /// arrived at the core in this cycle.
            FlitWord refused;
            FlitWord arrived;
            bool offer_taken = false;
            /// The first cycle in which its input refused an offer, since it last took one.
            Cycle refusing_since = kNever;
            /// For its output and for its input: the VCs that have been ready without an offer.
            std::array<VcMask, 2> ready_unasked{};
            PortCounters counters{.stalls_known = false};
        } state;
    };

    Port& port_at(ReadyWires::End end) { return ports_[first_port_[end.instance] + end.port]; }
    const std::deque<const FlitTracker::Held*>& held(const Port& port, unsigned vc) const {
        return port.tracker->inputs()[port.end.port * vcs_ + vc].flits;
    }

    void settle(Cycle now) {
        wires_.settle();
        for (const Port& port : ports_) {
            if (const auto vc = wires_.pins(port.end).offered_vc(port.end.port, false);
                vc >= vcs_) {
                port.tracker->broken(now, port.end.port, *vc, 0,
                                     "a flit is offered on a VC that does not exist");
            }
        }
    }

    /// Returns whether the port's offer is taken, and then reads it. Nothing is ready at the rim of
    /// a mesh, and an offer there counts as taken, since it is as wrong.
    bool read_transfer(Port& port, Cycle now) {
        ReadyPins& pins = wires_.pins(port.end);
        const std::optional<unsigned> vc = pins.offered_vc(port.end.port, false);
        const bool joined = port.core || wires_.peer(port.end);
        if (!vc || (joined && (pins.ready(port.end.port, true) >> *vc & 1U) == 0)) {
            return false;
        }
        try {
            pins.read(port.end.port, out_[port.channel].flit);
        } catch (const UnknownFlit& unknown) {
            port.tracker->broken(now, port.end.port, *vc, 5, unknown.what());
        }
        return true;
    }

    bool holds_transfer(const Port& port) const {
        return port.tracker->find(identity_of(out_[port.channel].flit.header)) != nullptr;
    }

    void enter(Port& port, Cycle now) {
        port.tracker->enter(now, port.end.port, in_[port.channel].flit,
                            std::exchange(port.state.refusing_since, kNever));
    }

    void leave(Port& port, Cycle now) {
        port.tracker->leave(now, port.end.port, out_[port.channel].flit);
        ++port.state.counters.flits_out;
        ++switched_flits_;
        quiet_cycles_ = 0;
    }

    void inject(Port& port, Cycle now) {
        FlitPins& offer = in_[port.channel].flit;
        if (!offer.valid) {
            return;
        }
        offer.valid = (wires_.pins(port.end).ready(port.end.port, false) >> offer.vc & 1U) != 0;
        cores_.answer(*port.core, offer.valid, now);
        if (offer.valid) {
            enter(port, now);
            port.state.offer_taken = true;
        }
    }

    /// A flit may pass several instances in one cycle, so each waits for its turn.
    void pass_flits(std::vector<Port*>& sending, Cycle now) {
        while (!sending.empty()) {
            const auto waiting = std::stable_partition(
                sending.begin(), sending.end(), [&](Port* port) { return holds_transfer(*port); });
            const auto end = std::max(waiting, sending.begin() + 1);
            for (Port* const port : std::span(sending.begin(), end)) {
                leave(*port, now);
                const FlitPins& flit = out_[port->channel].flit;
                if (port->core) {
                    late_.emplace_back(*port->core, flit);
                } else {
                    Port& peer = port_at(wires_.peer(port->end).value());
                    in_[peer.channel].flit = flit;
                    enter(peer, now);
                }
            }
            sending.erase(sending.begin(), end);
        }
    }

    /// The VCs on which a flit could not have crossed. A ready that has only ever answered a valid
    /// says nothing while there is none.
    VcMask refusing(Port& port, bool input) {
        const ReadyPins& pins = wires_.pins(port.end);
        const std::optional<unsigned> vc = pins.offered_vc(port.end.port, input);
        const VcMask ready = pins.ready(port.end.port, !input);
        const VcMask offered = vc ? bit<VcMask>(*vc) : 0;
        VcMask& unasked = port.state.ready_unasked.at(input ? 1 : 0);
        unasked |= vc ? 0 : ready;
        return (offered | unasked) & ~ready;
    }

    void check_handshake(Port& port, Cycle now) {
        const ReadyPins& pins = wires_.pins(port.end);
        const unsigned number = port.end.port;
        const std::optional<unsigned> vc = pins.offered_vc(number, false);
        const VcMask blocked = refusing(port, false);
        port.tracker->note_pressure(now, number, refusing(port, true), blocked);
        Port::State& state = port.state;
        // A ready counts only where it answers an offer, as an offer's bits count only while valid.
        if (const std::optional<unsigned> asked = pins.offered_vc(number, true)) {
            const unsigned ready = pins.ready(number, false) >> *asked & 1U;
            port.tracker->note_output(number, ready);
            state.refusing_since =
                ready == 0 ? std::min(state.refusing_since, now) : state.refusing_since;
        }
        bits_.clear();
        if (vc) {
            pins.read_bits(number, bits_);
            port.tracker->note_output(number,
                                      std::accumulate(bits_.begin(), bits_.end(), std::uint64_t{1},
                                                      [](std::uint64_t hash, std::uint32_t word) {
                                                          return mix(hash + word);
                                                      }));
        }
        if (!state.refused.empty() && bits_ != state.refused) {
            port.tracker->broken(
                now, number, state.refused[1], 0,
                fmt::format(
                    "a flit that was offered in the last cycle is {} before it is taken. If "
                    "the design allows that, set cosim.check_offers=false",
                    vc ? "changed" : "withdrawn"));
        }
        if (!state.arrived.empty() && bits_ != state.arrived) {
            port.tracker->broken(now, number, state.arrived[1], 0,
                                 "the flit for a core changes with the cores' offers of the same "
                                 "cycle, which cubenoc cannot simulate");
        }
        const bool refused = holds_offers_ && vc && (blocked >> *vc & 1U) != 0;
        state.refused = refused ? bits_ : FlitWord();
    }

    void measure() {
        activity_ = {.switched_flits =
                         switched_flits_ - std::exchange(measured_flits_, switched_flits_)};
        for (Port& port : ports_) {
            PortCounters& counters = port.state.counters;
            for (unsigned vc = 0; vc < vcs_; ++vc) {
                const auto flits = static_cast<std::uint32_t>(held(port, vc).size());
                counters.buffered_flit_cycles += flits;
                counters.peak_flits = std::max(counters.peak_flits, flits);
                activity_.occupied_vcs += flits > 0 ? 1 : 0;
            }
        }
        activity_.occupied_vcs = std::max(activity_.occupied_vcs, activity_.switched_flits);
    }

    const Topology& topology_;
    std::shared_ptr<NetworkWatch> watch_;
    std::shared_ptr<OwnFlits> own_flits_;
    unsigned vcs_;
    bool holds_offers_;
    ReadyWires wires_;
    ReadyCores cores_;
    /// Those of all instances, and where each instance's begin.
    std::vector<Port> ports_;
    std::vector<std::size_t> first_port_;
    std::vector<Port*> core_ports_;
    /// By channel: the flits that enter and leave in this cycle.
    std::vector<PortPins> in_;
    std::vector<PortPins> out_;
    /// The flits that arrive in the next cycle, with their cores' ports.
    std::vector<std::pair<std::uint32_t, FlitPins>> late_;
    std::map<RouterId, Probe> probes_;
    FlitWord bits_;
    std::uint64_t switched_flits_ = 0;
    std::uint64_t measured_flits_ = 0;
    Cycle quiet_cycles_ = 0;
    Activity activity_;
};

}  // namespace

void wire_directly(Fabric& fabric, std::span<const ReadyInstance> instances, const FlitShape& shape,
                   std::shared_ptr<NetworkWatch> watch, bool holds_offers) {
    fabric.replace_datapath(
        std::make_unique<ReadyNetwork>(fabric, instances, shape, std::move(watch), holds_offers));
}

}  // namespace cubenoc
