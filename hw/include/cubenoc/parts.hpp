// The network's parts as clocked SystemC modules, for a testbench that wires them itself. They
// follow docs/router-contract.md, and StructuralNetwork is a whole network of them.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/routing.hpp>

#include <systemc>

namespace cubenoc {

std::ostream& operator<<(std::ostream& stream, const FlitPins& flit);
std::ostream& operator<<(std::ostream& stream, const CreditPins& credit);
/// Traces the header's fields, but neither its source route nor the payload.
void sc_trace(sc_core::sc_trace_file* file, const FlitPins& flit, const std::string& name);
void sc_trace(sc_core::sc_trace_file* file, const CreditPins& credit, const std::string& name);

/// The pins of one port.
class Port : public sc_core::sc_module {
public:
    sc_core::sc_in<FlitPins> flit_i{"flit_i"};
    sc_core::sc_in<CreditPins> credit_i{"credit_i"};
    sc_core::sc_out<FlitPins> flit_o{"flit_o"};
    sc_core::sc_out<CreditPins> credit_o{"credit_o"};

    explicit Port(const sc_core::sc_module_name& name) : sc_module(name) {}
};

/// The signals between two ports, named from the first.
class Wires : public sc_core::sc_module {
public:
    sc_core::sc_signal<FlitPins> flit_out{"flit_out"};
    sc_core::sc_signal<CreditPins> credit_out{"credit_out"};
    sc_core::sc_signal<FlitPins> flit_in{"flit_in"};
    sc_core::sc_signal<CreditPins> credit_in{"credit_in"};

    /// Leaves the far end to the testbench, or idle.
    Wires(const sc_core::sc_module_name& name, Port& port);
    Wires(const sc_core::sc_module_name& name, Port& port, Port& other);
};

/// What all parts have. Cycle 0 begins with the first rising edge at which `rst_ni` is high.
class Part : public sc_core::sc_module {
public:
    sc_core::sc_in<bool> clk_i{"clk_i"};
    sc_core::sc_in<bool> rst_ni{"rst_ni"};
    sc_core::sc_vector<Port> ports;

    ~Part() override;

    /// The registers and logic behind the pins; not an installed class.
    class Logic;

protected:
    Part(const sc_core::sc_module_name& name, std::unique_ptr<Logic> logic);
    Logic& logic() { return *logic_; }

private:
    /// SystemC 2's process macros need this name, and SystemC 3 deprecates the macro that gives it.
    using SC_CURRENT_USER_MODULE = Part;
    void on_edge();

    std::unique_ptr<Logic> logic_;
};

/// `ports` are those of `router` in the design's topology. An input that breaks the contract
/// throws ProtocolError, which SystemC reports.
class Router : public Part {
public:
    Router(const sc_core::sc_module_name& name, const Design& design, RouterId router);

protected:
    using Part::Part;
};

/// `ports[0]` is end A and `ports[1]` end B.
class Link : public Part {
public:
    Link(const sc_core::sc_module_name& name, const LinkParameters& link);
    /// A half-duplex link needs the routers' parameters to follow their priorities, and a link
    /// between dies to match their VCs and buffers.
    Link(const sc_core::sc_module_name& name, const LinkParameters& link,
         const RouterParameters& router);

protected:
    /// A template, so that `Link("link", {})` can only mean the first constructor.
    template <class OwnLogic>
    Link(const sc_core::sc_module_name& name, std::unique_ptr<OwnLogic> logic)
        : Part(name, std::move(logic)) {}
};

/// A whole message, put together from its flits.
struct Received {
    CoreId source{};
    CoreId destination{};
    std::uint32_t id = 0;
    /// Padded with zeros to whole flits.
    std::vector<std::byte> data;
    Cycle cycle = 0;
};

/// The cores' side of an interface or a node. Each is optional, and the first two may send.
struct CoreHooks {
    std::function<void(CoreId core, const FlitPins& flit, Cycle now)> on_flit;
    std::function<void(const Received& message)> on_message;
    /// Whether `core` refuses flits of that virtual network in this cycle.
    std::function<bool(CoreId core, unsigned vnet, Cycle now)> stalls;
};

/// Port `port` of `core`, or the port that its node shares. `ports[0]` goes to the router. Where a
/// core has several, a message is whole at one of them only if it names its ejection port.
class NetworkInterface : public Part {
public:
    CoreHooks hooks;

    NetworkInterface(const sc_core::sc_module_name& name, const Design& design, CoreId core,
                     unsigned port = 0);
    /// Queues a message, which a reset does not drop. Throws InvalidInput for a bad field.
    void send(const Message& message);

protected:
    using Part::Part;
};

/// A Router and the NetworkInterfaces of its cores and memories, as child modules. `ports` are the
/// router's link ports. Send and listen here, and not at the children.
class FatNode : public Part {
public:
    CoreHooks hooks;

    FatNode(const sc_core::sc_module_name& name, const Design& design, RouterId router);
    /// As NetworkInterface::send, from any core or memory of this node.
    void send(const Message& message);

protected:
    using Part::Part;
};

}  // namespace cubenoc
