#include "rtl/export/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/arithmetic.hpp"
#include "hw/design/credit_loop.hpp"
#include "hw/flit/sideband.hpp"
#include "hw/topology/faults.hpp"
#include "rtl/export/routing_parameters.hpp"

namespace cubenoc {
namespace {

/// The parameters of every module with a router's pins. `of` are a router's or an interface's.
std::vector<SvParameter> pin_parameters(const auto& of, unsigned flit_bytes,
                                        const HeaderLayout& layout) {
    std::vector<SvParameter> all{number_parameter("VCS", of.vcs),
                                 number_parameter("VNETS", of.vnets),
                                 number_parameter("BUFFER_FLITS", of.buffer_flits),
                                 number_parameter("HEADER_BITS", layout.bits()),
                                 number_parameter("PAYLOAD_BITS", 8 * flit_bytes)};
    if (of.trees > 0) {
        all.push_back(number_parameter("TREES", of.trees));
    }
    return all;
}

std::vector<SvParameter> pin_parameters(const Design& design, const HeaderLayout& layout) {
    return pin_parameters(design.router, design.topology->link().flit_bytes, layout);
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

void add_reuse(SvModule& module, VcReuse reuse) {
    if (reuse == VcReuse::tail_credit) {
        extend(module, {flag_parameter("TAIL_CREDIT", true)});
    }
}

void add_pipeline(SvModule& module, const RouterParameters& router) {
    if (route_cycles(router) > 0 || output_cycles(router) > 0) {
        extend(module, {number_parameter("ROUTE_CYCLES", route_cycles(router))});
    }
    if (!router.pipelined && has_multicycle_unit(router)) {
        extend(module, {flag_parameter("PIPELINED", false)});
    }
    if (router.credit_cycles != 1) {
        extend(module, {number_parameter("CREDIT_CYCLES", router.credit_cycles)});
    }
    add_reuse(module, router.vc_reuse);
    if (router.vc_allocator != AllocatorKind::separable) {
        extend(module, {number_parameter("VC_ALLOCATOR", router.vc_allocator)});
    }
    if (router.switch_allocator != AllocatorKind::separable) {
        extend(module, {number_parameter("SWITCH_ALLOCATOR", router.switch_allocator)});
    }
}

SvParameter operation_parameter(const HeaderLayout& layout) {
    return number_parameter("OPERATION_LSB", layout.field<&Header::operation>().lsb);
}

SvParameter tree_cores_parameter(const InterfaceParameters& interface) {
    std::string bits;
    for (unsigned slot = interface.trees; slot-- > 0;) {
        bits +=
            fmt::format("{:0{}b}", shared_cores(interface.shared_straps, slot), interface.cores);
    }
    return {"TREE_CORES", fmt::format("{}'b{}", bits.size(), bits)};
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
    add_routing(module, design, layout, router);
    add_header_widths(module, layout);
    add_routing_features(module, design, router);
    add_memories(module, topology, router);
    const VnetClasses classes(design.router);
    add_priorities(module, classes);
    add_order(module, classes, layout);
    add_pipeline(module, design.router);
    if (design.router.trees > 0) {
        extend(module, {number_parameter("REDUCE_CYCLES", design.router.reduce_cycles),
                        operation_parameter(layout)});
    }
    return module;
}

SvModule link_module(const Design& design, const HeaderLayout& layout, const LinkParameters& link) {
    if (has_queues(link, design.router)) {
        SvModule module{"cubenoc_die_link", pin_parameters(design, layout)};
        extend(module, {number_parameter("LATENCY_CYCLES", link.latency_cycles),
                        number_parameter("CYCLES_PER_FLIT", link.cycles_per_flit)});
        add_priorities(module, VnetClasses(design.router));
        return module;
    }
    SvModule module{"cubenoc_link", pin_parameters(design, layout)};
    extend(module, {number_parameter("LATENCY_CYCLES", link.latency_cycles),
                    flag_parameter("HALF_DUPLEX", link.duplex == Duplex::half),
                    number_parameter("TURNAROUND_CYCLES", link.turnaround_cycles),
                    number_parameter("BURST_FLITS", link.burst_flits)});
    if (link.back_latency_cycles != 0) {
        extend(module, {number_parameter("BACK_CYCLES", link.back_latency_cycles)});
    }
    if (link.duplex == Duplex::half) {
        add_priorities(module, VnetClasses(design.router));
    }
    return module;
}

SvModule interface_module(const InterfaceParameters& interface, const HeaderLayout& layout,
                          bool offered_offsets) {
    SvModule module{
        "cubenoc_network_interface",
        pin_parameters(interface, interface.flit_bytes - sideband_bytes(layout.sideband().bits),
                       layout)};
    extend(module, {number_parameter("CORES", interface.cores),
                    number_parameter("PACKET_FLITS", interface.packet_flits),
                    number_parameter("OFFSET_BITS", layout.field<&Header::offset>().bits)});
    add_priorities(module, interface.classes);
    add_order(module, interface.classes, layout);
    add_reuse(module, interface.vc_reuse);
    if (interface.classes.whole_packets != 0) {
        extend(module,
               {{"WHOLE_PACKETS", fmt::format("4'b{:04b}", interface.classes.whole_packets)}});
    }
    // Else the interface would write its offset over the sideband.
    if (offered_offsets || layout.sideband().bits > 0) {
        extend(module, {flag_parameter("OFFERED_OFFSETS", true)});
    }
    if (!interface.rate.full()) {
        extend(module, {number_parameter("RATE_FLITS", interface.rate.flits),
                        number_parameter("RATE_CYCLES", interface.rate.cycles)});
    }
    const bool forks = interface.trees > 0 && interface.cores > 1;
    if (interface.classes.ordered != 0 || forks) {
        extend(module, {number_parameter("CORE_BITS", layout.field<&Header::core>().bits)});
    }
    if (interface.classes.ordered != 0) {
        const BitField destination = layout.field<&Header::destination>();
        extend(module, {number_parameter("DESTINATION_LSB", destination.lsb),
                        number_parameter("ADDRESS_BITS", destination.bits)});
    }
    if (forks) {
        extend(module, {operation_parameter(layout), tree_cores_parameter(interface)});
    }
    return module;
}

unsigned contract_version(const Design& design) {
    const VnetClasses classes(design.router);
    const Topology& topology = *design.topology;
    bool plain = design.router.trees == 0 && topology.memories() == 0 && classes.levels == 1 &&
                 classes.ordered == 0 && classes.whole_packets == 0 &&
                 core_port_rate(topology).full() && routes_as_in_version_1(design) &&
                 has_plain_pipeline(design.router);
    for (const RouterId router : working_routers(topology.graph())) {
        plain = plain && queued_ports(topology, design.router, router) == 0;
    }
    return plain ? 1 : kContractVersion;
}

unsigned vc_bits(const RouterParameters& router) {
    return std::max(1U, ceil_log(2, port_vcs(router)));
}

std::string sv_literal(unsigned bits, std::span<const std::uint32_t> words) {
    std::string text = fmt::format("{}'h", bits);
    for (auto digit = static_cast<unsigned>(ceil_div(bits, 4)); digit-- > 0;) {
        text += fmt::format("{:x}", read_field(words, {4 * digit, std::min(4U, bits - 4 * digit)}));
    }
    return text;
}

}  // namespace cubenoc
