#include "hw/kernel/partition.hpp"

#include "hw/base/prefetch.hpp"
#include "hw/flit/sideband.hpp"
#include "hw/pins/first_failure.hpp"
#include "hw/pins/pin_prefetch.hpp"

namespace cubenoc {
namespace {

/// The state of so few routers stays in the nearest caches, and fetching it ahead only costs time.
constexpr std::uint32_t kCachedRouters = 128;

}  // namespace

Partition::Partition(const Design& design, Terminals& terminals, const Wiring& wiring,
                     const PartitionParts& parts)
    : design_(design),
      terminals_(terminals),
      wiring_(wiring),
      parts_(parts),
      pool_(carried_bytes(design)),
      wheel_(0) {
    for (std::uint32_t router = parts.routers.first; router < parts.routers.end; ++router) {
        router_wires_.push_back(wiring.routers.data() +
                                design.topology->channel({RouterId{router}, 0}));
    }
    reset();
}

void Partition::reset() {
    pool_.clear();
    wheel_ = TimingWheel(wiring_.longest_delay_cycles + traversal_cycles(design_.router) +
                         batch_wait_cycles(design_.router));
    context_ = std::make_unique<RouterContext>(design_, pool_);
    routers_.clear();
    for (std::uint32_t router = parts_.routers.first; router < parts_.routers.end; ++router) {
        routers_.push_back(&context_->build_router(RouterId{router}));
    }
    traversals_.clear();
    for (std::uint32_t router = parts_.routers.first;
         batch_wait_cycles(design_.router) > 0 && router < parts_.routers.end; ++router) {
        traversals_.emplace_back(design_.router, design_.topology->ports(RouterId{router}));
    }
    injectors_.clear();
    ejectors_.clear();
    for (std::uint32_t site = parts_.interfaces.first; site < parts_.interfaces.end; ++site) {
        injectors_.emplace_back(context_->arena, terminals_.sites()[site].parameters);
        ejectors_.emplace_back(context_->arena, terminals_.sites()[site].parameters);
    }
    links_.assign(parts_.links.size(),
                  DuplexArbiter<Signal>(design_.topology->link(), design_.router));
    queues_.clear();
    for (std::uint32_t queue = parts_.queues.first; queue < parts_.queues.end; ++queue) {
        queues_.emplace_back(context_->arena, design_.topology->link(wiring_.queues[queue].port),
                             design_.router,
                             queue % 2 == 0 ? LinkQueue::End::near : LinkQueue::End::far);
    }
    stepping_.resize(routers_.size());
    busy_routers_ = ActiveSet(routers_.size());
    busy_trees_ = ActiveSet(design_.trees ? routers_.size() : 0);
    busy_ejectors_ = ActiveSet(ejectors_.size());
    busy_links_ = ActiveSet(links_.size());
    busy_queues_ = ActiveSet(queues_.size());
    for (auto& entry : sockets_) {
        entry.second.reset();
    }
    credit_on_pins_ = false;
    switched_flits_ = 0;
    activity_ = {};
}

void Partition::apply_fault(const Tamper& fault, Cycle now) {
    for (const Receiver receiver : {Receiver::router_flit, Receiver::device_flit}) {
        wheel_.take_if(receiver, now, [&](const Signal& signal) {
            return !fault({RouterId{signal.part}, signal.port}, pool_[signal.flit].header,
                          pool_.payload(signal.flit));
        });
    }
}

[[gnu::flatten]] void Partition::arrive(Cycle now) {
    credit_on_pins_ =
        bypasses_credits(design_.router) && wheel_.has_due(Receiver::router_credit, now);
    if (design_.trees) {
        deliver_tree_signals(now);
    }
    deliver_signals(now);
    clock_separate_devices(early_devices_, now);
    capture_inputs(late_devices_.separate, now);
}

[[gnu::flatten]] void Partition::advance(Cycle now) {
    activity_ = {};
    if (traversals_.empty()) {
        step_routers<false>(now);
    } else {
        step_routers<true>(now);
    }
    if (design_.trees) {
        step_trees(now);
    }
    clock_separate_devices(late_devices_, now);
}

// These are taken out beforehand, so that the routers' other signals need not be told apart.
[[gnu::noinline]] void Partition::deliver_tree_signals(Cycle now) {
    const auto take = [&](Receiver receiver, const auto& accept) {
        wheel_.take_if(receiver, now, [&](const Signal& signal) {
            if (signal.vc < unicast_vcs(design_.router)) {
                return false;
            }
            const std::uint32_t router = signal.part - parts_.routers.first;
            accept(routers_[router]->tree_slot(signal.port, signal.vc), signal, router);
            return true;
        });
    };
    take(Receiver::router_flit, [&](TreeSlot* slot, const Signal& signal, std::uint32_t router) {
        require_pins(slot != nullptr, "a router", "a flit of no tree", signal.vc);
        slot->accept_flit(signal.port, signal.flit);
        busy_trees_.insert(router);
    });
    take(Receiver::router_credit, [&](TreeSlot* slot, const Signal& signal, std::uint32_t) {
        require_pins(slot != nullptr, "a router", "a credit for no flit", signal.vc);
        slot->accept_credit(signal.port);
    });
}

void Partition::deliver_signals(Cycle now) {
    const std::uint32_t first_router = parts_.routers.first;
    RouterCore* const* const routers = routers_.data();
    wheel_.deliver(Receiver::router_flit, now, [&](const Signal& signal) {
        const std::uint32_t router = signal.part - first_router;
        busy_routers_.insert(router);
        routers[router]->accept_flit(signal.port, signal.vc, signal.flit, now);
    });
    wheel_.deliver(Receiver::router_credit, now, [&](const Signal& signal) {
        routers[signal.part - first_router]->accept_credit(signal.port, signal.vc);
    });
    if (!sockets_.empty()) {
        wheel_.deliver(Receiver::device_flit, now, [&](const Signal& signal) {
            // The flit is written back when it leaves the device.
            prefetch_for_writing(&pool_[signal.flit]);
            prefetch_for_writing(pool_.payload(signal.flit).data());
            socket_of_[signal.part - first_router]->accept_flit(signal);
        });
        wheel_.deliver(Receiver::device_credit, now, [&](const Signal& signal) {
            socket_of_[signal.part - first_router]->accept_credit(signal);
        });
    }
}

// This is left to the caller's thread, so that the interfaces stay in that thread's caches.
void Partition::deliver_to_interfaces(Cycle now) {
    const std::uint32_t first_site = parts_.interfaces.first;
    wheel_.deliver(Receiver::ejector_flit, now, [&](const Signal& signal) {
        // No router has looked at a body flit since its injection, but the observers will.
        prefetch(&pool_[signal.flit], 1);
        prefetch(pool_.payload(signal.flit).data(), 1);
        ejectors_[signal.part - first_site].accept_flit(signal.vc, signal.flit);
        busy_ejectors_.insert(signal.part - first_site);
    });
    wheel_.deliver(Receiver::injector_credit, now, [&](const Signal& signal) {
        injectors_[signal.part - first_site].accept_credit(signal.vc);
    });
}

void Partition::eject(Cycle now) {
    deliver_to_interfaces(now);
    busy_ejectors_.for_each([&](std::uint32_t number) {
        Ejector& ejector = ejectors_[number];
        const std::uint32_t site = parts_.interfaces.first + number;
        const auto stalls = [&](unsigned core, unsigned vnet) {
            return terminals_.stalled(terminals_.sites()[site].core(core), vnet, now);
        };
        if (const std::optional<Ejection> ejection = terminals_.can_stall() || !ejector.is_plain()
                                                         ? ejector.eject(pool_, stalls)
                                                         : ejector.eject()) {
            busy_ejectors_.erase_if(number, ejector.empty());
            if (ejection->frees_credit) {
                wheel_.send(wiring_.interfaces[site].credit, now, ejection->vc);
            }
            terminals_.deliver(site, ejection->vc, pool_, ejection->flit, now);
        }
    });
}

void Partition::inject(Cycle now) {
    const CoreQueues& queues = terminals_.queues();
    queues.sending().for_each([&](std::uint32_t site) {
        if (!parts_.interfaces.holds(site)) {
            return;
        }
        Injector& injector = injectors_[site - parts_.interfaces.first];
        if (const std::optional<Injection> injection = injector.inject(queues.port(site))) {
            wheel_.send(wiring_.interfaces[site].flit, now, injection->vc,
                        terminals_.take(site, *injection, pool_, now));
        }
    });
}

// On a large network much of a step is spent waiting for memory. So the busy routers are listed
// first, and each is fetched while those before it are stepped.
template <class Step>
void Partition::for_busy_routers_fetched_ahead(const Step& step) {
    std::uint32_t* listed = stepping_.data();
    busy_routers_.for_each([&](std::uint32_t number) { *listed++ = number; });
    const std::span busy(stepping_.data(), listed);
    for (std::size_t at = 0; at < busy.size(); ++at) {
        if (at + 2 < busy.size()) {
            prefetch(routers_[busy[at + 2]], 3);
            prefetch(router_wires_[busy[at + 1]], 2);
            routers_[busy[at + 1]]->prefetch_ports();
        }
        step(busy[at]);
    }
}

template <bool kInBatches>
Wire Partition::flit_wire(std::uint32_t router, const PortWires* wires, unsigned port, Cycle now) {
    const Wire wire = wires[port].flit;
    return kInBatches ? wire.later(traversals_[router].wait_cycles(now, port)) : wire;
}

template <bool kInBatches>
void Partition::step_routers(Cycle now) {
    TimingWheel::Sender pins(wheel_, now + traversal_cycles(design_.router));
    Activity activity;
    const auto step = [&](std::uint32_t number) {
        RouterCore& router = *routers_[number];
        const PortWires* const wires = router_wires_[number];
        activity.occupied_vcs += router.occupied_vcs();
        const std::span departures(departures_.data(), router.step(now, departures_.data()));
        activity.switched_flits += departures.size();
        // Reading comes before writing, since a load can wait for an earlier store's address.
        const bool emptied = router.occupied_vcs() == 0;
        for (const Departure& departure : departures) {
            const Wire back = wires[departure.input.port].credit;
            const unsigned freed_vc = departure.input.vc;
            pins.send(flit_wire<kInBatches>(number, wires, departure.output.port, now),
                      departure.output.vc, departure.flit);
            pins.send(back, freed_vc);
        }
        busy_routers_.erase_if(number, emptied);
    };
    if (routers_.size() <= kCachedRouters) {
        busy_routers_.for_each(step);
    } else {
        for_busy_routers_fetched_ahead(step);
    }
    activity_ += activity;
    switched_flits_ += activity.switched_flits;
}

[[gnu::noinline]] void Partition::step_trees(Cycle now) {
    TimingWheel::Sender pins(wheel_, now + traversal_cycles(design_.router));
    busy_trees_.for_each([&](std::uint32_t number) {
        TreeSwitch& trees = *routers_[number]->trees();
        trees.step(now, tree_departures_);
        for (const auto& [output, flit] : tree_departures_.flits) {
            const PortWires* const wires = router_wires_[number];
            pins.send(traversals_.empty() ? flit_wire<false>(number, wires, output.port, now)
                                          : flit_wire<true>(number, wires, output.port, now),
                      output.vc, flit);
        }
        for (const PortVc input : tree_departures_.credits) {
            pins.send(router_wires_[number][input.port].credit, input.vc);
        }
        switched_flits_ += tree_departures_.flits.size();
        busy_trees_.erase_if(number, !trees.busy());
    });
}

void Partition::sort_devices() {
    early_devices_ = late_devices_ = {};
    for (const auto& [number, socket] : sockets_) {
        Devices& devices = socket.router().clocks_early() ? early_devices_ : late_devices_;
        (socket.router().shares_state() ? devices.shared : devices.separate)
            .push_back(number - parts_.routers.first);
    }
}

void Partition::clock_separate_devices(const Devices& devices, Cycle now) {
    std::exception_ptr failure;
    for (const std::uint32_t router : devices.separate) {
        keep_first_failure(failure, [&] { clock_device(router, now); });
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void Partition::clock_shared_devices(Cycle now, bool early) {
    for (const std::uint32_t router : (early ? early_devices_ : late_devices_).shared) {
        clock_device(router, now);
    }
    if (early) {
        capture_inputs(late_devices_.shared, now);
    }
}

void Partition::capture_inputs(std::span<const std::uint32_t> routers, Cycle now) {
    for (const std::uint32_t router : routers) {
        socket_of_[router]->capture(now);
    }
}

void Partition::clock_device(std::uint32_t router, Cycle now) {
    const Activity activity = socket_of_[router]->clock(now, router_wires_[router], wheel_);
    activity_ += activity;
    switched_flits_ += activity.moved_flits();
}

// These come last, since a 1-stage router's flit is on the link's pins in the cycle of its grant.
void Partition::step_links(Cycle now) {
    step_half_duplex_links(now);
    step_link_queues(now);
}

void Partition::step_link_queues(Cycle now) {
    const std::uint32_t first = parts_.queues.first;
    wheel_.deliver(Receiver::queue_flit, now, [&](const Signal& signal) {
        queues_[signal.part - first].accept_flit(signal.vc, signal.flit);
        busy_queues_.insert(signal.part - first);
    });
    wheel_.deliver(Receiver::queue_credit, now, [&](const Signal& signal) {
        queues_[signal.part - first].accept_credit(signal.vc);
    });
    busy_queues_.for_each([&](std::uint32_t queue) {
        if (const std::optional<LinkQueue::Passed> passed = queues_[queue].step()) {
            const PortWires& wires = wiring_.queues[first + queue].wires;
            wheel_.send(wires.flit, now, passed->vc, passed->flit);
            wheel_.send(wires.credit, now, passed->vc);
            busy_queues_.erase_if(queue, queues_[queue].empty());
        }
    });
}

void Partition::step_half_duplex_links(Cycle now) {
    wheel_.deliver(Receiver::half_duplex_flit, now, [&](const Signal& signal) {
        links_[signal.part - parts_.links.first].offer(signal.port, signal.vc, signal);
        busy_links_.insert(signal.part - parts_.links.first);
    });
    busy_links_.for_each([&](std::uint32_t link) {
        if (const auto admitted = links_[link].step()) {
            wheel_.send(wiring_.half_duplex[parts_.links.first + link][admitted->side], now,
                        admitted->flit.vc, admitted->flit.flit);
            busy_links_.erase_if(link, links_[link].empty());
        }
    });
}

void Partition::hand_over(std::span<const std::unique_ptr<Partition>> all, Cycle now) {
    wheel_.deliver(Receiver::crossing, now, [&](const Signal& signal) {
        const auto [number, onward] = wiring_.crossings[signal.part];
        Partition& other = *all[number];
        if (onward.carries_credits()) {
            other.wheel_.send(onward, now, signal.vc);
        } else {
            other.wheel_.send(onward, now, signal.vc, other.pool_.copy(pool_, signal.flit));
            pool_.release(signal.flit);
        }
    });
}

bool Partition::idle() const {
    return wheel_.empty() && !credit_on_pins_ && busy_routers_.empty() && busy_trees_.empty() &&
           busy_ejectors_.empty() && busy_links_.empty() && busy_queues_.empty() &&
           std::ranges::all_of(sockets_, [](const auto& entry) { return entry.second.idle(); });
}

PortCounters Partition::counters(PortId port, Cycle now) const {
    const auto socket = sockets_.find(index(port.router));
    return socket != sockets_.end()
               ? socket->second.router().counters(port.port, now)
               : routers_[index(port.router) - parts_.routers.first]->counters(port.port, now);
}

void Partition::list_waiting(std::vector<WaitingVc>& waiting) const {
    for (const RouterCore* router : routers_) {
        router->list_waiting(waiting);
    }
    for (const auto& entry : sockets_) {
        entry.second.router().list_waiting(waiting);
    }
}

std::uint64_t Partition::credits_out() const {
    std::uint64_t credits = 0;
    for (const RouterCore* router : routers_) {
        credits += router->credits_out();
    }
    for (const auto& entry : sockets_) {
        credits += entry.second.router().credits_out();
    }
    for (const Injector& injector : injectors_) {
        credits += injector.credits().outstanding();
    }
    return credits;
}

MeteredRouter& Partition::socket(RouterId router) {
    DeviceSocket& made = sockets_.try_emplace(index(router), design_, router, pool_).first->second;
    socket_of_.resize(routers_.size());
    socket_of_[index(router) - parts_.routers.first] = &made;
    return made.router();
}

}  // namespace cubenoc
