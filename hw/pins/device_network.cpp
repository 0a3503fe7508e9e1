#include "hw/pins/device_network.hpp"

#include <utility>

#include "hw/interface/model_interface.hpp"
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
        devices.push_back(std::make_unique<ModelInterface>(site.parameters));
        if (!site.port) {
            devices.back() = std::make_unique<LoopedInterface>(std::move(devices.back()));
        }
    }
    return devices;
}

void wire_from_devices(Fabric& fabric, const DeviceMakers& make) {
    fabric.replace_datapath(
        std::make_unique<DeviceNetwork>(fabric.design(), fabric.datapath().terminals(), make));
}

DeviceNetwork::DeviceNetwork(const Design& design, Terminals& terminals, const DeviceMakers& make)
    : Datapath(terminals), design_(design), cores_(design, terminals) {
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
    for (Site& site : sites_) {
        site.device->reset();
    }
    std::ranges::fill(in_, PortPins{});
    std::ranges::fill(out_, PortPins{});
    cores_.reset();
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
    eject(now);
}

void DeviceNetwork::clock_routers(Cycle now) {
    Activity on_pins;
    for (std::size_t number = 0; number < routers_.size(); ++number) {
        const Part& router = routers_[number];
        router.device->clock(now, in(router), out(router));
        on_pins += meters_[number].observe(now, in(router), out(router));
    }
    switched_flits_ += on_pins.moved_flits();
    // Observers ask about the last cycle, and a 1-stage router's pins already show this one.
    activity_ =
        traversal_cycles(design_.router) == 0 ? std::exchange(next_activity_, on_pins) : on_pins;
}

void DeviceNetwork::drive_wires() {
    for (const auto& [from, to] : wires_) {
        copy_pins(out_[from], in_[to]);
    }
}

void DeviceNetwork::eject(Cycle now) {
    for (std::uint32_t number = 0; number < sites_.size(); ++number) {
        const bool arrived = cores_.eject(number, *sites_[number].device, now);
        if (arrived && !terminals().sites()[number].port) {
            bypass_credits_.push_back(now + kInterfaceCreditCycles);
        }
    }
}

void DeviceNetwork::advance(Cycle now) {
    for (std::uint32_t number = 0; number < sites_.size(); ++number) {
        interface_credits_out_ += cores_.inject(number, *sites_[number].device, now) ? 1 : 0;
    }
    for (const auto& [router, watcher] : probes_) {
        watcher(now, in(routers_[index(router)]), out(routers_[index(router)]));
    }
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
