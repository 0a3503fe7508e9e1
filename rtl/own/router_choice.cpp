#include "rtl/own/router_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/design/rates.hpp"
#include "hw/routing/properties.hpp"
#include "hw/routing/vnets.hpp"
#include "io/typed.hpp"
#include "rtl/own/placeholders.hpp"

namespace cubenoc {
namespace {

std::vector<std::string> pin_names(const PinChoice& pins) {
    std::vector<std::string> names{"clk_i", "rst_ni", "address_i", "table_i"};
    const auto add = [&](std::initializer_list<std::string> signals) {
        for (const std::string& signal : signals) {
            names.insert(names.end(), {signal + "_i", signal + "_o"});
        }
    };
    add({"flit_valid", "flit_vc"});
    pins.format ? add({"flit"}) : add({"flit_header", "flit_payload"});
    pins.flow_control == FlowControl::credit ? add({"credit_valid", "credit_vc"})
                                             : add({"flit_ready"});
    return names;
}

/// Null if direct wires lose nothing of the design.
const char* part_between_ports(const Topology& topology) {
    if (topology.node().shared) {
        return "node.shared";
    }
    if (!core_port_rate(topology).full()) {
        return "node.bytes_per_cycle";
    }
    if (topology.link().duplex == Duplex::half) {
        return "link.duplex=half";
    }
    const auto is_slow = [](const Edge& edge) {
        return edge.connected && (edge.latency_cycles > 1 || edge.cycles_per_flit > 1);
    };
    const auto has_slow_edge = [&](const GraphRouter& router) {
        return std::ranges::any_of(router.edges, is_slow);
    };
    return std::ranges::any_of(topology.graph().routers, has_slow_edge) ? "a latency of its own"
                                                                        : nullptr;
}

}  // namespace

void add_pin(PinChoice& pins, std::string_view setting) {
    const auto [pin, value] = split_setting(setting);
    const auto is_named = [&pin = pin](const auto& entry) { return entry.second == pin; };
    if (pins.constants.contains(pin) || std::ranges::any_of(pins.names, is_named)) {
        refuse("the pin {} is named twice", pin);
    }
    if (typed::integer(without_placeholders(value)).value_or(-1) >= 0) {
        pins.constants[pin] = value;
        return;
    }
    const std::vector<std::string> names = pin_names(pins);
    if (std::ranges::count(names, value) == 0) {
        refuse(
            "in '{}', your pin goes on the left, and on the right a number or one of the pins of "
            "this flow control and flit format: {}",
            typed::shown(setting), fmt::join(names, ", "));
    }
    if (!pins.names.emplace(value, pin).second) {
        refuse("both {} and {} are to be {}", pins.names.at(value), pin, value);
    }
}

void require_joinable(const Design& design, const PinChoice& pins) {
    if (pins.flow_control == FlowControl::valid_ready && design.router.trees > 0) {
        refuse("router.trees needs routers with credits, and not cosim.flow_control=valid_ready");
    }
    if (const char* const part = pins.direct() ? part_between_ports(*design.topology) : nullptr) {
        refuse(
            "valid/ready ports are joined directly, with no link or interface that could have {}. "
            "{}",
            part,
            pins.whole_network ? "Leave that out; your network has its own"
                               : "Leave that out, or set cosim.adapters=true");
    }
}

void require_mixable(const Design& design, const PinChoice& pins) {
    for (const RoutedVnets& function : by_routing(design)) {
        const Routing& routing = *function.design.routing;
        if (pins.format && routing.needs().classes > 1 && properties_of(routing).reads.input) {
            refuse(
                "under this routing a stock router needs a head's VC class, for which a flit "
                "format of your own has no place; set cosim.rtl=routers");
        }
    }
}

}  // namespace cubenoc
