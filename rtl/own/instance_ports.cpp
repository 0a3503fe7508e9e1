#include "rtl/own/instance_ports.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/topology/address.hpp"
#include "hw/topology/endpoints.hpp"
#include "io/typed.hpp"

namespace cubenoc {
namespace {

/// The word by which cosim.port_order knows a port, beside its number; empty if there is none.
std::string port_word(const Topology& topology, PortId port) {
    if (port.port >= topology.link_ports(port.router)) {
        return "core";
    }
    const Cube* const cube = cube_of(topology);
    for (unsigned dimension = 0; cube != nullptr && dimension < 3; ++dimension) {
        for (const bool minus : {false, true}) {
            if (cube_edge(*cube, dimension, minus) == port.port / topology.link().lanes) {
                return {static_cast<char>('x' + dimension), minus ? '-' : '+'};
            }
        }
    }
    return "";
}

/// A word that fits several ports, such as the lanes of an edge, takes them in turn. Some routers
/// may have fewer cores and memories than the module has ports for.
void order_ports(InstancePorts& instance, const Topology& topology,
                 const std::vector<std::string>& order) {
    std::map<unsigned, std::string> left;
    for (unsigned port = 0; port < instance.ports.size(); ++port) {
        const std::string word = instance.router ? port_word(topology, instance.ports[port]) : "";
        left[port] = word.empty() ? std::to_string(port) : word;
    }
    const auto left_words = [&] {
        std::vector<std::string> words;
        words.reserve(left.size());
        for (const auto& entry : left) {
            words.push_back(entry.second);
        }
        return words.empty() ? "none" : fmt::format("{}", fmt::join(words, ", "));
    };
    for (const std::string& typed_word : order) {
        const std::string word = typed::lower(typed_word);
        const auto found = std::ranges::find_if(left, [&](const auto& entry) {
            return entry.second == word || std::to_string(entry.first) == word;
        });
        if (found != left.end()) {
            instance.order.emplace_back(found->first);
            left.erase(found);
        } else if (word == "none" || (word == "core" && instance.router)) {
            instance.order.emplace_back();
        } else {
            refuse("cosim.port_order has '{}', which is no further port of {}. Its ports left: {}",
                   typed::shown(typed_word), instance.name, left_words());
        }
    }
    if (!left.empty()) {
        refuse("cosim.port_order leaves out ports of {}: {}", instance.name, left_words());
    }
}

}  // namespace

std::string InstancePorts::scope() const {
    return router ? fmt::format("router_{}", index(*router)) : "network";
}

std::string InstancePorts::port_name(unsigned port) const {
    return fmt::format("port {}", std::ranges::find(order, port) - order.begin());
}

InstancePorts instance_ports(const Design& design, const PinChoice& pins, RouterId router) {
    const Topology& topology = *design.topology;
    InstancePorts instance{.name = "the network"};
    if (pins.whole_network) {
        for (std::uint32_t endpoint = 0; endpoint < topology.endpoints(); ++endpoint) {
            for (unsigned port = 0; port < endpoint_ports(topology, CoreId{endpoint}); ++port) {
                instance.ports.push_back(topology.core_port(CoreId{endpoint}, port));
            }
        }
    } else {
        instance = {router, "router " + topology.name(router)};
        for (unsigned port = 0; port < topology.ports(router); ++port) {
            instance.ports.push_back({router, port});
        }
    }
    if (!pins.port_order.empty()) {
        order_ports(instance, topology, pins.port_order);
        return instance;
    }
    for (unsigned port = 0; port < instance.ports.size(); ++port) {
        instance.order.emplace_back(port);
    }
    return instance;
}

std::vector<InstancePorts> all_instance_ports(const Design& design, const PinChoice& pins,
                                              std::span<const RouterId> routers) {
    std::vector<InstancePorts> all;
    for (const RouterId router : routers.first(pins.whole_network ? 1 : routers.size())) {
        all.push_back(instance_ports(design, pins, router));
    }
    return all;
}

}  // namespace cubenoc
