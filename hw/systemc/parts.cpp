#include <cubenoc/parts.hpp>

#include "hw/base/require.hpp"
#include "hw/design/limits.hpp"
#include "hw/systemc/link_logic.hpp"
#include "hw/systemc/node_logic.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

const Design& checked(const Design& design, RouterId router) {
    validate(design);
    require_range("a router's number", index(router), 0, design.topology->routers() - 1);
    return design;
}

InterfaceSite site_of(const Design& design, CoreId core, unsigned port) {
    validate(design);
    const Topology& topology = *design.topology;
    require_range("a core's number", index(core), 0, topology.endpoints() - 1);
    require_range("a core's port", port, 0, endpoint_ports(topology, core) - 1);
    return node_sites(design, topology.router_of(core))[first_site_of(topology, core) + port];
}

/// An interface that belongs to no node, and so has its cores to itself.
class LoneInterfaceLogic final : public Part::Logic {
public:
    LoneInterfaceLogic(const Design& design, const InterfaceSite& site, const CoreHooks* hooks)
        : interface_(site.parameters, nullptr, 0), cores_(design, {site}, {&interface_}, hooks) {}

    unsigned ports() const override { return 1; }
    void elaborate(Part& part) override { interface_.elaborate(part); }
    void send(const Message& message) override { cores_.send(0, message); }
    void run() override { interface_.run(); }

private:
    InterfaceLogic interface_;
    HookedCores cores_;
};

}  // namespace

void Part::Logic::send(const Message& message) {
    refuse("message {} must be sent through the node or the network that this part belongs to",
           message.id);
}

std::unique_ptr<Part::Logic> router_logic(const Design& design, RouterId router,
                                          const RouterMaker& make) {
    auto logic = std::make_unique<RouterLogic>(checked(design, router), router, nullptr);
    if (make) {
        logic->router().replace(make(logic->design(), router));
    }
    return logic;
}

Wires::Wires(const sc_core::sc_module_name& name, Port& port) : sc_module(name) {
    bind_wires(*this, port, nullptr);
}

Wires::Wires(const sc_core::sc_module_name& name, Port& port, Port& other) : sc_module(name) {
    bind_wires(*this, port, &other);
}

Part::Part(const sc_core::sc_module_name& name, std::unique_ptr<Logic> logic)
    : sc_module(name), ports("port", logic->ports()), logic_(std::move(logic)) {
    SC_METHOD(on_edge);
    if (logic_->follows_every_edge()) {
        sensitive << clk_i.pos();
        dont_initialize();
    }
    logic_->elaborate(*this);
}

Part::~Part() = default;

void Part::on_edge() { logic_->run(); }

Router::Router(const sc_core::sc_module_name& name, const Design& design, RouterId router)
    : Part(name, router_logic(design, router)) {}

Link::Link(const sc_core::sc_module_name& name, const LinkParameters& link)
    : Link(name, link, RouterParameters{}) {}

Link::Link(const sc_core::sc_module_name& name, const LinkParameters& link,
           const RouterParameters& router)
    : Part(name, std::make_unique<LinkLogic>(link, router, nullptr)) {}

NetworkInterface::NetworkInterface(const sc_core::sc_module_name& name, const Design& design,
                                   CoreId core, unsigned port)
    : Part(name,
           std::make_unique<LoneInterfaceLogic>(design, site_of(design, core, port), &hooks)) {}

void NetworkInterface::send(const Message& message) { logic().send(message); }

FatNode::FatNode(const sc_core::sc_module_name& name, const Design& design, RouterId router)
    : Part(name, std::make_unique<NodeLogic>(checked(design, router), router, &hooks)) {}

void FatNode::send(const Message& message) { logic().send(message); }

}  // namespace cubenoc
