#include "rtl/own/router_recipe.hpp"

#include "hw/base/require.hpp"
#include "hw/design/port_vcs.hpp"
#include "hw/routing/properties.hpp"
#include "rtl/export/header_package.hpp"
#include "rtl/export/parameters.hpp"
#include "rtl/own/placeholders.hpp"

namespace cubenoc {
namespace {

using Parameters = std::map<std::string, std::string>;

/// A whole network gets those of its first router, but for the number of ports.
Parameters design_parameters(const Design& design, const FlitShape& shape,
                             const RouterChoice& choice, const InstancePorts& instance) {
    Parameters parameters;
    for (const SvParameter& parameter :
         router_module(design, *shape.layout, instance.ports.front().router).parameters) {
        parameters[parameter.name] = parameter.value;
    }
    parameters["PORTS"] = std::to_string(instance.order.size());
    if (choice.pins.format) {
        parameters["FLIT_BITS"] = std::to_string(shape.word_bits());
    }
    return parameters;
}

Parameters own_parameters(const Design& design, const RouterChoice& choice,
                          const InstancePorts& instance) {
    Parameters parameters = choice.sources.parameters;
    for (auto& entry : parameters) {
        entry.second = fill_placeholders(entry.second, *design.topology, instance.router);
    }
    return parameters;
}

Parameters feature_parameters(const RouterChoice& choice) {
    if (choice.compared) {
        return {};
    }
    Parameters features{{"MEMORIES", "a memory beside cores that share a port or have several"},
                        {"PRIORITIES", "vnet.N.priority"},
                        {"ORDERED", "vnet.N.ordered and for the AXI ports of node.interface"},
                        {"DIE_PORTS", "adaptive routing beside links between dies"},
                        {"TREES", "router.trees"},
                        {"ROUTE_CYCLES", "router.route_cycles or more than 3 router.stages"},
                        {"PIPELINED", "router.pipelined=false"},
                        {"CREDIT_CYCLES", "router.credit_cycles"},
                        {"TAIL_CREDIT", "router.vc_reuse"},
                        {"VC_ALLOCATOR", "router.vc_allocator"},
                        {"SWITCH_ALLOCATOR", "router.switch_allocator"}};
    if (choice.route_check == RouteCheck::none) {
        features.insert(
            {{"DIRECTION", "a one-way torus"},
             {"DIMENSION_ORDER", "router.dimension_order"},
             {"ROUTING_VARIANT", "west_first, odd_even, o1turn, nca or two_vcs routing"},
             {"FUNCTIONS", "virtual networks that route differently"}});
    }
    return features;
}

/// Behind a shell, a module may do without a VC's number, and have one ready for all VCs.
std::vector<PinDeclaration> pins_of_ports(unsigned ports, const FlitShape& shape,
                                          const PinChoice& choice) {
    std::vector<PinDeclaration> pins = port_pins(ports, shape, choice.flow_control);
    const bool by_vc = choice.flow_control == FlowControl::valid_ready && shape.vcs > 1;
    for (PinDeclaration& pin : pins) {
        if (pin.name.find("_vc_") != std::string::npos) {
            pin.optional = choice.needs_shell() && (shape.vcs == 1 || by_vc);
        } else if (by_vc &&
                   (pin.name.starts_with("flit_valid") || pin.name.starts_with("flit_ready"))) {
            pin.bits = ports;
            pin.other_bits = ports * shape.vcs;
        }
    }
    return pins;
}

std::vector<PinDeclaration> router_pins(const Design& design, const FlitShape& shape,
                                        const PinChoice& choice, const InstancePorts& instance) {
    const HeaderLayout& layout = *shape.layout;
    std::vector<PinDeclaration> pins = pins_of_ports(instance.order.size(), shape, choice);
    if (instance.router) {
        pins.push_back({"address_i", true, layout.field<&Header::destination>().bits, true});
        pins.push_back(
            {"table_i", true, router_straps(design, layout, *instance.router).table_bits, true});
    }
    for (PinDeclaration& pin : pins) {
        pin.optional = pin.optional && !choice.names.contains(pin.name);
        pin.name = choice.name_of(pin.name);
    }
    for (const auto& constant : choice.constants) {
        std::erase_if(pins,
                      [&](const auto& pin) { return pin.optional && pin.name == constant.first; });
        if (find_pin(pins, constant.first) != nullptr) {
            refuse("cosim.pins ties {} to a number, but cubenoc has to drive or read that pin",
                   constant.first);
        }
        pins.push_back({constant.first, true, 0});
    }
    return pins;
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

FlitShape flit_shape(const Design& design, const HeaderLayout& layout) {
    return {std::make_shared<HeaderLayout>(layout), vc_bits(design.router),
            design.topology->link().flit_bytes, port_vcs(design.router)};
}

FlitShape router_shape(const Design& design, const HeaderLayout& layout, const RouterChoice& choice,
                       std::uint64_t seed) {
    require_joinable(design, choice.pins);
    FlitShape shape = flit_shape(design, layout);
    if (choice.pins.format) {
        shape.own = std::make_shared<OwnFlits>(design, *choice.pins.format, seed);
    }
    return shape;
}

SvModule build_key(const Design& design, const FlitShape& shape, const RouterChoice& choice,
                   const InstancePorts& instance) {
    SvModule key = router_module(design, *shape.layout, instance.ports.front().router);
    for (const auto& [name, value] : own_parameters(design, choice, instance)) {
        key.parameters.push_back({name, value});
    }
    return key;
}

Recipe router_recipe(const Design& design, const FlitShape& shape, const RouterChoice& choice,
                     const InstancePorts& instance) {
    Recipe recipe{.kind = instance.router ? "router" : "network",
                  .top = choice.top,
                  .parameters = design_parameters(design, shape, choice, instance),
                  .needed_by = feature_parameters(choice),
                  .pins = router_pins(design, shape, choice.pins, instance),
                  .sources = sources_for(design, choice)};
    recipe.sources.parameters = own_parameters(design, choice, instance);
    if (!choice.sources.files.empty()) {
        recipe.generated[kHeaderPackageFile] = header_package(*design.topology, *shape.layout);
    }
    return recipe;
}

void OwnFindings::add(const Recipe& recipe, const Elaboration& found) {
    inputs.insert(found.inputs.begin(), found.inputs.end());
    for (const PinDeclaration& pin : found.pins) {
        if (pin.input && find_pin(recipe.pins, pin.name) == nullptr) {
            tied_inputs.insert(pin.name);
        }
    }
}

}  // namespace cubenoc
