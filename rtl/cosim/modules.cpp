#include "rtl/cosim/modules.hpp"

#include <fmt/core.h>

#include "hw/base/arithmetic.hpp"
#include "rtl/cosim/rtl_devices.hpp"
#include "rtl/own/shell.hpp"

namespace cubenoc {

Modules::Modules(Design design, RouterChoice choice, Instruments instruments, RtlRun run)
    : design_(std::move(design)),
      choice_(std::move(choice)),
      instruments_(instruments),
      run_(std::move(run)),
      shape_(flit_shape(design_, HeaderLayout(design_))),
      router_shape_(cubenoc::router_shape(design_, *shape_.layout, choice_, run_.seed)) {}

std::shared_ptr<Module> Modules::build_router(const InstancePorts& ports) {
    Recipe recipe = router_recipe(design_, router_shape_, choice_, ports);
    if (choice_.pins.needs_shell()) {
        const Elaboration found = elaborate(recipe);
        findings_.add(recipe, found);
        recipe = shell_recipe(choice_.top + "_shell", recipe, found, design_, router_shape_,
                              choice_.pins, ports);
    }
    recipe.instruments = instruments_;
    auto made = std::make_shared<Module>(recipe, run_);
    findings_.add(recipe, made->build().module);
    return made;
}

std::shared_ptr<Module> Modules::router(const InstancePorts& ports) {
    std::shared_ptr<Module>& module = routers_[build_key(design_, router_shape_, choice_, ports)];
    if (!module) {
        module = build_router(ports);
    }
    // A number that does not fit its pin is bad input too.
    tied_values(module->build().module.pins, *design_.topology, choice_.pins, ports);
    return module;
}

std::shared_ptr<Module> Modules::part(const char* kind, const SvModule& module,
                                      std::vector<PinDeclaration> pins, bool wave) {
    std::shared_ptr<Module>& made = parts_[module];
    if (!made) {
        Recipe recipe{.kind = kind,
                      .top = module.name,
                      .pins = std::move(pins),
                      .instruments = {.wave = wave, .line_coverage = instruments_.line_coverage}};
        for (const SvParameter& parameter : module.parameters) {
            recipe.parameters[parameter.name] = parameter.value;
        }
        made = std::make_shared<Module>(recipe, run_);
    }
    return made;
}

std::shared_ptr<Module> Modules::link(const LinkParameters& link) {
    return part("link", link_module(design_, *shape_.layout, link), port_pins(2, shape_));
}

std::shared_ptr<Module> Modules::interfaces(const InterfaceParameters& parameters, unsigned count) {
    // The model's cores may take turns among their messages by packet.
    SvModule module = interface_module(parameters, *shape_.layout, true);
    if (count > 1) {
        module.name = "cubenoc_fat_node";
    }
    return part("interface", module, interface_pins(parameters, count, shape_));
}

std::shared_ptr<Module> Modules::bridge(const Bridges& bridges, BridgeKind kind) {
    std::vector<PinDeclaration> pins;
    for (const AxiPin& pin : bridges.pins(kind)) {
        pins.push_back({pin.name, pin.input, pin.bits});
    }
    return part("bridge", checked_module(bridges, kind), std::move(pins), instruments_.wave);
}

void Modules::strap(const Instance& instance, const Module& module,
                    const InstancePorts& ports) const {
    for (const auto& [pin, value] :
         tied_values(module.build().module.pins, *design_.topology, choice_.pins, ports)) {
        instance.pin(pin).set(value);
    }
    if (!ports.router) {
        return;
    }
    const RouterStraps straps = router_straps(design_, *shape_.layout, *ports.router);
    if (const Pin address = instance.pin("address_i")) {
        address.set(straps.address);
    }
    if (const Pin table = instance.pin("table_i")) {
        std::memcpy(table.bytes().data(), straps.table.data(), ceil_div(straps.table_bits, 8));
    }
}

void Modules::write_coverage(const std::filesystem::path& folder) const {
    unsigned number = 0;
    for (const auto* const built : {&routers_, &parts_}) {
        for (const auto& entry : *built) {
            entry.second->write_coverage(folder / fmt::format("coverage_{}.dat", number++));
        }
    }
}

CoverCounts Modules::cover_counts() const {
    CoverCounts counts;
    for (const auto& entry : routers_) {
        if (instruments_.cover_properties) {
            entry.second->add_cover_counts(counts);
        }
    }
    return counts;
}

}  // namespace cubenoc
