#include "rtl/export/network_top.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "hw/base/require.hpp"
#include "hw/node/sites.hpp"
#include "hw/topology/endpoints.hpp"
#include "hw/topology/faults.hpp"
#include "rtl/export/parameters.hpp"

namespace cubenoc {
namespace {

/// A signal that each port, queue or sink has a slice of.
struct Pin {
    std::string_view name;
    /// A parameter of the top; empty for one bit.
    std::string_view width;
};

constexpr std::array<Pin, 6> kPortPins{{{"flit_valid", ""},
                                        {"flit_vc", "VC_BITS"},
                                        {"flit_header", "HEADER_BITS"},
                                        {"flit_payload", "PAYLOAD_BITS"},
                                        {"credit_valid", ""},
                                        {"credit_vc", "VC_BITS"}}};
constexpr std::array<Pin, 4> kQueuePins{{{"offer_valid_i", ""},
                                         {"offer_header_i", "HEADER_BITS"},
                                         {"offer_payload_i", "PAYLOAD_BITS"},
                                         {"offer_taken_o", ""}}};
constexpr std::array<Pin, 4> kSinkPins{{{"arrival_valid_o", ""},
                                        {"arrival_vc_o", "VC_BITS"},
                                        {"arrival_header_o", "HEADER_BITS"},
                                        {"arrival_payload_o", "PAYLOAD_BITS"}}};

std::string times(std::uint64_t count, const Pin& pin) {
    if (pin.width.empty() || count == 0) {
        return std::to_string(count);
    }
    return count == 1 ? std::string(pin.width) : fmt::format("{}*{}", count, pin.width);
}

std::string slices(const Pin& pin, std::uint64_t first, std::uint64_t count = 1) {
    return fmt::format("[{}+:{}]", times(first, pin), times(count, pin));
}

/// What enters ("in") or leaves ("out") a router's port.
std::string port_wire(PortId port, const Pin& pin, std::string_view way) {
    return fmt::format("r{}_{}_{}{}", index(port.router), pin.name, way, slices(pin, port.port));
}

std::string vector_declarations(std::span<const Pin> pins, std::string_view count) {
    std::string text;
    for (const Pin& pin : pins) {
        text += fmt::format(",\n    {} logic [{}{}{}-1:0] {}",
                            pin.name.ends_with("_i") ? "input " : "output", count,
                            pin.width.empty() ? "" : "*", pin.width, pin.name);
    }
    return text;
}

class TopWriter {
public:
    TopWriter(const Design& design, const HeaderLayout& layout, const OwnModules& own)
        : design_(design), topology_(*design.topology), layout_(layout), own_(own) {}

    Top write(std::string_view name) {
        const std::vector<RouterId> routers = working_routers(topology_.graph());
        for (const RouterId router : routers) {
            add_router(router);
            add_node(router);
        }
        for (const RouterId router : routers) {
            for (unsigned port = 0; port < topology_.link_ports(router); ++port) {
                add_link({router, port});
            }
        }
        return {opening(name) + body_ + "\nendmodule\n", ports()};
    }

private:
    std::vector<TopPort> ports() const {
        const std::map<std::string_view, unsigned> widths{
            {"", 1},
            {"VC_BITS", vc_bits(design_.router)},
            {"HEADER_BITS", layout_.bits()},
            {"PAYLOAD_BITS", 8 * topology_.link().flit_bytes}};
        std::vector<TopPort> all;
        all.reserve(kQueuePins.size() + 1 + kSinkPins.size());
        for (const Pin& pin : kQueuePins) {
            all.push_back({std::string(pin.name), pin.name.ends_with("_i"), queues_,
                           widths.at(pin.width), "queue"});
        }
        all.push_back(
            {"stall_i", true, topology_.endpoints(), core_vnets(design_.router), "endpoint"});
        for (const Pin& pin : kSinkPins) {
            all.push_back({std::string(pin.name), false, sinks_, widths.at(pin.width), "sink"});
        }
        return all;
    }

    std::string opening(std::string_view name) const {
        return fmt::format(
            "// The network that `cubenoc export` wrote: {} routers and {} cores{}.\n"
            "{}\n"
            "module {} #(\n"
            "    localparam int HEADER_BITS  = {},\n"
            "    localparam int PAYLOAD_BITS = {},\n"
            "    localparam int VC_BITS      = {},\n"
            "    localparam int QUEUES       = {},\n"
            "    localparam int SINKS        = {},\n"
            "    localparam int STALLS       = {}\n"
            ") (\n"
            "    input  logic clk_i,\n"
            "    input  logic rst_ni{},\n"
            "    input  logic [STALLS-1:0] stall_i{}\n"
            ");\n",
            working_routers(topology_.graph()).size(), topology_.cores(),
            topology_.memories() == 0 ? ""
                                      : fmt::format(", with memories: {}", topology_.memories()),
            macros_, name, layout_.bits(), 8 * topology_.link().flit_bytes, vc_bits(design_.router),
            queues_, sinks_, topology_.endpoints() * core_vnets(design_.router),
            vector_declarations(kQueuePins, "QUEUES"), vector_declarations(kSinkPins, "SINKS"));
    }

    /// Each distinct set of parameters is written once, as a macro.
    std::string parameters_of(const SvModule& module) {
        if (module.parameters.empty()) {
            return "";
        }
        const auto [shape, is_new] = shapes_.try_emplace(module, shapes_.size());
        if (is_new) {
            macros_ +=
                fmt::format("\n// {}\n`define CUBENOC_PARAMETERS_{}", module.name, shape->second);
            std::string_view comma;
            for (const SvParameter& parameter : module.parameters) {
                macros_ +=
                    fmt::format("{} \\\n    .{}({})", comma, parameter.name, parameter.value);
                comma = ",";
            }
            macros_ += '\n';
        }
        return fmt::format(" #(`CUBENOC_PARAMETERS_{})", shape->second);
    }

