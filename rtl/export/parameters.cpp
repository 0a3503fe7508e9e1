#include "rtl/export/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/arithmetic.hpp"
#include "hw/base/require.hpp"
#include "hw/routing/lookup.hpp"
#include "hw/routing/properties.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

// The numbers of cubenoc_pkg.
constexpr unsigned kRoutingTable = 3;
enum class SvCube : std::uint8_t { mesh, torus, hypercube };

template <class Number>
SvParameter number_parameter(std::string name, Number value) {
    return {std::move(name), std::to_string(static_cast<std::uint64_t>(value))};
}

SvParameter flag_parameter(std::string name, bool value) {
    return {std::move(name), value ? "1'b1" : "1'b0"};
}

unsigned sv_routing(const Routing& routing) {
    return properties_of(routing).rtl_logic.value_or(kRoutingTable);
}

SvCube sv_cube(const Cube& cube) {
    if (cube.hypercube) {
        return SvCube::hypercube;
    }
    return cube.wraps ? SvCube::torus : SvCube::mesh;
}

/// The layout of one router's `table_i`.
struct TableShape {
    RoutingInputs by{.source = false, .core = false, .input = false};
    unsigned pages = 1;
    std::uint64_t rows = 1;
    unsigned mask_bits = 1;
    unsigned entry_bits = 1;
};

std::uint64_t table_bits(const TableShape& shape) {
    return shape.pages * shape.rows * shape.entry_bits;
}

TableShape table_shape(const Design& design, const HeaderLayout& layout, RouterId router) {
    if (sv_routing(*design.routing) != kRoutingTable) {
        return {};
    }
    const RoutingNeeds needs = design.routing->needs();
    if (needs.random_ties || needs.intermediate) {
        refuse(
            "router.routing draws ties or an intermediate router, so the RTL cannot hold it as a "
            "table; use dor, duato, valiant or a function of the destination, input port and "
            "class");
    }
    const Topology& topology = *design.topology;
    TableShape shape;
    shape.by = properties_of(*design.routing).reads;
    shape.pages = shape.by.input ? topology.ports(router) * needs.classes : 1;
    shape.rows = (layout.address(RouterId{topology.routers() - 1}) + std::uint64_t{1})
                 << (shape.by.core ? layout.field<&Header::core>().bits : 0);
    shape.mask_bits = std::max(1U, topology.link_ports(router));
    shape.entry_bits =
        (needs.adaptive ? 2 : 1) * shape.mask_bits + layout.field<&Header::vc_class>().bits;
    if (table_bits(shape) > kMaxTableBits) {
        refuse("the routing table of router {} has {} bits, and the RTL takes at most {}",
               topology.name(router), table_bits(shape), kMaxTableBits);
    }
    return shape;
}

void write_mask(std::span<std::uint32_t> words, BitField field, PortMask mask) {
    const unsigned low = std::min(field.bits, 32U);
    write_field(words, {field.lsb, low}, static_cast<std::uint32_t>(mask));
    write_field(words, {field.lsb + low, field.bits - low},
                static_cast<std::uint32_t>(mask >> 32U));
}

void fill_page(const Design& design, const HeaderLayout& layout, const TableShape& shape,
               RouterId router, unsigned page, std::span<std::uint32_t> words) {
    const Topology& topology = *design.topology;
    const RoutingNeeds needs = design.routing->needs();
    const unsigned core_bits = layout.field<&Header::core>().bits;
    const unsigned class_bits = layout.field<&Header::vc_class>().bits;
    for (std::uint32_t number = 0; number < topology.endpoints(); ++number) {
        const CoreId core{number};
        const RouterId destination = topology.router_of(core);
        const unsigned local = place_of(topology, core);
        if (local != 0 && !shape.by.core) {
            continue;
        }
        const Route route =
            table_entry(design, {router, page / needs.classes}, core, page % needs.classes);
        const std::uint32_t row =
            (layout.address(destination) << (shape.by.core ? core_bits : 0)) + local;
        const auto lsb = static_cast<unsigned>((page * shape.rows + row) * shape.entry_bits);
        write_mask(words, {lsb, shape.mask_bits}, route.ports);
        write_field(words, {lsb + shape.mask_bits, class_bits}, route.vc_class);
        if (needs.adaptive) {
            write_mask(words, {lsb + shape.mask_bits + class_bits, shape.mask_bits},
                       route.adaptive_ports);
        }
    }
}

