#include "rtl/cosim/cosimulation.hpp"

#include <fmt/core.h>

#include "hw/kernel/datapath.hpp"
#include "hw/topology/endpoints.hpp"
#include "hw/topology/faults.hpp"
#include "rtl/checks/protocol_checker.hpp"
#include "rtl/cosim/idle_skipping.hpp"
#include "rtl/cosim/ready_network.hpp"

namespace cubenoc {
namespace {

Modules modules_for(const Design& design, const CosimOptions& options) {
    RouterChoice choice = options.router;
    choice.compared = options.lockstep;
    if (!options.routers.empty() &&
        options.routers.size() < working_routers(design.topology->graph()).size()) {
        require_mixable(design, choice.pins);
    }
    return {design,
            choice,
            {.wave = options.verifying || !options.wave_routers.empty(),
             .line_coverage = options.coverage,
             .cover_properties = options.has_own_router()},
            {options.seed, options.wave_window, choice.pins.reset_cycles, options.print}};
}

}  // namespace

Cosimulation::Cosimulation(const Design& design, CosimOptions options)
    : options_(std::move(options)),
      bridges_(options_.bridges ? std::optional(Bridges(design, options_.bridges->axi))
                                : std::nullopt),
      modules_(modules_for(bridges_ ? bridges_->design() : design, options_)),
      ports_(all_instance_ports(design, options_.router.pins, options_.routers)) {
    // Faults in a user's RTL are bad input, and so must show before a run begins.
    for (const InstancePorts& ports : ports_) {
        modules_.router(ports);
    }
    if (options_.has_own_router() || options_.verifying) {
        const RouterChoice& choice = options_.router;
        watch_ = std::make_shared<NetworkWatch>(
            bridges_ ? bridges_->design() : design,
            WatchOptions{choice.route_check, choice.pins.format.has_value(), options_.verifying});
    }
}

void Cosimulation::attach(Fabric& fabric) {
    if (!bridges_) {
        return attach_parts(fabric);
    }
    auto inner = std::make_shared<Fabric>(bridges_->design(), fabric.threads());
    attach_parts(*inner);
    bridge_counts_ = std::make_shared<BridgeCounts>();
    wire_through_bridges(fabric, std::move(inner), *bridges_, instantiate_bridges(*bridges_),
                         options_.bridges.value(), bridge_counts_);
}

std::vector<BridgeInstance> Cosimulation::instantiate_bridges(const Bridges& bridges) {
    const Topology& topology = *bridges.design().topology;
    std::vector<BridgeInstance> all;
    for (const BridgeKind kind : bridges.kinds()) {
        const std::shared_ptr<Module> module = modules_.bridge(bridges, kind);
        for (std::uint32_t number = 0; number < bridges.slices(kind); ++number) {
            const CoreId endpoint{number};
            if (!bridges.has(kind, endpoint)) {
                continue;
            }
            const std::string scope = fmt::format("{}_bridge_{}", kind.name, number);
            all.push_back({kind, endpoint,
                           instantiate(module, scope,
                                       fmt::format("{} bridge of {}", kind.name,
                                                   endpoint_name(topology, endpoint)))});
            if (std::ranges::binary_search(options_.wave_routers, topology.router_of(endpoint))) {
                traced_[scope + ".vcd"] = all.back().instance;
            }
        }
    }
    return all;
}

void Cosimulation::attach_parts(Fabric& fabric) {
    network_ = &fabric;
    const Design& design = fabric.design();
    const FlitShape& shape = modules_.router_shape();
    if (watch_) {
        watch_->attach(fabric);
    }
    if (shape.own) {
        fabric.attach(*shape.own);
    }
    if (options_.router.pins.direct()) {
        std::vector<ReadyInstance> instances;
        instances.reserve(ports_.size());
        for (const InstancePorts& ports : ports_) {
            instances.push_back({instantiate_router(ports), ports});
        }
        return wire_directly(fabric, instances, shape, watch_, options_.router.pins.holds_offers);
    }
    if (!options_.network) {
        for (const RouterId router : options_.routers) {
            std::unique_ptr<Device> device = make_router(design, router);
            device->reset();
            fabric.datapath().replace_router(router, std::move(device));
        }
        return;
    }
    const DeviceMakers makers{[&](RouterId router) { return make_router(design, router); },
                              [&](PortId end_a) { return make_link(design, end_a); },
                              [&](std::span<const InterfaceSite> sites, const SharedCycle& now) {
                                  return make_interfaces(*design.topology, sites, now);
                              }};
    wire_from_devices(fabric, makers);
}

std::shared_ptr<Instance> Cosimulation::instantiate(std::shared_ptr<Module> module,
                                                    const std::string& scope,
                                                    const std::string& name) {
    return instances_.emplace_back(std::make_shared<Instance>(std::move(module), scope, name));
}

Comparer Cosimulation::comparer_for(const Instance& instance) {
    const auto found =
        mismatches_.try_emplace(&instance, std::make_shared<std::optional<Mismatch>>());
    return {instance.name(), modules_.shape().layout, found.first->second};
}

// Whatever checks or records the RTL must see every edge. No pin shows a flit in a tree's adder.
bool Cosimulation::may_skip_edges(const Design& design) const {
    return !watch_ && !options_.coverage && options_.wave_routers.empty() &&
           design.router.trees == 0;
}

std::shared_ptr<Instance> Cosimulation::instantiate_router(const InstancePorts& ports) {
    const std::shared_ptr<Module> module = modules_.router(ports);
    auto instance = instantiate(module, ports.scope(), ports.name);
    modules_.strap(*instance, *module, ports);
    if (ports.router ? std::ranges::binary_search(options_.wave_routers, *ports.router)
                     : !options_.wave_routers.empty()) {
        traced_[ports.scope() + ".vcd"] = instance;
    }
    return instance;
}

std::unique_ptr<Device> Cosimulation::make_router(const Design& design, RouterId router) {
    if (is_disabled(*design.topology, router)) {
        return model_router(design, router);
    }
    const InstancePorts ports = cubenoc::instance_ports(design, options_.router.pins, router);
    const auto instance = instantiate_router(ports);
    auto device = rtl_device(instance, ports.ports.size(), modules_.router_shape());
    if (options_.lockstep) {
        device =
            in_lockstep(model_router(design, router), std::move(device), comparer_for(*instance));
    } else if (may_skip_edges(design)) {
        device = skipping_idle_edges(std::move(device), design.router);
    }
    return watch_ ? with_protocol_checker(std::move(device), watch_, ports) : std::move(device);
}

std::unique_ptr<Device> Cosimulation::make_link(const Design& design, PortId end_a) {
    const Topology& topology = *design.topology;
    const LinkParameters link = topology.link(end_a);
    const auto instance =
        instantiate(modules_.link(link), fmt::format("link_{}_{}", index(end_a.router), end_a.port),
                    "link " + topology.name(end_a));
    auto device = rtl_device(instance, 2, modules_.shape());
    if (options_.lockstep) {
        device = in_lockstep(model_link(link, design.router, design.sideband_bits),
                             std::move(device), comparer_for(*instance));
    } else if (may_skip_edges(design)) {
        device = skipping_idle_edges(std::move(device), link, design.router);
    }
    return device;
}

Interfaces Cosimulation::make_interfaces(const Topology& topology,
                                         std::span<const InterfaceSite> sites,
                                         const SharedCycle& now) {
    const InterfaceParameters& parameters = sites.front().parameters;
    const PortId port = *sites.front().port;
    const auto instance = instantiate(
        modules_.interfaces(parameters, sites.size()),
        fmt::format("interface_{}_{}", index(port.router), port.port),
        fmt::format("interface at port {} of router {}", port.port, topology.name(port.router)));
    Interfaces devices = rtl_interfaces(instance, parameters, sites.size(), modules_.shape(), now);
    if (options_.lockstep) {
        Interfaces models = model_interfaces(sites);
        for (unsigned number = 0; number < devices.size(); ++number) {
            devices[number] = in_lockstep(std::move(models[number]), std::move(devices[number]),
                                          number, comparer_for(*instance), now);
        }
    }
    return devices;
}

std::optional<Mismatch> Cosimulation::mismatch() const {
    for (const auto& instance : instances_) {
        if (const auto found = mismatches_.find(instance.get());
            found != mismatches_.end() && *found->second) {
            return *found->second;
        }
        if (!instance->failure().empty()) {
            break;
        }
    }
    return std::nullopt;
}

std::optional<std::string> Cosimulation::failed_assertion() const {
    for (const auto& instance : instances_) {
        if (!instance->failure().empty()) {
            return instance->failure();
        }
    }
    return std::nullopt;
}

std::optional<std::string> Cosimulation::finish() {
    std::optional<std::string> first;
    for (const auto& instance : instances_) {
        if (const std::string& failure = instance->finish(); !failure.empty() && !first) {
            first = failure;
        }
    }
    return first;
}

void Cosimulation::open_waves(const std::filesystem::path& folder) {
    Fabric& fabric = *network_;
    close_waves();
    pin_wave_ = std::make_shared<PinWave>(folder / "pins.vcd", fabric.design(),
                                          options_.wave_routers, options_.wave_window);
    for (const RouterId router : options_.wave_routers) {
        fabric.datapath().probe(router, [router, wave = pin_wave_](Cycle cycle, auto in, auto out) {
            wave->record(router, cycle, in, out);
        });
    }
    for (const auto& [file, instance] : traced_) {
        instance->open_wave(folder / file);
    }
}

void Cosimulation::close_waves() {
    if (pin_wave_) {
        pin_wave_->close();
    }
    for (const auto& entry : traced_) {
        entry.second->close_wave();
    }
}

}  // namespace cubenoc
