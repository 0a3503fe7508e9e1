#include <cubenoc/parts.hpp>

#include "hw/systemc/logic.hpp"

namespace cubenoc {

std::ostream& operator<<(std::ostream& stream, const FlitPins& flit) {
    if (!flit.valid) {
        return stream << "no flit";
    }
    return stream << "flit " << flit.header.offset << " of message " << flit.header.message
                  << " from core " << index(flit.header.source) << " on VC " << unsigned{flit.vc};
}

std::ostream& operator<<(std::ostream& stream, const CreditPins& credit) {
    return credit.valid ? stream << "credit for VC " << unsigned{credit.vc} : stream << "no credit";
}

void sc_trace(sc_core::sc_trace_file* file, const FlitPins& flit, const std::string& name) {
    sc_core::sc_trace(file, flit.valid, name + ".valid");
    sc_core::sc_trace(file, flit.vc, name + ".vc");
    sc_core::sc_trace(file, flit.header.head, name + ".head");
    sc_core::sc_trace(file, flit.header.tail, name + ".tail");
    sc_core::sc_trace(file, flit.header.message, name + ".message");
    sc_core::sc_trace(file, flit.header.offset, name + ".offset");
}

void sc_trace(sc_core::sc_trace_file* file, const CreditPins& credit, const std::string& name) {
    sc_core::sc_trace(file, credit.valid, name + ".valid");
    sc_core::sc_trace(file, credit.vc, name + ".vc");
}

Wires::Wires(const sc_core::sc_module_name& name, Port& port) : sc_module(name) {
    port.flit_o(flit_out);
    port.credit_o(credit_out);
    port.flit_i(flit_in);
    port.credit_i(credit_in);
}

Wires::Wires(const sc_core::sc_module_name& name, Port& port, Port& other) : Wires(name, port) {
    other.flit_i(flit_out);
    other.credit_i(credit_out);
    other.flit_o(flit_in);
    other.credit_o(credit_in);
}

Part::Part(const sc_core::sc_module_name& name, std::unique_ptr<Logic> logic)
    : sc_module(name),
      ports("port", logic->ports()),
      logic_(std::move(logic)),
      in_(ports.size()),
      out_(ports.size()) {
    SC_METHOD(on_edge);
    sensitive << clk_i.pos();
    dont_initialize();
}

Part::~Part() = default;

void Part::on_edge() {
    const bool running = rst_ni.read();
    if (running) {
        for (unsigned port = 0; port < ports.size(); ++port) {
            in_[port] = {ports[port].flit_i.read(), ports[port].credit_i.read()};
        }
        logic_->clock(cycle_++, in_, out_);
    } else {
        logic_->reset();
        cycle_ = 0;
    }
    // Idle pins are all zero, so that a signal changes only with what it carries.
    for (unsigned port = 0; port < ports.size(); ++port) {
        const PortPins& pins = out_[port];
        ports[port].flit_o.write(running && pins.flit.valid ? pins.flit : FlitPins{});
        ports[port].credit_o.write(running && pins.credit.valid ? pins.credit : CreditPins{});
    }
}

Router::Router(const sc_core::sc_module_name& name, const Design& design, RouterId router)
    : Part(name, router_logic(design, router)) {}

Link::Link(const sc_core::sc_module_name& name, const LinkParameters& link)
    : Part(name, link_logic(link)) {}

NetworkInterface::NetworkInterface(const sc_core::sc_module_name& name, const Design& design,
                                   CoreId core, unsigned port)
    : Part(name, interface_logic(design, core, port, &hooks)) {}

void NetworkInterface::send(const Message& message) { logic().send(message); }

FatNode::FatNode(const sc_core::sc_module_name& name, const Design& design, RouterId router)
    : Part(name, node_logic(design, router, &hooks)) {}

void FatNode::send(const Message& message) { logic().send(message); }

}  // namespace cubenoc
