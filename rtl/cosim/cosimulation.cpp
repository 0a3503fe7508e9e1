#include "rtl/cosim/cosimulation.hpp"

#include <fmt/core.h>

#include "hw/kernel/datapath.hpp"
#include "hw/topology/faults.hpp"
#include "rtl/cosim/protocol_checker.hpp"

namespace cubenoc {

Cosimulation::Cosimulation(const Design& design, CosimOptions options)
    : options_(std::move(options)),
      modules_(design, {options_.router.sources, options_.router.top, options_.lockstep},
               options_.coverage, {options_.seed, options_.wave_window}),
      mismatch_(std::make_shared<std::optional<Mismatch>>()) {
    // Faults in a user's RTL are bad input, and so must show before a run begins.
    for (const RouterId router : options_.routers) {
        modules_.router(router, traced(router));
    }
}

bool Cosimulation::traced(RouterId router) const {
    return std::ranges::binary_search(options_.wave_routers, router);
}

void Cosimulation::attach(Fabric& fabric) {
    const Design& design = fabric.design();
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

Comparer Cosimulation::comparer_for(const Instance& instance) const {
    return {instance.name(), modules_.shape().layout, mismatch_};
}

std::unique_ptr<Device> Cosimulation::make_router(const Design& design, RouterId router) {
    if (is_disabled(*design.topology, router)) {
        return model_router(design, router);
    }
    const auto instance = instantiate(modules_.router(router, traced(router)),
                                      fmt::format("router_{}", index(router)),
                                      "router " + design.topology->name(router));
    modules_.strap(*instance, router);
    if (traced(router)) {
        traced_[router] = instance;
    }
    auto device = rtl_device(instance, design.topology->ports(router), modules_.shape());
    if (options_.lockstep) {
        device =
            in_lockstep(model_router(design, router), std::move(device), comparer_for(*instance));
    }
    if (!options_.router.sources.files.empty()) {
        device = with_protocol_checker(std::move(device), design, router);
    }
    return device;
}

std::unique_ptr<Device> Cosimulation::make_link(const Design& design, PortId end_a) {
    const Topology& topology = *design.topology;
    const LinkParameters link = topology.link(end_a);
    const auto instance =
        instantiate(modules_.link(link), fmt::format("link_{}_{}", index(end_a.router), end_a.port),
                    "link " + topology.name(end_a));
    auto device = rtl_device(instance, 2, modules_.shape());
    if (options_.lockstep) {
        device = in_lockstep(model_link(link, design.router), std::move(device),
                             comparer_for(*instance));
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

void Cosimulation::open_waves(Fabric& fabric, const std::filesystem::path& folder) {
    pin_wave_ = std::make_shared<PinWave>(folder / "pins.vcd", fabric.design(),
                                          options_.wave_routers, options_.wave_window);
    for (const RouterId router : options_.wave_routers) {
        fabric.datapath().probe(router, [router, wave = pin_wave_](Cycle cycle, auto in, auto out) {
            wave->record(router, cycle, in, out);
        });
    }
    for (const auto& [router, instance] : traced_) {
        instance->open_wave(folder / fmt::format("router_{}.vcd", index(router)));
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
