#include "rtl/export/ready_top.hpp"

#include <fmt/format.h>

#include "hw/node/sites.hpp"

namespace cubenoc {
namespace {

class ReadyTopWriter {
public:
    ReadyTopWriter(const Design& design, const FlitShape& shape,
                   std::span<const InstancePorts> instances)
        : design_(design),
          topology_(*design.topology),
          shape_(shape),
          instances_(instances),
          signals_(port_signals(shape, FlowControl::valid_ready)) {
        for (const InterfaceSite& site : network_sites(design)) {
            core_ports_.emplace(topology_.channel(site.port.value()), core_ports_.size());
        }
        for (const InstancePorts& instance : instances) {
            for (unsigned port = 0; port < instance.ports.size(); ++port) {
                ends_[topology_.channel(instance.ports[port])] = {&instance, port};
            }
        }
    }

    Top write(const OwnModules& own) {
        for (const InstancePorts& instance : instances_) {
            add_instance(instance, own.at(instance.ports.front().router));
        }
        for (const InstancePorts& instance : instances_) {
            for (unsigned port = 0; port < instance.ports.size(); ++port) {
                join(instance, port);
            }
        }
        Top top;
        std::string pins;
        for (const bool input : {true, false}) {
            for (const PortSignal& signal : signals_) {
                pins += fmt::format(",\n    {} logic [{}*{}-1:0] {}", input ? "input " : "output",
                                    core_ports_.size(), signal.bits, signal.pin(input));
                top.ports.push_back(
                    {signal.pin(input), input, core_ports_.size(), signal.bits, "sink"});
            }
        }
        top.text = fmt::format(
            "// The network that `cubenoc export` wrote, with {} valid/ready ports for its cores.\n"
            "module cubenoc_network (\n    input  logic clk_i,\n    input  logic rst_ni{}\n);\n{}\n"
            "endmodule\n",
            core_ports_.size(), pins, body_);
        return top;
    }

private:
    void add_instance(const InstancePorts& instance, const OwnModule& module) {
        const RouterId router = instance.ports.front().router;
        std::string pins = strap_connections(module, *shape_.layout,
                                             router_straps(design_, *shape_.layout, router));
        body_ += '\n';
        for (const PortSignal& signal : signals_) {
            const std::string in = instance_wire(instance, signal, true);
            const std::string out = instance_wire(instance, signal, false);
            body_ += fmt::format("  logic [{}:0] {}, {};\n",
                                 instance.ports.size() * signal.bits - 1, in, out);
            pins += connection(signal.pin(true), in) + connection(signal.pin(false), out);
        }
        body_ +=
            fmt::format("  {} u_{} (\n      .clk_i,\n      .rst_ni{}\n  );\n", module.module.name,
                        instance.router ? fmt::format("router_{}", index(router)) : "own", pins);
    }

    void join(const InstancePorts& instance, unsigned port) {
        const std::uint32_t channel = topology_.channel(instance.ports[port]);
        const std::optional<PortId> peer = topology_.peer(instance.ports[port]);
        body_ += fmt::format("\n  // Port {} of {}.\n", port, instance.name);
        for (const PortSignal& signal : signals_) {
            const auto slice = [&](const std::string& vector, unsigned number) {
                return fmt::format("{}[{}+:{}]", vector, number * signal.bits, signal.bits);
            };
            const std::string out = slice(instance_wire(instance, signal, false), port);
            std::string source = "'0";
            if (peer) {
                const auto [other, other_port] = ends_.at(topology_.channel(*peer));
                source = slice(instance_wire(*other, signal, false), other_port);
            } else if (core_ports_.contains(channel)) {
                source = slice(signal.pin(true), core_ports_.at(channel));
                body_ += fmt::format("  assign {} = {};\n",
                                     slice(signal.pin(false), core_ports_.at(channel)), out);
            } else {
                body_ += fmt::format("  wire unused_{}_{} = ^{};\n", signal.name, channel, out);
            }
            body_ += fmt::format("  assign {} = {};\n",
                                 slice(instance_wire(instance, signal, true), port), source);
        }
    }

    const Design& design_;
    const Topology& topology_;
    const FlitShape& shape_;
    std::span<const InstancePorts> instances_;
    std::vector<PortSignal> signals_;
    /// By channel: its port of the top, and its port of an instance.
    std::map<std::uint32_t, unsigned> core_ports_;
    std::map<std::uint32_t, std::pair<const InstancePorts*, unsigned>> ends_;
    std::string body_;
};

}  // namespace

std::string instance_wire(const InstancePorts& instance, const PortSignal& signal, bool input) {
    return fmt::format("{}_{}_{}",
                       instance.router ? fmt::format("r{}", index(*instance.router)) : "own",
                       signal.name, input ? "in" : "out");
}

Top ready_top(const Design& design, const FlitShape& shape,
              std::span<const InstancePorts> instances, const OwnModules& own) {
    return ReadyTopWriter(design, shape, instances).write(own);
}

}  // namespace cubenoc
