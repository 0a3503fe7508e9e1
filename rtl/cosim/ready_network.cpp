#include "rtl/cosim/ready_network.hpp"

#include "hw/kernel/datapath.hpp"
#include "hw/node/sites.hpp"
#include "hw/pins/ready_cores.hpp"
#include "rtl/checks/handshake_checker.hpp"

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
          wires_(topology_, instances, shape),
          cores_(fabric.design(), terminals(), holds_offers),
          in_(topology_.channels()),
          out_(in_.size()) {
        for (unsigned number = 0; number < instances.size(); ++number) {
            const InstancePorts& instance = instances[number].ports;
            FlitTracker& tracker = watch_->track(instance);
            first_port_.push_back(ports_.size());
            for (unsigned port = 0; port < instance.ports.size(); ++port) {
                const ReadyWires::End end{number, port};
                ports_.push_back({end,
                                  topology_.channel(instance.ports[port]),
                                  &tracker,
                                  {wires_.pins(end), tracker, port, holds_offers}});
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
            port.checker.reset();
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
            port.checker.observe(now);
            if (!port.state.arrived.empty()) {
                require_still_offered(port, now);
            } else if (read_transfer(port, now)) {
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

    void probe(RouterId router, Probe watcher) override {
        probes_.emplace(router, std::move(watcher));
    }

private:
    struct Port {
        ReadyWires::End end;
        std::uint32_t channel;
        FlitTracker* tracker;
        HandshakeChecker checker;
        /// Its number among the cores' ports, if it is one.
        std::optional<std::uint32_t> core;
        struct State {
            /// The bits of the flit that has arrived at the core in this cycle.
            FlitWord arrived;
            bool offer_taken = false;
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
            port.checker.require_known_vc(now);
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
            port.checker.enter(now, offer);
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
                    peer.checker.enter(now, flit);
                }
            }
            sending.erase(sending.begin(), end);
        }
    }

    void require_still_offered(const Port& port, Cycle now) {
        wires_.pins(port.end).read_bits(port.end.port, bits_);
        if (bits_ != port.state.arrived) {
            port.tracker->broken(now, port.end.port, out_[port.channel].flit.vc, 0,
                                 "the flit for a core changes with the cores' offers of the same "
                                 "cycle, which cubenoc cannot simulate");
        }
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
    std::multimap<RouterId, Probe> probes_;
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