/// The parameters of every module with a router's pins.
std::vector<SvParameter> pin_parameters(unsigned vcs, unsigned vnets, unsigned buffer_flits,
                                        unsigned flit_bytes, const HeaderLayout& layout) {
    return {number_parameter("VCS", vcs), number_parameter("VNETS", vnets),
            number_parameter("BUFFER_FLITS", buffer_flits),
            number_parameter("HEADER_BITS", layout.bits()),
            number_parameter("PAYLOAD_BITS", 8 * flit_bytes)};
}

std::vector<SvParameter> pin_parameters(const Design& design, const HeaderLayout& layout) {
    return pin_parameters(design.router.vcs, design.router.vnets, design.router.buffer_flits,
                          design.topology->link().flit_bytes, layout);
}

void extend(SvModule& module, std::initializer_list<SvParameter> parameters) {
    module.parameters.insert(module.parameters.end(), parameters);
}

/// The router finds each field's offset by adding up these widths.
void add_header_widths(SvModule& module, const HeaderLayout& layout) {
    for_each_row([&](const auto& row) {
        if (row.parameter != nullptr) {
            extend(module, {number_parameter(row.parameter, layout.field(row).bits)});
        }
    });
    extend(module, {number_parameter("HOP_PORT_BITS", layout.sizes().hop_port_bits)});
}

void add_routing(SvModule& module, const Design& design, const TableShape& table) {
    const unsigned routing = sv_routing(*design.routing);
    const RoutingNeeds needs = design.routing->needs();
    const auto& shape = design.topology->graph().cube;
    const Cube cube = shape && routing != kRoutingTable ? *shape : Cube{{1}};
    std::string radix;
    for (const unsigned k : cube.radix) {
        radix.insert(0, fmt::format("{:08x}", k));
    }
    extend(module, {number_parameter("ROUTING", routing),
                    number_parameter("CLASSES", needs.classes),
                    flag_parameter("ADAPTIVE", needs.adaptive),
                    number_parameter("CUBE", sv_cube(cube)),
                    number_parameter("DIMENSIONS", cube.radix.size()),
                    {"RADIX", "512'h" + radix},
                    number_parameter("ROUTE_HOPS", design.router.route_hops),
                    number_parameter("ROUTE_CLASSES", design.router.route_classes),
                    number_parameter("TABLE_BITS", table_bits(table)),
                    flag_parameter("TABLE_BY_CORE", table.by.core),
                    flag_parameter("TABLE_BY_INPUT", table.by.input)});
}

/// Where each core has one port of its own, a memory's port is like that of one more core.
void add_memories(SvModule& module, const Topology& topology, RouterId router) {
    const std::size_t memories = topology.memories(router).size();
    if (memories > 0 && (topology.node().shared || topology.node().ports > 1)) {
        extend(module, {number_parameter("MEMORIES", memories),
                        number_parameter("FIRST_MEMORY", topology.cores(router))});
    }
}

// A feature that is off adds no parameter, so the modules are then those of contract version 1.

void add_priorities(SvModule& module, const VnetClasses& classes) {
    if (classes.levels > 1) {
        extend(module,
               {number_parameter("LEVELS", classes.levels),
                {"PRIORITIES", fmt::format("16'h{}", fmt::join(classes.level.rbegin(),
                                                               classes.level.rend(), ""))}});
    }
}

void add_order(SvModule& module, const VnetClasses& classes, const HeaderLayout& layout) {
    if (classes.ordered != 0) {
        const BitField source = layout.field<&Header::source>();
        extend(module, {{"ORDERED", fmt::format("4'b{:04b}", classes.ordered)},
                        number_parameter("SOURCE_LSB", source.lsb),
                        number_parameter("SOURCE_BITS", source.bits)});
    }
}

}  // namespace

