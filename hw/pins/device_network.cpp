#include "hw/pins/device_network.hpp"

#include <utility>

#include "hw/flit/sideband.hpp"
#include "hw/interface/model_interface.hpp"
#include "hw/pins/first_failure.hpp"
#include "hw/pins/pin_prefetch.hpp"
#include "hw/router/router_core.hpp"

namespace cubenoc {
namespace {

/// From a flit's arrival until its sender can spend the credit.
constexpr Cycle kInterfaceCreditCycles = 3;
/// A thread that is done early takes regions from the others.
constexpr std::uint32_t kRegionsPerThread = 8;
constexpr std::size_t kCacheLineBytes = 64;
/// An interface is clocked in less time than its pins take to come from another thread.
constexpr std::uint32_t kSitesAhead = 4;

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
    fabric.replace_datapath(std::make_unique<DeviceNetwork>(
        fabric.design(), fabric.datapath().terminals(), make, fabric.threads()));
}

DeviceNetwork::DeviceNetwork(const Design& design, Terminals& terminals, const DeviceMakers& make,
                             unsigned threads)
    : Datapath(terminals),
      design_(design),
      regions_(std::min(design.topology->routers(), threads * kRegionsPerThread)),
      cores_(design, terminals),
      team_(std::min(design.topology->routers(), threads), regions_.size()) {
    for (std::uint32_t number = 0; number < design.topology->routers(); ++number) {
        const unsigned ports = design.topology->ports(RouterId{number});
        Part& router =
            routers_.emplace_back(Part{make.router(RouterId{number}), add_pins(ports), ports});
        router.on_caller = router.device->shares_state();
        region_of(RouterId{number}).routers.push_back(number);
    }
    add_links(make);
    add_sites(make);
    // Payloads that lay in one cache line would pass from thread to thread together.
    for (std::size_t pins = 0; !team_.alone() && pins < in_.size(); ++pins) {
        in_[pins].flit.payload.reserve(carried_bytes(design) + kCacheLineBytes);
        next_in_[pins].flit.payload.reserve(carried_bytes(design) + kCacheLineBytes);
    }
    reset();
}

DeviceNetwork::Region& DeviceNetwork::region_of(RouterId router) {
    return regions_[index(router) * regions_.size() / design_.topology->routers()];
}

std::uint32_t DeviceNetwork::add_pins(unsigned ports) {
    in_.resize(in_.size() + ports);
    out_.resize(in_.size());
    next_in_.resize(in_.size());
    wires_.resize(in_.size());
    return in_.size() - ports;
}

void DeviceNetwork::join(std::uint32_t a, std::uint32_t b) {
    wires_[a] = b;
    wires_[b] = a;
}

void DeviceNetwork::add_links(const DeviceMakers& make) {
    const Topology& topology = *design_.topology;
    for (std::uint32_t channel = 0; channel < topology.channels(); ++channel) {
        const PortId end_a = topology.port_of(channel);
        const std::optional<PortId> end_b = topology.peer(end_a);
        if (end_b && channel < topology.channel(*end_b)) {
            const Part& link =
                region_of(end_a.router).links.emplace_back(Part{make.link(end_a), add_pins(2), 2});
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
    for (const Region& region : regions_) {
        for (const Part& link : region.links) {
            link.device->reset();
        }
    }
    for (Site& site : sites_) {
        site.device->reset();
    }
    for (std::vector<PortPins>* const pins : {&in_, &out_, &next_in_}) {
        std::ranges::fill(*pins, PortPins{});
    }
    cores_.reset();
    interface_credits_out_ = 0;
    bypass_credits_.clear();
    switched_flits_ = 0;
    activity_ = next_activity_ = {};
}

void DeviceNetwork::arrive(Cycle now) {
    *now_ = now;
    reads_ahead_ = !terminals().can_stall();
    clock_devices(now);
    for (; !bypass_credits_.empty() && bypass_credits_.front() <= now;
         bypass_credits_.pop_front()) {
        --interface_credits_out_;
    }
    eject(now);
}

void DeviceNetwork::clock_devices(Cycle now) {
    Activity on_pins;
    for (std::uint32_t number = 0; number < routers_.size(); ++number) {
        if (routers_[number].on_caller) {
            on_pins += clock_router(number, now);
        }
    }
    const Team::Job job = [this, now](std::uint32_t number) {
        clock_region(regions_[number], now);
    };
    team_.start(job);
    const std::exception_ptr interface_failure = clock_interfaces(now);
    team_.finish();
    throw_first_failure(interface_failure);
    in_.swap(next_in_);
    for (const Region& region : regions_) {
        on_pins += region.activity;
    }
    switched_flits_ += on_pins.moved_flits();
    // Observers ask about the last cycle, and a 1-stage router's pins already show this one.
    activity_ =
        traversal_cycles(design_.router) == 0 ? std::exchange(next_activity_, on_pins) : on_pins;
}

void DeviceNetwork::clock_region(Region& region, Cycle now) {
    region.activity = {};
    region.router_failure = region.link_failure = nullptr;
    for (const std::uint32_t number : region.routers) {
        if (!routers_[number].on_caller) {
            keep_first_failure(region.router_failure,
                               [&] { region.activity += clock_router(number, now); });
        }
    }
    for (const Part& link : region.links) {
        keep_first_failure(region.link_failure, [&] { clock_part(link, now); });
    }
}

std::exception_ptr DeviceNetwork::clock_interfaces(Cycle now) {
    std::exception_ptr failure;
    keep_first_failure(failure, [&] {
        for (const Site& site : sites_) {
            prefetch_pins(site.pins + kSitesAhead, 1);
            interface_credits_out_ -= in_[site.pins].credit.valid ? 1 : 0;
            site.device->clock(in_[site.pins], out_[site.pins]);
            drive_wire(site.pins);
        }
        for (std::uint32_t number = 0; reads_ahead_ && number < sites_.size(); ++number) {
            cores_.read_arrival(number, *sites_[number].device, now);
        }
    });
    return failure;
}

Activity DeviceNetwork::clock_router(std::uint32_t number, Cycle now) {
    const Part& router = routers_[number];
    clock_part(router, now);
    return meters_[number].observe(now, in(router), out(router));
}

void DeviceNetwork::clock_part(const Part& part, Cycle now) {
    prefetch_pins(part.first_pins, part.ports);
    part.device->clock(now, in(part), out(part));
    for (unsigned port = 0; port < part.ports; ++port) {
        drive_wire(part.first_pins + port);
    }
}

void DeviceNetwork::prefetch_pins(std::size_t first, unsigned ports) const {
    if (team_.alone()) {
        return;
    }
    for (std::size_t pins = first; pins < std::min(first + ports, in_.size()); ++pins) {
        prefetch_for_reading(in_[std::min(pins + ports, in_.size() - 1)]);
        if (const std::optional<std::uint32_t> to = wires_[pins]) {
            prefetch_for_writing(next_in_[*to]);
        }
    }
}

void DeviceNetwork::drive_wire(std::uint32_t pins) {
    if (const std::optional<std::uint32_t> to = wires_[pins]) {
        copy_pins(out_[pins], next_in_[*to]);
    }
}

// Kind by kind, so that the choice does not depend on where the regions end.
void DeviceNetwork::throw_first_failure(const std::exception_ptr& of_interface) const {
    for (const auto kind : {&Region::router_failure, &Region::link_failure}) {
        for (const Region& region : regions_) {
            if (region.*kind) {
                std::rethrow_exception(region.*kind);
            }
        }
    }
    if (of_interface) {
        std::rethrow_exception(of_interface);
    }
}

void DeviceNetwork::eject(Cycle now) {
    for (std::uint32_t number = 0; number < sites_.size(); ++number) {
        const bool arrived = reads_ahead_ ? cores_.deliver_arrival(number, now)
                                          : cores_.eject(number, *sites_[number].device, now);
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
    routers_.at(index(router)).on_caller = true;
    probes_.emplace_back(router, std::move(watcher));
}

}  // namespace cubenoc