    void add_instance(const SvModule& module, const std::string& name, const std::string& pins) {
        body_ += fmt::format("  {}{} {} (\n      .clk_i,\n      .rst_ni{}\n  );\n", module.name,
                             parameters_of(module), name, pins);
    }

    /// The connections of a router other than its clock, reset and ports.
    std::string router_extras(RouterId router, const OwnModule& module) {
        const RouterStraps straps = router_straps(design_, layout_, router);
        table_bits_ += straps.table_bits;
        if (table_bits_ > kMaxNetworkTableBits) {
            refuse(
                "the routing tables of {} routers have more than the {} bits that can be exported",
                topology_.routers(), kMaxNetworkTableBits);
        }
        return strap_connections(module, layout_, straps);
    }

    void add_router(RouterId router) {
        const OwnModule module =
            own_.contains(router)
                ? own_.at(router)
                : OwnModule{router_module(design_, layout_, router), {"address_i", "table_i"}};
        std::string pins = router_extras(router, module);
        body_ += fmt::format("\n  // Router {}.\n", index(router));
        for (const Pin& pin : kPortPins) {
            const std::string wire = fmt::format("r{}_{}", index(router), pin.name);
            body_ += fmt::format("  logic [{0}-1:0] {1}_in, {1}_out;\n",
                                 times(topology_.ports(router), pin), wire);
            pins += connection(fmt::format("{}_i", pin.name), wire + "_in") +
                    connection(fmt::format("{}_o", pin.name), wire + "_out");
        }
        add_instance(module.module, fmt::format("u_router_{}", index(router)), pins);
    }

    void add_node(RouterId router) {
        for (const InterfaceSite& site : node_sites(design_, router)) {
            if (site.port) {
                // A shared port's module holds the bypasses too.
                const bool shared = share_port(topology_, site.first_core, site.first_core);
                add_interface(site, *site.port, shared ? 1 + site.parameters.cores : 1);
            }
        }
    }

    void add_interface(const InterfaceSite& site, PortId port, std::size_t sinks) {
        const unsigned vnets = core_vnets(design_.router);
        const unsigned stalls = site.parameters.cores * vnets;
        const std::uint64_t queues = sinks * stalls;
        std::string pins;
        for (const Pin& pin : kQueuePins) {
            pins += connection(pin.name, std::string(pin.name) + slices(pin, queues_, queues));
        }
        pins += connection(
            "stall_i",
            "stall_i" + slices({}, std::uint64_t{index(site.first_core)} * vnets, stalls));
        for (const Pin& pin : kSinkPins) {
            pins += connection(pin.name, std::string(pin.name) + slices(pin, sinks_, sinks));
        }
        for (const Pin& pin : kPortPins) {
            pins += connection(fmt::format("{}_i", pin.name), port_wire(port, pin, "out")) +
                    connection(fmt::format("{}_o", pin.name), port_wire(port, pin, "in"));
        }
        SvModule module = interface_module(site.parameters, layout_);
        if (sinks > 1) {
            module.name = "cubenoc_fat_node";
        }
        body_ += fmt::format("\n  // First {}, first queue {}, first sink {}.\n",
                             endpoint_name(topology_, site.first_core), queues_, sinks_);
        add_instance(module, fmt::format("u_interface_{}", sinks_), pins);
        queues_ += queues;
        sinks_ += sinks;
    }

    void add_link(PortId a) {
        const std::optional<PortId> b = topology_.peer(a);
        if (!b) {
            tie_off(a);
            return;
        }
        if (topology_.channel(*b) < topology_.channel(a)) {
            return;
        }
        const auto both = [&](const Pin& pin, std::string_view way) {
            return fmt::format("{{{}, {}}}", port_wire(*b, pin, way), port_wire(a, pin, way));
        };
        std::string pins;
        for (const Pin& pin : kPortPins) {
            pins += connection(fmt::format("{}_i", pin.name), both(pin, "out")) +
                    connection(fmt::format("{}_o", pin.name), both(pin, "in"));
        }
        body_ += fmt::format("\n  // Router {} port {} and router {} port {}.\n", index(a.router),
                             a.port, index(b->router), b->port);
        add_instance(link_module(design_, layout_, topology_.link(a)),
                     fmt::format("u_link_{}_{}", index(a.router), a.port), pins);
    }

    void tie_off(PortId port) {
        body_ +=
            fmt::format("\n  // Router {} port {} has no link.\n", index(port.router), port.port);
        std::vector<std::string> outputs;
        for (const Pin& pin : kPortPins) {
            body_ += fmt::format("  assign {} = '0;\n", port_wire(port, pin, "in"));
            outputs.push_back(port_wire(port, pin, "out"));
        }
        body_ += fmt::format("  wire unused_{}_{} = ^{{\n      {}}};\n", index(port.router),
                             port.port, fmt::join(outputs, ",\n      "));
    }

    const Design& design_;
    const Topology& topology_;
    const HeaderLayout& layout_;
    const OwnModules& own_;
    std::map<SvModule, std::size_t> shapes_;
    std::string macros_;
    std::string body_;
    std::uint64_t queues_ = 0;
    std::uint64_t sinks_ = 0;
    std::uint64_t table_bits_ = 0;
};

}  // namespace

Top network_top(const Design& design, const HeaderLayout& layout, const OwnModules& own,
                std::string_view name) {
    return TopWriter(design, layout, own).write(name);
}

}  // namespace cubenoc
