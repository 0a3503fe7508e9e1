// The inside of a FatNode: its router and its interfaces as child modules, joined by signals.
#pragma once

#include <deque>

#include "hw/systemc/hooked_cores.hpp"
#include "hw/systemc/network_wires.hpp"
#include "hw/systemc/router_logic.hpp"

namespace cubenoc {

/// A part of the library's own making, whose logic needs no checks and stays within reach.
template <class Module>
struct Child final : Module {
    Child(const sc_core::sc_module_name& name, std::unique_ptr<Part::Logic> logic)
        : Module(name, std::move(logic)) {}
};

class NodeLogic final : public Part::Logic {
public:
    /// A node that is wired by hand has cores of its own. The design is valid, and has the router.
    NodeLogic(Design design, RouterId id, const CoreHooks* hooks)
        : design_(std::move(design)), id_(id), hooks_(hooks) {}
    /// A node of a network, in which its first interface has the number `first_site`.
    NodeLogic(Design design, RouterId id, NetworkContext& network, std::uint32_t first_site)
        : design_(std::move(design)), id_(id), network_(&network), first_site_(first_site) {}

    unsigned ports() const override { return design_.topology->link_ports(id_); }
    void elaborate(Part& part) override;
    /// The children do all the work.
    bool follows_every_edge() const override { return false; }
    void run() override {}
    void send(const Message& message) override;

    RouterLogic& router() const { return *router_; }
    const std::vector<InterfaceLogic*>& interfaces() const { return interfaces_; }

private:
    template <class Module>
    Part& add_child(const std::string& name, std::unique_ptr<Part::Logic> logic);
    void add_interface(const InterfaceSite& site, Part& router);

    Design design_;
    RouterId id_;
    const CoreHooks* hooks_ = nullptr;
    NetworkContext* network_ = nullptr;
    std::uint32_t first_site_ = 0;
    Part* part_ = nullptr;
    std::vector<std::unique_ptr<Part>> children_;
    std::deque<NetworkWires> wires_;
    RouterLogic* router_ = nullptr;
    std::vector<InterfaceLogic*> interfaces_;
    std::optional<HookedCores> cores_;
    /// By endpoint: its turn among its ports.
    std::vector<std::uint8_t> turns_;
};

}  // namespace cubenoc
