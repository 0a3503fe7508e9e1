#include "hw/kernel/model_datapath.hpp"

#include "hw/base/require.hpp"

namespace cubenoc {

ModelDatapath::ModelDatapath(const Design& design, Terminals& terminals)
    : Datapath(terminals),
      design_(design),
      context_(design, terminals.pool()),
      wiring_(*design.topology, terminals.sites()),
      wheel_(0) {
    reset();
}

void ModelDatapath::reset() {
    wheel_ = TimingWheel(wiring_.longest_delay_cycles + traversal_cycles(design_.router));
    routers_.clear();
    routers_.reserve(design_.topology->routers());
    for (std::uint32_t router = 0; router < design_.topology->routers(); ++router) {
        routers_.emplace_back(context_, RouterId{router});
    }
    injectors_.clear();
    ejectors_.clear();
    for (const InterfaceSite& site : terminals().sites()) {
        injectors_.emplace_back(site.parameters);
        ejectors_.emplace_back(site.parameters);
    }
    links_.assign(wiring_.half_duplex.size(), HalfDuplex<Signal>(design_.topology->link()));
    busy_routers_ = ActiveSet(routers_.size());
    busy_ejectors_ = ActiveSet(ejectors_.size());
    busy_links_ = ActiveSet(links_.size());
    for (auto& entry : sockets_) {
        entry.second.reset();
    }
    switched_flits_ = 0;
    activity_ = {};
}

void ModelDatapath::arrive(Cycle now) {
    if (fault_) {
        apply_fault(now);
    }
    deliver_signals(now);
    clock_devices(now, true);
    eject(now);
}

void ModelDatapath::advance(Cycle now) {
    activity_ = {};
    inject(now);
    step_routers(now);
    clock_devices(now, false);
    if (!links_.empty()) {
        step_half_duplex_links(now);
    }
}

void ModelDatapath::apply_fault(Cycle now) {
    FlitPool& pool = terminals().pool();
    for (const Receiver receiver : {Receiver::router_flit, Receiver::device_flit}) {
        wheel_.lose_if(receiver, now, [&](const Signal& signal) {
            return !fault_({RouterId{signal.part}, signal.port}, pool[signal.flit].header,
                           pool.payload(signal.flit));
        });
    }
}

void ModelDatapath::deliver_signals(Cycle now) {
    wheel_.deliver(Receiver::router_flit, now, [&](const Signal& signal) {
        routers_[signal.part].accept_flit(signal.port, signal.vc, signal.flit, now);
        busy_routers_.insert(signal.part);
    });
    wheel_.deliver(Receiver::router_credit, now, [&](const Signal& signal) {
        routers_[signal.part].accept_credit(signal.port, signal.vc);
    });
    wheel_.deliver(Receiver::ejector_flit, now, [&](const Signal& signal) {
        ejectors_[signal.part].accept_flit(signal.vc, signal.flit);
        busy_ejectors_.insert(signal.part);
    });
    wheel_.deliver(Receiver::injector_credit, now,
                   [&](const Signal& signal) { injectors_[signal.part].accept_credit(signal.vc); });
    if (!sockets_.empty()) {
        wheel_.deliver(Receiver::device_flit, now,
                       [&](const Signal& signal) { sockets_.at(signal.part).accept_flit(signal); });
        wheel_.deliver(Receiver::device_credit, now, [&](const Signal& signal) {
            sockets_.at(signal.part).accept_credit(signal);
        });
    }
}

void ModelDatapath::eject(Cycle now) {
    Terminals& cores = terminals();
    busy_ejectors_.for_each([&](std::uint32_t site) {
        Ejector& ejector = ejectors_[site];
        const auto refused = [&](FlitRef flit, unsigned vc) {
            return cores.stalled(cores.sink(site, cores.pool()[flit].header),
                                 vc / cores.sites()[site].parameters.vcs, now);
        };
        if (const auto choice = ejector.eject(cores.can_stall() ? ejector.held_vcs(refused) : 0)) {
            busy_ejectors_.erase_if(site, ejector.empty());
            wheel_.send(wiring_.interfaces[site].credit, now, choice->vc);
            cores.deliver(site, choice->flit, now);
        }
    });
}

void ModelDatapath::inject(Cycle now) {
    Terminals& cores = terminals();
    cores.sending().for_each([&](std::uint32_t site) {
        Injector& injector = injectors_[site];
        const auto offering = [&](unsigned vnet) { return cores.offering(site, vnet); };
        if (const auto choice = injector.choose(offering)) {
            const FlitRef flit = cores.take(site, choice->core, choice->vnet, choice->head,
                                            choice->packet_full, now);
            injector.send(*choice, flit.tail());
            wheel_.send(wiring_.interfaces[site].flit, now, choice->vc, flit);
        }
    });
}

void ModelDatapath::step_routers(Cycle now) {
    const Topology& topology = *design_.topology;
    TimingWheel::Sender pins(wheel_, now + traversal_cycles(design_.router));
    Activity activity;
    busy_routers_.for_each([&](std::uint32_t number) {
        RouterCore& router = routers_[number];
        activity.occupied_vcs += router.occupied_vcs();
        const std::span<const Departure> departures = router.step(now);
        activity.switched_flits += departures.size();
        const PortWires* wires = &wiring_.routers[topology.channel({RouterId{number}, 0})];
        for (const Departure& departure : departures) {
            pins.send(wires[departure.out_port].flit, departure.out_vc, departure.flit);
            pins.send(wires[departure.in_port].credit, departure.in_vc);
        }
        busy_routers_.erase_if(number, router.occupied_vcs() == 0);
    });
    activity_ += activity;
    switched_flits_ += activity.switched_flits;
}

void ModelDatapath::clock_devices(Cycle now, bool early) {
    for (auto& [router, socket] : sockets_) {
        if (socket.clocks_early() == early) {
            const std::uint32_t first_channel = design_.topology->channel({RouterId{router}, 0});
            const Activity activity = socket.clock(now, &wiring_.routers[first_channel], wheel_);
            activity_ += activity;
            switched_flits_ += activity.switched_flits;
        }
    }
}

// These come last, since a 1-stage router's flit is on the link's pins in the cycle of its grant.
void ModelDatapath::step_half_duplex_links(Cycle now) {
    wheel_.deliver(Receiver::half_duplex_flit, now, [&](const Signal& signal) {
        links_[signal.part].offer(signal.port, signal);
        busy_links_.insert(signal.part);
    });
    busy_links_.for_each([&](std::uint32_t link) {
        if (const auto admitted = links_[link].step()) {
            wheel_.send(wiring_.half_duplex[link][admitted->side], now, admitted->flit.vc,
                        admitted->flit.flit);
            busy_links_.erase_if(link, links_[link].empty());
        }
    });
}

bool ModelDatapath::idle() const {
    return wheel_.empty() && busy_routers_.empty() && busy_ejectors_.empty() &&
           busy_links_.empty() &&
           std::ranges::all_of(sockets_, [](const auto& entry) { return entry.second.idle(); });
}

PortCounters ModelDatapath::counters(PortId port, Cycle now) const {
    const auto socket = sockets_.find(index(port.router));
    return socket != sockets_.end() ? socket->second.counters(port.port, now)
                                    : routers_[index(port.router)].counters(port.port, now);
}

std::vector<WaitingVc> ModelDatapath::waiting_vcs() const {
    std::vector<WaitingVc> waiting;
    busy_routers_.for_each([&](std::uint32_t router) { routers_[router].list_waiting(waiting); });
    for (const auto& entry : sockets_) {
        entry.second.list_waiting(waiting);
    }
    return waiting;
}

std::uint64_t ModelDatapath::credits_out() const {
    std::uint64_t out = 0;
    for (const RouterCore& router : routers_) {
        out += router.credits_out();
    }
    for (const auto& entry : sockets_) {
        out += entry.second.credits_out();
    }
    for (std::uint32_t site = 0; site < injectors_.size(); ++site) {
        const InterfaceParameters& parameters = terminals().sites()[site].parameters;
        for (unsigned vc = 0; vc < parameters.vcs * parameters.vnets; ++vc) {
            out += parameters.buffer_flits - injectors_[site].credits(vc);
        }
    }
    return out;
}

DeviceSocket& ModelDatapath::socket(RouterId router) {
    require_range("a router's number", index(router), 0, design_.topology->routers() - 1);
    if (!idle()) {
        throw std::logic_error("a router can be replaced or probed only while the network is idle");
    }
    const auto [entry, is_new] =
        sockets_.try_emplace(index(router), design_, router, terminals().pool());
    if (is_new) {
        wiring_.divert(router);
    }
    return entry->second;
}

void ModelDatapath::replace_router(RouterId router, std::unique_ptr<Device> device) {
    socket(router).plug(std::move(device));
}

void ModelDatapath::probe(RouterId router, Probe watcher) {
    socket(router).probe(std::move(watcher));
}

}  // namespace cubenoc
