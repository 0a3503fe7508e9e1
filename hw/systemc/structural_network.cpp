#include <cubenoc/structural_network.hpp>

#include "hw/base/require.hpp"
#include "hw/design/limits.hpp"
#include "hw/systemc/core_channels.hpp"
#include "hw/systemc/signal_tracer.hpp"
#include "hw/systemc/structural_datapath.hpp"

namespace cubenoc {
namespace {

Design within_limits(Design design) {
    validate(design);
    require_structural_size(design);
    return design;
}

StructuralDatapath& make_structural(Fabric& fabric) {
    auto owned = std::make_unique<StructuralDatapath>(fabric);
    StructuralDatapath& datapath = *owned;
    fabric.replace_datapath(std::move(owned));
    fabric.on_wake([&datapath] { datapath.wake(); });
    return datapath;
}

}  // namespace

struct StructuralNetwork::State {
    State(StructuralNetwork& of, Design design)
        : network(of),
          fabric(within_limits(std::move(design))),
          topology(*fabric.design().topology),
          datapath(make_structural(fabric)),
          channels(fabric, [this] { datapath.wake(); }) {}

    void add_node(RouterId router) {
        auto logic = std::make_unique<NodeLogic>(fabric.design(), router, datapath.context(),
                                                 datapath.terminals().first_site(router));
        const NodeLogic& node = *logic;
        connect(nodes.emplace_back(fmt::format("node_{}", router).c_str(), std::move(logic)));
        datapath.add(node);
    }

    void add_link(PortId end_a, PortId end_b) {
        auto logic = std::make_unique<LinkLogic>(topology.link(end_a), fabric.design().router,
                                                 &datapath.context());
        LinkLogic& registers = *logic;
        datapath.add(registers);
        Link& link = links.emplace_back(fmt::format("link_{}_{}", end_a.router, end_a.port).c_str(),
                                        std::move(logic));
        connect(link);
        wires.emplace_back(wires_name(end_a).c_str(), pins(end_a), WireEnd{link, registers, 0});
        wires.emplace_back(wires_name(end_b).c_str(), pins(end_b), WireEnd{link, registers, 1});
    }

    void wire(PortId port) {
        const std::optional<PortId> peer = topology.peer(port);
        if (!peer) {
            wires.emplace_back(wires_name(port).c_str(), pins(port), std::nullopt);
        } else if (topology.channel(port) < topology.channel(*peer)) {
            add_link(port, *peer);
        }
    }

    void connect(Part& part) {
        part.clk_i(network.clk_i);
        part.rst_ni(network.rst_ni);
    }
    WireEnd pins(PortId port) {
        return {nodes[index(port.router)], datapath.logic_of(port.router), port.port};
    }
    static std::string wires_name(PortId port) {
        return fmt::format("wires_{}_{}", port.router, port.port);
    }

    StructuralNetwork& network;
    Fabric fabric;
    const Topology& topology;
    StructuralDatapath& datapath;
    CoreChannels channels;
    std::deque<Child<FatNode>> nodes;
    std::deque<Child<Link>> links;
    std::deque<NetworkWires> wires;
    std::deque<SignalTracer> tracers;
    sc_core::sc_event finished;
    /// The children have been clocked, and it is the fabric's turn.
    bool clocked = false;
};

StructuralNetwork::StructuralNetwork(const sc_core::sc_module_name& name, Design design)
    : sc_module(name), state_(std::make_unique<State>(*this, std::move(design))) {
    SC_METHOD(on_edge);
    sensitive << clk_i.pos();
    dont_initialize();
    const Topology& topology = state_->topology;
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        state_->add_node(RouterId{router});
    }
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        for (unsigned port = 0; port < topology.link_ports(RouterId{router}); ++port) {
            state_->wire({RouterId{router}, port});
        }
    }
}

// SystemC searches for a port that goes away from the newest on, so the newest parts go first.
StructuralNetwork::~StructuralNetwork() {
    while (!state_->links.empty()) {
        state_->links.pop_back();
    }
    while (!state_->nodes.empty()) {
        state_->nodes.pop_back();
    }
}

Fabric& StructuralNetwork::fabric() { return state_->fabric; }
const sc_core::sc_event& StructuralNetwork::finished() const { return state_->finished; }

CoreInterface& StructuralNetwork::core(CoreId core, unsigned queue_messages) {
    return state_->channels.open(core, queue_messages);
}

void StructuralNetwork::trace_signals(sc_core::sc_trace_file* file) {
    if (sc_core::sc_start_of_simulation_invoked()) {
        throw std::logic_error("signals can be traced only before the simulation starts");
    }
    sc_core::sc_trace(file, clk_i, clk_i.name());
    sc_core::sc_trace(file, rst_ni, rst_ni.name());
    state_->tracers.emplace_back(sc_core::sc_gen_unique_name("cubenoc_tracer"), *this, file,
                                 state_->topology.link().flit_bytes);
}

// The fabric's turn comes a delta cycle after the edge, when every child has sampled its inputs.
void StructuralNetwork::on_edge() {
    State& state = *state_;
    if (std::exchange(state.clocked, false)) {
        state.datapath.context().guard([&] {
            if (state.datapath.serve_cycle()) {
                state.finished.notify(sc_core::SC_ZERO_TIME);
            }
        });
    } else if (rst_ni.read()) {
        state.clocked = true;
        next_trigger(sc_core::SC_ZERO_TIME);
    } else if (state.fabric.now() > 0) {
        state.fabric.reset();
    }
}

}  // namespace cubenoc
