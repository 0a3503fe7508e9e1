#include "hw/systemc/structural_datapath.hpp"

#include <cubenoc/structural_network.hpp>

#include "hw/base/require.hpp"

namespace cubenoc {

void require_structural_size(const Design& design) {
    if (design.topology->channels() > kMaxStructuralPorts) {
        refuse("a structural network has at most {} router ports, and this one would have {}",
               kMaxStructuralPorts, design.topology->channels());
    }
}

StructuralDatapath::StructuralDatapath(Fabric& fabric)
    : Datapath(fabric.datapath().terminals()),
      fabric_(fabric),
      context_{.fabric = fabric, .ejecting = ActiveSet(terminals().sites().size())},
      cores_(fabric.design(), terminals()) {}

void StructuralDatapath::add(const NodeLogic& node) {
    routers_.push_back(&node.router());
    interfaces_.insert(interfaces_.end(), node.interfaces().begin(), node.interfaces().end());
}

bool StructuralDatapath::serve_cycle() {
    const bool due = fabric_.now() >= wanted_cycle_ || !fabric_.idle();
    if (due) {
        serving_ = true;
        wanted_cycle_ = fabric_.step();
        serving_ = false;
    } else {
        fabric_.skip_to(fabric_.now() + 1);
    }
    context_.fresh = false;
    std::ranges::for_each(context_.unfinished, &RouterLogic::finish_edge);
    context_.unfinished.clear();
    return due && wanted_cycle_ == kNever;
}

void StructuralDatapath::reset() {
    std::ranges::for_each(routers_, &PinLogic::reset);
    std::ranges::for_each(interfaces_, &PinLogic::reset);
    std::ranges::for_each(links_, &PinLogic::reset);
    cores_.reset();
    context_.fresh = true;
    context_.unfinished.clear();
    context_.ejecting.clear();
    context_.activity = {};
    context_.switched_flits = 0;
    wanted_cycle_ = 0;
    drained_ = true;
}

void StructuralDatapath::arrive(Cycle now) {
    if (!serving_) {
        throw std::logic_error("the fabric of a StructuralNetwork is stepped by its clock alone");
    }
    context_.ejecting.for_each([&](std::uint32_t site) {
        ModelInterface& interface = interfaces_[site]->device();
        cores_.eject(site, interface, now);
        context_.ejecting.erase_if(site, !interface.holds_flits());
    });
}

void StructuralDatapath::advance(Cycle now) {
    context_.activity = {};
    terminals().queues().sending().for_each([&](std::uint32_t site) {
        if (cores_.inject(site, interfaces_[site]->device(), now)) {
            interfaces_[site]->wake();
            drained_ = false;
        }
    });
}

bool StructuralDatapath::idle() const {
    drained_ = drained_ || (cores_.empty() && credits_out() == 0 &&
                            std::ranges::all_of(links_, &LinkLogic::idle));
    return drained_;
}

PortCounters StructuralDatapath::counters(PortId port, Cycle now) const {
    return routers_[index(port.router)]->router().counters(port.port, now);
}

std::vector<WaitingVc> StructuralDatapath::waiting_vcs() const {
    std::vector<WaitingVc> waiting;
    for (RouterLogic* logic : routers_) {
        logic->router().list_waiting(waiting);
    }
    return waiting;
}

std::uint64_t StructuralDatapath::credits_out() const {
    std::uint64_t credits = 0;
    for (const RouterLogic* router : routers_) {
        credits += router->credits_out();
    }
    for (InterfaceLogic* interface : interfaces_) {
        credits += interface->device().credits_out();
    }
    return credits;
}

void StructuralDatapath::require_replaceable() const {
    refuse(
        "a structural network can have RTL routers, but not the RTL links and interfaces of "
        "cosim.rtl=network");
}

MeteredRouter& StructuralDatapath::awake_router(RouterId router) {
    require_swappable(*fabric_.design().topology, router);
    routers_[index(router)]->wake();
    return routers_[index(router)]->router();
}

void StructuralDatapath::replace_router(RouterId router, std::unique_ptr<Device> device) {
    awake_router(router).replace(std::move(device));
}

void StructuralDatapath::probe(RouterId router, Probe watcher) {
    awake_router(router).probe(std::move(watcher));
}

}  // namespace cubenoc
