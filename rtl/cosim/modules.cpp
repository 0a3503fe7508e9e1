#include "rtl/cosim/modules.hpp"

#include <fmt/core.h>

#include "hw/base/arithmetic.hpp"
#include "hw/routing/properties.hpp"
#include "rtl/cosim/rtl_devices.hpp"

namespace cubenoc {
namespace {

Recipe recipe_of(std::string kind, const SvModule& module, std::vector<PinDeclaration> pins) {
    Recipe recipe{.kind = std::move(kind), .top = module.name, .pins = std::move(pins)};
    for (const SvParameter& parameter : module.parameters) {
        recipe.parameters[parameter.name] = parameter.value;
    }
    return recipe;
}

}  // namespace

RtlSources sources_for(const Design& design, const RouterChoice& choice) {
    RtlSources sources = choice.sources;
    if (!sources.files.empty() && choice.top == RouterChoice().top &&
        contract_version(design) == 1 && properties_of(*design.routing).ties != Ties::both) {
        sources.defines.emplace("CUBENOC_VERSION_1_BLOCKS", "1");
    }
    return sources;
}

Recipe router_recipe(const Design& design, const FlitShape& shape, const RouterChoice& choice,
                     RouterId router) {
    const HeaderLayout& layout = *shape.layout;
    Recipe recipe = recipe_of("router", router_module(design, layout, router),
                              PortVectors::declare(design.topology->ports(router), shape));
    recipe.top = choice.top;
    recipe.sources = sources_for(design, choice);
    if (!choice.compared) {
        recipe.needed_by = {
            {"MEMORIES", "a memory beside cores that share a port or have several"},
            {"PRIORITIES", "vnet.N.priority"},
            {"ORDERED", "vnet.N.ordered"},
            {"DIRECTION", "a one-way torus"},
            {"DIMENSION_ORDER", "router.dimension_order"},
            {"ROUTING_VARIANT", "west_first, odd_even, o1turn, nca or two_vcs routing"},
            {"FUNCTIONS", "virtual networks that route differently"},
            {"DIE_PORTS", "adaptive routing beside links between dies"},
            {"TREES", "router.trees"},
            {"ROUTE_CYCLES", "router.route_cycles or more than 3 router.stages"},
            {"PIPELINED", "router.pipelined=false"},
            {"CREDIT_CYCLES", "router.credit_cycles"},
            {"TAIL_CREDIT", "router.vc_reuse"},
            {"VC_ALLOCATOR", "router.vc_allocator"},
            {"SWITCH_ALLOCATOR", "router.switch_allocator"}};
    }
    recipe.pins.push_back({"address_i", true, layout.field<&Header::destination>().bits, true});
    recipe.pins.push_back(
        {"table_i", true, router_straps(design, layout, router).table_bits, true});
    return recipe;
}

void OwnFindings::add(const Recipe& recipe, const Elaboration& found) {
    inputs.insert(found.inputs.begin(), found.inputs.end());
    for (const PinDeclaration& pin : found.pins) {
        if (pin.input && std::ranges::count(recipe.pins, pin.name, &PinDeclaration::name) == 0) {
            tied_inputs.insert(pin.name);
        }
    }
}

FlitShape flit_shape(const Design& design, const HeaderLayout& layout) {
    return {std::make_shared<HeaderLayout>(layout), vc_bits(design.router),
            design.topology->link().flit_bytes};
}

Modules::Modules(Design design, RouterChoice choice, bool coverage, const RtlRun& run)
    : design_(std::move(design)),
      choice_(std::move(choice)),
      coverage_(coverage),
      run_(run),
      shape_(flit_shape(design_, HeaderLayout(design_))) {}

std::shared_ptr<Module> Modules::module_of(const SvModule& module, bool traced,
                                           const std::function<Recipe()>& make_recipe) {
    if (const auto known = built_.find({module, traced}); known != built_.end()) {
        return known->second;
    }
    Recipe recipe = make_recipe();
    recipe.instruments = {traced, coverage_};
    auto made = std::make_shared<Module>(recipe, run_);
    findings_.add(recipe, made->build().module);
    built_.emplace(std::pair{module, traced}, made);
    return made;
}

std::shared_ptr<Module> Modules::router(RouterId router, bool traced) {
    return module_of(router_module(design_, *shape_.layout, router), traced,
                     [&] { return router_recipe(design_, shape_, choice_, router); });
}

std::shared_ptr<Module> Modules::link(const LinkParameters& link) {
    const SvModule module = link_module(design_, *shape_.layout, link);
    return module_of(module, false,
                     [&] { return recipe_of("link", module, PortVectors::declare(2, shape_)); });
}

std::shared_ptr<Module> Modules::interfaces(const InterfaceParameters& parameters, unsigned count) {
    SvModule module = interface_module(parameters, *shape_.layout);
    if (count > 1) {
        module.name = "cubenoc_fat_node";
    }
    // The model's cores may take turns among their messages by packet.
    module.parameters.push_back({"OFFERED_OFFSETS", "1'b1"});
    return module_of(module, false, [&] {
        return recipe_of("interface", module, interface_pins(parameters, count, shape_));
    });
}

void Modules::strap(const Instance& instance, RouterId router) const {
    const RouterStraps straps = router_straps(design_, *shape_.layout, router);
    if (const Pin address = instance.pin("address_i")) {
        address.set(straps.address);
    }
    if (const Pin table = instance.pin("table_i")) {
        std::memcpy(table.bytes().data(), straps.table.data(), ceil_div(straps.table_bits, 8));
    }
}

void Modules::write_coverage(const std::filesystem::path& folder) const {
    unsigned number = 0;
    for (const auto& entry : built_) {
        entry.second->write_coverage(folder / fmt::format("coverage_{}.dat", number++));
    }
}

}  // namespace cubenoc
