#include "rtl/export/routing_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/bits.hpp"
#include "hw/base/require.hpp"
#include "hw/design/credit_loop.hpp"
#include "hw/routing/lookup.hpp"
#include "hw/routing/properties.hpp"
#include "hw/routing/vnets.hpp"
#include "hw/topology/endpoints.hpp"
#include "rtl/export/tree_straps.hpp"

namespace cubenoc {
namespace {

// The numbers of cubenoc_pkg.
constexpr unsigned kRoutingTable = 3;
enum class SvCube : std::uint8_t { mesh, torus, hypercube };

SvCube sv_cube(const Cube& cube) {
    if (cube.hypercube) {
        return SvCube::hypercube;
    }
    return cube.wraps ? SvCube::torus : SvCube::mesh;
}

/// One of a design's routing functions, as the RTL holds it.
struct SvRouting {
    RoutedVnets served;
    RoutingNeeds needs;
    RoutingProperties properties;

    unsigned logic() const { return properties.rtl_logic.value_or(kRoutingTable); }
    bool is_table() const { return logic() == kRoutingTable; }
    RtlVariant variant() const { return properties.rtl_variant; }
    bool has_order() const { return !is_table() && !properties.course.order.empty(); }
    Direction direction() const {
        return is_table() ? Direction::shortest : properties.course.direction;
    }
};

std::vector<SvRouting> sv_routings(const Design& design) {
    std::vector<SvRouting> functions;
    unsigned escape_classes = 0;
    for (const RoutedVnets& served : by_routing(design)) {
        const RoutingNeeds needs = served.design.routing->needs();
        functions.push_back({served, needs, properties_of(*served.design.routing)});
        if (functions.back().is_table() && functions.back().variant() != RtlVariant::guided &&
            (needs.random_ties || needs.intermediate)) {
            refuse(
                "router.routing draws ties or an intermediate router, so the RTL cannot hold it as "
                "a table; use dor, duato, valiant or a function of the destination, input port and "
                "class");
        }
        if (needs.adaptive && escape_classes != 0 && escape_classes != needs.classes) {
            refuse("the RTL needs the same number of escape VCs for all adaptive virtual networks");
        }
        escape_classes = needs.adaptive ? needs.classes : escape_classes;
    }
    return functions;
}

/// Field f of the result, of so many bits, is `value` of function f.
template <class Value>
std::uint64_t side_by_side(const std::vector<SvRouting>& functions, unsigned bits,
                           const Value& value) {
    std::uint64_t fields = 0;
    for (std::size_t number = 0; number < functions.size(); ++number) {
        fields |= static_cast<std::uint64_t>(std::invoke(value, functions[number]))
                  << number * bits;
    }
    return fields;
}

/// The layout of one router's `table_i`. If any function is a table, each has a part of one shape.
struct TableShape {
    RoutingInputs by{.source = false, .core = false, .input = false};
    unsigned parts = 1;
    unsigned classes = 1;
    unsigned pages = 1;
    std::uint64_t rows = 1;
    unsigned mask_bits = 1;
    unsigned entry_bits = 1;