SvModule router_module(const Design& design, const HeaderLayout& layout, RouterId router) {
    const Topology& topology = *design.topology;
    SvModule module{"cubenoc_router", pin_parameters(design, layout)};
    extend(module, {number_parameter("PORTS", topology.ports(router)),
                    number_parameter("LINK_PORTS", topology.link_ports(router)),
                    number_parameter("LANES", topology.link().lanes),
                    number_parameter("CORE_PORTS", topology.node().ports),
                    flag_parameter("SHARED", topology.node().shared),
                    number_parameter("STAGES", design.router.stages),
                    number_parameter("ARBITER", design.router.arbiter)});
    add_routing(module, design, table_shape(design, layout, router));
    add_header_widths(module, layout);
    if (properties_of(*design.routing).ties == Ties::both) {
        extend(module, {flag_parameter("BOTH_LINKS", true)});
    }
    add_memories(module, topology, router);
    const VnetClasses classes(design.router);
    add_priorities(module, classes);
    add_order(module, classes, layout);
    return module;
}

SvModule link_module(const Design& design, const HeaderLayout& layout, unsigned latency_cycles) {
    const LinkParameters& link = design.topology->link();
    SvModule module{"cubenoc_link", pin_parameters(design, layout)};
    extend(module, {number_parameter("LATENCY_CYCLES", latency_cycles),
                    flag_parameter("HALF_DUPLEX", link.duplex == Duplex::half),
                    number_parameter("TURNAROUND_CYCLES", link.turnaround_cycles),
                    number_parameter("BURST_FLITS", link.burst_flits)});
    if (link.duplex == Duplex::half) {
        add_priorities(module, VnetClasses(design.router));
    }
    return module;
}

SvModule interface_module(const InterfaceParameters& interface, const HeaderLayout& layout) {
    SvModule module{"cubenoc_network_interface",
                    pin_parameters(interface.vcs, interface.vnets, interface.buffer_flits,
                                   interface.flit_bytes, layout)};
    extend(module, {number_parameter("CORES", interface.cores),
                    number_parameter("PACKET_FLITS", interface.packet_flits),
                    number_parameter("OFFSET_BITS", layout.field<&Header::offset>().bits)});
    add_priorities(module, interface.classes);
    add_order(module, interface.classes, layout);
    if (interface.classes.ordered != 0) {
        const BitField destination = layout.field<&Header::destination>();
        extend(module, {number_parameter("CORE_BITS", layout.field<&Header::core>().bits),
                        number_parameter("DESTINATION_LSB", destination.lsb),
                        number_parameter("ADDRESS_BITS", destination.bits)});
    }
    return module;
}

unsigned contract_version(const Design& design) {
    const VnetClasses classes(design.router);
    const bool plain =
        design.topology->memories() == 0 && classes.levels == 1 && classes.ordered == 0;
    return plain ? 1 : kContractVersion;
}

RouterStraps router_straps(const Design& design, const HeaderLayout& layout, RouterId router) {
    const TableShape shape = table_shape(design, layout, router);
    RouterStraps straps{layout.address(router), static_cast<unsigned>(table_bits(shape)), {}};
    straps.table.resize(ceil_div(straps.table_bits, 32));
    if (sv_routing(*design.routing) == kRoutingTable) {
        for (unsigned page = 0; page < shape.pages; ++page) {
            fill_page(design, layout, shape, router, page, straps.table);
        }
    }
    return straps;
}

unsigned vc_bits(unsigned vcs, unsigned vnets) {
    return std::max(1U, ceil_log(2, std::uint64_t{vcs} * vnets));
}

std::string sv_literal(unsigned bits, std::span<const std::uint32_t> words) {
    std::string text = fmt::format("{}'h", bits);
    for (auto digit = static_cast<unsigned>(ceil_div(bits, 4)); digit-- > 0;) {
        text += fmt::format("{:x}", read_field(words, {4 * digit, std::min(4U, bits - 4 * digit)}));
    }
    return text;
}

}  // namespace cubenoc
