#include "hw/systemc/node_logic.hpp"

#include "hw/base/require.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {

template <class Module>
Part& NodeLogic::add_child(const std::string& name, std::unique_ptr<Part::Logic> logic) {
    Part& child =
        *children_.emplace_back(std::make_unique<Child<Module>>(name.c_str(), std::move(logic)));
    child.clk_i(part_->clk_i);
    child.rst_ni(part_->rst_ni);
    return child;
}

void NodeLogic::elaborate(Part& part) {
    part_ = &part;
    auto logic = std::make_unique<RouterLogic>(design_, id_, network_);
    router_ = logic.get();
    Part& router = add_child<Router>("router", std::move(logic));
    for (unsigned port = 0; port < ports(); ++port) {
        router.ports[port].flit_i(part.ports[port].flit_i);
        router.ports[port].credit_i(part.ports[port].credit_i);
        router.ports[port].flit_o(part.ports[port].flit_o);
        router.ports[port].credit_o(part.ports[port].credit_o);
    }
    const std::vector<InterfaceSite> sites = node_sites(design_, id_);
    for (const InterfaceSite& site : sites) {
        add_interface(site, router);
    }
    if (network_ == nullptr) {
        cores_.emplace(design_, sites, interfaces_, hooks_);
        turns_.resize(endpoints_at(*design_.topology, id_));
    }
}

// A node has bypasses only beside a single shared port, so they follow the first interface.
// The interfaces of memories come last.
void NodeLogic::add_interface(const InterfaceSite& site, Part& router) {
    const std::size_t number = interfaces_.size();
    const std::string name = site.port ? fmt::format("interface_{}", site.port->port - ports())
                                       : fmt::format("bypass_{}", number - 1);
    auto logic = std::make_unique<InterfaceLogic>(site.parameters, network_, first_site_ + number);
    interfaces_.push_back(logic.get());
    const WireEnd end{add_child<NetworkInterface>(name, std::move(logic)), *interfaces_.back(), 0};
    wires_.emplace_back((name + "_wires").c_str(), end,
                        site.port ? WireEnd{router, *router_, site.port->port} : end);
}

void NodeLogic::send(const Message& message) {
    if (!cores_) {
        return Logic::send(message);
    }
    first_header(design_, message);
    const Topology& topology = *design_.topology;
    if (topology.router_of(message.source) != id_) {
        refuse("{} is not on router {}", endpoint_name(topology, message.source),
               topology.name(id_));
    }
    Message placed = message;
    std::uint8_t& turn = turns_[place_of(topology, message.source)];
    const unsigned site = choose_site(design_, placed, turn);
    cores_->send(site, placed);
}

}  // namespace cubenoc