    std::uint64_t bits() const { return std::uint64_t{parts} * pages * rows * entry_bits; }
};

TableShape table_shape(const Design& design, const std::vector<SvRouting>& functions,
                       const HeaderLayout& layout, RouterId router) {
    if (std::ranges::none_of(functions, &SvRouting::is_table)) {
        return {};
    }
    const Topology& topology = *design.topology;
    const RoutingNeeds needs = joint_needs(design);
    TableShape shape{.parts = static_cast<unsigned>(functions.size()), .classes = needs.classes};
    for (const SvRouting& function : functions) {
        shape.by.core |= function.is_table() && function.properties.reads.core;
        shape.by.input |= function.is_table() && function.properties.reads.input;
    }
    shape.pages = shape.by.input ? topology.ports(router) * needs.classes : 1;
    shape.rows = (layout.address(RouterId{topology.routers() - 1}) + std::uint64_t{1})
                 << (shape.by.core ? layout.field<&Header::core>().bits : 0);
    shape.mask_bits = std::max(1U, topology.link_ports(router));
    shape.entry_bits =
        (needs.adaptive ? 2 : 1) * shape.mask_bits + layout.field<&Header::vc_class>().bits;
    if (shape.bits() > kMaxTableBits) {
        refuse("the routing table of router {} has {} bits, and the RTL takes at most {}",
               topology.name(router), shape.bits(), kMaxTableBits);
    }
    return shape;
}

void write_mask(std::span<std::uint32_t> words, BitField field, PortMask mask) {
    const unsigned low = std::min(field.bits, 32U);
    write_field(words, {field.lsb, low}, static_cast<std::uint32_t>(mask));
    write_field(words, {field.lsb + low, field.bits - low},
                static_cast<std::uint32_t>(mask >> 32U));
}

/// The rows of the switches in a guided table. They give the way to each.
void fill_guides(const SvRouting& function, const HeaderLayout& layout, const TableShape& shape,
                 RouterId router, unsigned page, std::span<std::uint32_t> words) {
    const Design& design = function.served.design;
    const unsigned core_bits = shape.by.core ? layout.field<&Header::core>().bits : 0;
    for (std::uint32_t number = 0; number < design.topology->routers(); ++number) {
        if (const RouterId drawn{number}; endpoints_at(*design.topology, drawn) == 0) {
            const Route route =
                design.routing->route({router, 0}, {.destination = drawn, .intermediate = drawn});
            const auto lsb = static_cast<unsigned>(
                (page * shape.rows + (layout.address(drawn) << core_bits)) * shape.entry_bits);
            write_mask(words, {lsb, shape.mask_bits},
                       route.ports & low_bits<PortMask>(shape.mask_bits));
        }
    }
}

/// `page` counts through all parts of the table.
void fill_page(const SvRouting& function, const HeaderLayout& layout, const TableShape& shape,
               RouterId router, unsigned page, std::span<std::uint32_t> words) {
    const Design& design = function.served.design;
    const Topology& topology = *design.topology;
    const unsigned core_bits = layout.field<&Header::core>().bits;
    const unsigned class_bits = layout.field<&Header::vc_class>().bits;
    const PortId input{router, page % shape.pages / shape.classes};
    const unsigned vc_class = page % shape.pages % shape.classes;
    for (std::uint32_t number = 0; number < topology.endpoints(); ++number) {
        const CoreId core{number};
        const unsigned local = place_of(topology, core);
        if ((local != 0 && !shape.by.core) || vc_class >= function.needs.classes) {
            continue;
        }
        const Route route = table_entry(design, input, core, vc_class);
        const std::uint32_t row =
            (layout.address(topology.router_of(core)) << (shape.by.core ? core_bits : 0)) + local;
        const auto lsb = static_cast<unsigned>((page * shape.rows + row) * shape.entry_bits);
        write_mask(words, {lsb, shape.mask_bits}, route.ports);
        write_field(words, {lsb + shape.mask_bits, class_bits}, route.vc_class);
        if (function.needs.adaptive) {
            write_mask(words, {lsb + shape.mask_bits + class_bits, shape.mask_bits},
                       route.adaptive_ports);
        }
    }
}

/// Each function has 16 hex digits: the dimensions in their order, from the lowest digit on.
SvParameter order_parameter(const std::vector<SvRouting>& functions) {
    std::string digits;
    for (const SvRouting& function : functions) {
        const std::vector<unsigned>& order = function.properties.course.order;
        digits.insert(0, fmt::format("{:0>16}", fmt::format("{:x}", fmt::join(order.rbegin(),
                                                                              order.rend(), ""))));
    }
    return {"DIMENSION_ORDER", "256'h" + digits};
}

void add_vnet_functions(SvModule& module, const std::vector<SvRouting>& functions) {
    unsigned of_vnets = 0;
    for (unsigned number = 0; number < functions.size(); ++number) {
        for (const unsigned vnet : Bits{functions[number].served.vnets}) {
            of_vnets |= number << 4 * vnet;
        }
    }
    const std::uint64_t adaptive =
        side_by_side(functions, 1, [](const SvRouting& one) { return one.needs.adaptive; });
    extend(module, {number_parameter("FUNCTIONS", functions.size()),
                    {"VNET_FUNCTIONS", fmt::format("16'h{:04x}", of_vnets)},
                    {"ADAPTIVE_FUNCTIONS", fmt::format("4'b{:04b}", adaptive)}});
}

}  // namespace

bool routes_by_table(const Design& design) {
    return std::ranges::any_of(by_routing(design), [](const RoutedVnets& served) {
        return !properties_of(*served.design.routing).rtl_logic;
    });
}

void add_routing(SvModule& module, const Design& design, const HeaderLayout& layout,
                 RouterId router) {
    const std::vector<SvRouting> functions = sv_routings(design);
    const TableShape table = table_shape(design, functions, layout, router);
    const auto& shape = design.topology->graph().cube;
    const Cube cube =
        shape && !std::ranges::all_of(functions, &SvRouting::is_table) ? *shape : Cube{{1}};
    std::string radix;
    for (const unsigned k : cube.radix) {
        radix.insert(0, fmt::format("{:08x}", k));
    }
    const auto classes = [](const SvRouting& one) { return one.needs.classes; };
    extend(module, {number_parameter("ROUTING", side_by_side(functions, 8, &SvRouting::logic)),
                    number_parameter("CLASSES", side_by_side(functions, 8, classes)),
                    flag_parameter("ADAPTIVE", joint_needs(design).adaptive),
                    number_parameter("CUBE", sv_cube(cube)),
                    number_parameter("DIMENSIONS", cube.radix.size()),
                    {"RADIX", "512'h" + radix},
                    number_parameter("ROUTE_HOPS", design.router.route_hops),
                    number_parameter("ROUTE_CLASSES", design.router.route_classes),
                    number_parameter("TABLE_BITS", table.bits() + tree_strap_bits(design, router)),
                    flag_parameter("TABLE_BY_CORE", table.by.core),
                    flag_parameter("TABLE_BY_INPUT", table.by.input)});
}

void add_routing_features(SvModule& module, const Design& design, RouterId router) {
    const std::vector<SvRouting> functions = sv_routings(design);
    if (std::ranges::any_of(
            functions, [](const SvRouting& one) { return one.properties.ties == Ties::both; })) {
        extend(module, {flag_parameter("BOTH_LINKS", true)});
    }
    if (const std::uint64_t directions = side_by_side(functions, 8, &SvRouting::direction)) {
        extend(module, {number_parameter("DIRECTION", directions)});
    }
    if (std::ranges::any_of(functions, &SvRouting::has_order)) {
        extend(module, {order_parameter(functions)});
    }
    if (const std::uint64_t variants = side_by_side(functions, 8, &SvRouting::variant)) {
        extend(module, {number_parameter("ROUTING_VARIANT", variants)});
    }
    if (functions.size() > 1) {
        add_vnet_functions(module, functions);
    }
    if (const PortMask ports = queued_ports(*design.topology, design.router, router);
        ports != 0 && joint_needs(design).adaptive) {
        extend(module, {{"DIE_PORTS", fmt::format("64'h{:x}", ports)}});
    }
}

bool routes_as_in_version_1(const Design& design) {
    const std::vector<SvRouting> functions = sv_routings(design);
    return functions.size() == 1 && functions.front().direction() == Direction::shortest &&
           !functions.front().has_order() && functions.front().variant() == RtlVariant::plain;
}

RouterStraps router_straps(const Design& design, const HeaderLayout& layout, RouterId router) {
    const std::vector<SvRouting> functions = sv_routings(design);
    const TableShape shape = table_shape(design, functions, layout, router);
    RouterStraps straps{layout.address(router),
                        static_cast<unsigned>(shape.bits()) + tree_strap_bits(design, router),
                        {}};
    straps.table.resize(ceil_div(straps.table_bits, 32));
    for (unsigned page = 0; page < shape.parts * shape.pages; ++page) {
        if (const SvRouting& function = functions[page / shape.pages]; function.is_table()) {
            fill_page(function, layout, shape, router, page, straps.table);
            if (function.variant() == RtlVariant::guided) {
                fill_guides(function, layout, shape, router, page, straps.table);
            }
        }
    }
    write_tree_straps(design, router, straps.table, shape.bits());
    return straps;
}

}  // namespace cubenoc
