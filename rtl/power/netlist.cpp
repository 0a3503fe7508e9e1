#include "rtl/power/netlist.hpp"

#include <nlohmann/json.hpp>

#include "hw/base/require.hpp"
#include "rtl/tools/process.hpp"

namespace cubenoc {
namespace {

/// Yosys numbers its nets from 2 on, and writes constants as text.
Net net_of(const nlohmann::json& bit, Netlist& netlist) {
    const Net net = bit.is_number() ? bit.get<Net>() : bit == "1" ? kHighNet : kLowNet;
    netlist.nets = std::max(netlist.nets, net + 1);
    return net;
}

void put_in_order(Netlist& netlist) {
    std::vector<Gate>& gates = netlist.gates;
    std::vector<std::vector<std::size_t>> readers(netlist.nets);
    std::vector<bool> driven(netlist.nets);
    std::vector<std::size_t> waiting(gates.size());
    std::vector<std::size_t> order;
    for (std::size_t gate = 0; gate < gates.size(); ++gate) {
        gates[gate].for_each_net(true, [&](Net net) { driven[net] = true; });
        if (gates[gate].cell->flip_flop) {
            order.push_back(gate);
        }
    }
    for (std::size_t gate = 0; gate < gates.size(); ++gate) {
        if (gates[gate].cell->flip_flop) {
            continue;
        }
        gates[gate].for_each_net(false, [&](Net net) {
            readers[net].push_back(gate);
            waiting[gate] += driven[net] ? 1 : 0;
        });
        if (waiting[gate] == 0) {
            order.push_back(gate);
        }
    }
    std::vector<Gate> ordered;
    for (std::size_t next = 0; next < order.size(); ++next) {
        ordered.emplace_back(std::move(gates[order[next]])).for_each_net(true, [&](Net net) {
            for (const std::size_t reader : readers[net]) {
                if (--waiting[reader] == 0) {
                    order.push_back(reader);
                }
            }
        });
    }
    if (ordered.size() != gates.size()) {
        refuse("the netlist has a loop without a flip-flop");
    }
    gates = std::move(ordered);
}

Netlist netlist_of(const nlohmann::json& module, const CellLibrary& library) {
    Netlist netlist;
    std::map<Net, std::string> names;
    for (const auto& [name, wire] : module.at("netnames").items()) {
        for (const nlohmann::json& bit : wire.at("bits")) {
            if (const Net net = net_of(bit, netlist); !name.starts_with('_')) {
                names[net] = name;
            }
        }
    }
    for (const auto& [name, port] : module.at("ports").items()) {
        auto& nets = (port.at("direction") == "input" ? netlist.inputs : netlist.outputs)[name];
        for (const nlohmann::json& bit : port.at("bits")) {
            nets.push_back(net_of(bit, netlist));
        }
    }
    for (const nlohmann::json& cell : module.at("cells")) {
        Gate& gate = netlist.gates.emplace_back(Gate{&library.cell(cell.at("type"))});
        for (const CellPin& pin : gate.cell->pins) {
            const nlohmann::json bits = cell.at("connections").value(pin.name, nlohmann::json());
            gate.nets.push_back(bits.empty() ? netlist.nets++ : net_of(bits[0], netlist));
            if (gate.cell->flip_flop && pin.output && names.contains(gate.nets.back())) {
                gate.name = names[gate.nets.back()];
            }
        }
    }
    put_in_order(netlist);
    return netlist;
}

}  // namespace

Net Gate::net_at(std::string_view pin) const {
    const auto found = std::ranges::find(cell->pins, pin, &CellPin::name);
    if (found == cell->pins.end()) {
        refuse("a cell of the Liberty file names the pin {}, which it does not have", pin);
    }
    return nets[found - cell->pins.begin()];
}

Netlist read_netlist(std::string_view json, const CellLibrary& library) {
    try {
        const nlohmann::json design = nlohmann::json::parse(json);
        return netlist_of(design.at("modules").front(), library);
    } catch (const nlohmann::json::exception& error) {
        unexpected_output(kYosys, fmt::format("in the netlist of `write_json`, {}", error.what()));
    }
}

}  // namespace cubenoc
