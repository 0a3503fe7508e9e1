#include "hw/pins/device_network.hpp"

#include <fmt/core.h>

#include <utility>

#include "hw/flit/header_fields.hpp"
#include "hw/router/router_core.hpp"

namespace cubenoc {
namespace {

/// From a flit's arrival until its sender can spend the credit.
constexpr Cycle kInterfaceCreditCycles = 3;

class LoopedInterface final : public InterfaceDevice {
public:
    explicit LoopedInterface(std::unique_ptr<InterfaceDevice> inner) : inner_(std::move(inner)) {}

    void reset() override {
        inner_->reset();
        out_ = {};
    }
    void clock(const PortPins& /*in*/, PortPins& /*out*/) override {
        std::swap(in_, out_);
        inner_->clock(in_, out_);
    }
    void eject(CorePins& cores) override { inner_->eject(cores); }
    void inject(CorePins& cores) override { inner_->inject(cores); }

private:
    std::unique_ptr<InterfaceDevice> inner_;
    PortPins in_;
    PortPins out_;
};

}  // namespace

Interfaces model_interfaces(std::span<const InterfaceSite> sites) {
    Interfaces devices;
    for (const InterfaceSite& site : sites) {
        devices.push_back(model_interface(site.parameters));
        if (!site.port) {
            devices.back() = std::make_unique<LoopedInterface>(std::move(devices.back()));
        }
    }
    return devices;
}

DeviceNetwork::DeviceNetwork(const Design& design, Terminals& terminals, const DeviceMakers& make)
    : Datapath(terminals), design_(design), boundary_(terminals.pool()) {
    for (std::uint32_t number = 0; number < design.topology->routers(); ++number) {
        const unsigned ports = design.topology->ports(RouterId{number});
        routers_.push_back({make.router(RouterId{number}), add_pins(ports), ports});
    }
    add_links(make);
    add_sites(make);
    reset();
}

std::uint32_t DeviceNetwork::add_pins(unsigned ports) {
    in_.resize(in_.size() + ports);
    out_.resize(in_.size());
    return in_.size() - ports;
}

void DeviceNetwork::join(std::uint32_t a, std::uint32_t b) {
    wires_.emplace_back(a, b);
    wires_.emplace_back(b, a);
}

void DeviceNetwork::add_links(const DeviceMakers& make) {
    const Topology& topology = *design_.topology;
    for (std::uint32_t channel = 0; channel < topology.channels(); ++channel) {
        const PortId end_a = topology.port_of(channel);
        const std::optional<PortId> end_b = topology.peer(end_a);
        if (end_b && channel < topology.channel(*end_b)) {
            const Part& link = links_.emplace_back(Part{make.link(end_a), add_pins(2), 2});
            join(channel, link.first_pins);
            join(topology.channel(*end_b), link.first_pins + 1);
        }
    }
}

void DeviceNetwork::add_sites(const DeviceMakers& make) {
    const std::span<const InterfaceSite> all = terminals().sites();
    while (sites_.size() < all.size()) {
        const auto first = all.begin() + sites_.size();
        const auto end =
            std::find_if(first + 1, all.end(), [](const InterfaceSite& site) { return site.port; });
        const std::uint32_t first_pins = in_.size();
        for (auto& device : make.interfaces({first, end}, now_)) {
            sites_.push_back({std::move(device), add_pins(1)});
        }
        join(design_.topology->channel(*first->port), first_pins);
    }
}

void DeviceNetwork::reset() {
    meters_.clear();
    for (Part& router : routers_) {
        router.device->reset();
        meters_.emplace_back(design_, RouterId(meters_.size()));
    }
    for (Part& link : links_) {
        link.device->reset();
    }
    for (std::size_t number = 0; number < sites_.size(); ++number) {
        const InterfaceParameters& parameters = terminals().sites()[number].parameters;
        Site& site = sites_[number];
        site.device->reset();
        site.cores.offers.assign(parameters.cores * parameters.vnets, {});
        site.cores.stalled.assign(site.cores.offers.size(), false);
        site.packet_flits.assign(parameters.vnets, 0);
    }
    std::ranges::fill(in_, PortPins{});
    std::ranges::fill(out_, PortPins{});
    boundary_.clear();
    interface_credits_out_ = 0;
    bypass_credits_.clear();
    switched_flits_ = 0;
    activity_ = next_activity_ = {};
}

void DeviceNetwork::arrive(Cycle now) {
    *now_ = now;
    clock_routers(now);
    for (Part& link : links_) {
        link.device->clock(now, in(link), out(link));
    }
    for (Site& site : sites_) {
        interface_credits_out_ -= in_[site.pins].credit.valid ? 1 : 0;
        site.device->clock(in_[site.pins], out_[site.pins]);
    }
    for (; !bypass_credits_.empty() && bypass_credits_.front() <= now;
         bypass_credits_.pop_front()) {
        --interface_credits_out_;
    }
    drive_wires();
    for (std::uint32_t number = 0; number < sites_.size(); ++number) {
        eject(number, now);
    }
}

void DeviceNetwork::clock_routers(Cycle now) {
    Activity on_pins;
    for (std::size_t number = 0; number < routers_.size(); ++number) {
        const Part& router = routers_[number];
        router.device->clock(now, in(router), out(router));
        on_pins += meters_[number].observe(now, in(router), out(router));
    }
    switched_flits_ += on_pins.switched_flits;
    // Observers ask about the last cycle, and a 1-stage router's pins already show this one.
    activity_ =
        traversal_cycles(design_.router) == 0 ? std::exchange(next_activity_, on_pins) : on_pins;
}

void DeviceNetwork::drive_wires() {
    for (const auto& [from, to] : wires_) {
        if (out_[from].flit.valid) {
            in_[to].flit = out_[from].flit;
        } else {
            in_[to].flit.valid = false;
        }
        in_[to].credit = out_[from].credit;
    }
}

void DeviceNetwork::eject(std::uint32_t number, Cycle now) {
    Terminals& cores = terminals();
    const InterfaceSite& place = cores.sites()[number];
    Site& site = sites_[number];
    const unsigned vnets = place.parameters.vnets;
    for (unsigned queue = 0; cores.can_stall() && queue < site.cores.stalled.size(); ++queue) {
        site.cores.stalled[queue] =
            cores.stalled(CoreId{index(place.first_core) + queue / vnets}, queue % vnets, now);
    }
    site.device->eject(site.cores);
    if (!site.cores.arrival.valid) {
        return;
    }
    const std::optional<FlitRef> flit = boundary_.leave(site.cores.arrival);
    if (!flit) {
        throw ProtocolError(fmt::format("cycle {}, core {}: {} arrives, but is not in the network",
                                        now, index(place.first_core),
                                        flit_name(site.cores.arrival.header)));
    }
    if (!place.port) {
        bypass_credits_.push_back(now + kInterfaceCreditCycles);
    }
    cores.deliver(number, *flit, now);
}

void DeviceNetwork::advance(Cycle now) {
    for (std::uint32_t number = 0; number < sites_.size(); ++number) {
        inject(number, now);
    }
    for (const auto& [router, watcher] : probes_) {
        watcher(now, in(routers_[index(router)]), out(routers_[index(router)]));
    }
}

void DeviceNetwork::inject(std::uint32_t number, Cycle now) {
    Terminals& cores = terminals();
    Site& site = sites_[number];
    const unsigned vnets = site.packet_flits.size();
    for (unsigned queue = 0; queue < site.cores.offers.size(); ++queue) {
        site.cores.offers[queue].valid = false;
        if ((cores.offering(number, queue % vnets) & bit<PortMask>(queue / vnets)) != 0) {
            cores.offer(number, queue / vnets, queue % vnets, site.cores.offers[queue]);
        }
    }
    site.device->inject(site.cores);
    if (site.cores.taken < 0) {
        return;
    }
    const auto queue = static_cast<unsigned>(site.cores.taken);
    unsigned& sent = site.packet_flits[queue % vnets];
    const FlitRef flit = cores.take(number, queue / vnets, queue % vnets, sent == 0,
                                    sent + 1 == design_.packet_flits, now);
    sent = flit.tail() ? 0 : sent + 1;
    ++interface_credits_out_;
    // The interface has taken its own copy from the offer. This one keeps the time stamps.
    boundary_.enter(flit, 0, entering_);
}

PortCounters DeviceNetwork::counters(PortId port, Cycle now) const {
    const RouterView* model = routers_[index(port.router)].device->model();
    return model != nullptr ? model->core->counters(port.port, now)
                            : meters_[index(port.router)].counters(port.port, now);
}

std::vector<WaitingVc> DeviceNetwork::waiting_vcs() const {
    std::vector<WaitingVc> waiting;
    for (std::size_t number = 0; number < routers_.size(); ++number) {
        if (const RouterView* model = routers_[number].device->model()) {
            model->core->list_waiting(waiting);
        } else {
            meters_[number].list_waiting(waiting);
        }
    }
    return waiting;
}

std::uint64_t DeviceNetwork::credits_out() const {
    std::uint64_t credits = interface_credits_out_;
    for (const PinMeter& meter : meters_) {
        credits += meter.credits_out();
    }
    return credits;
}

void DeviceNetwork::probe(RouterId router, Probe watcher) {
    probes_.emplace_back(router, std::move(watcher));
}

}  // namespace cubenoc
