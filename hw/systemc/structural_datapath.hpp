// The modules of a StructuralNetwork as its Fabric sees them. They move flits by themselves, at the
// clock's edges; the fabric serves only the cores' side of their interfaces, and reads their
// counts.
#pragma once

#include "hw/pins/pin_terminals.hpp"
#include "hw/systemc/link_logic.hpp"
#include "hw/systemc/node_logic.hpp"

namespace cubenoc {

/// Throws InvalidInput for a design with more than kMaxStructuralPorts.
void require_structural_size(const Design& design);

class StructuralDatapath final : public Datapath {
public:
    explicit StructuralDatapath(Fabric& fabric);

    NetworkContext& context() { return context_; }
    /// Nodes come in the order of their routers.
    void add(const NodeLogic& node);
    RouterLogic& logic_of(RouterId router) const { return *routers_[index(router)]; }
    void add(LinkLogic& link) { links_.push_back(&link); }

    /// The fabric's part of a cycle, once the modules have seen its edge. It is left out while the
    /// network is empty and no observer has asked for this cycle, as the fast kernel leaves it out.
    /// Returns whether the fabric has just come to rest, or has been stopped.
    bool serve_cycle();
    /// The next cycle that must be served even if the network is empty, or kNever.
    Cycle wanted_cycle() const { return wanted_cycle_; }
    void wake() { wanted_cycle_ = 0; }

    void reset() override;
    void arrive(Cycle now) override;
    void advance(Cycle now) override;
    bool idle() const override;

    std::uint64_t switched_flits() const override { return context_.switched_flits; }
    PortCounters counters(PortId port, Cycle now) const override;
    std::vector<WaitingVc> waiting_vcs() const override;
    std::uint64_t credits_out() const override;
    double mobility() const override { return context_.activity.mobility(); }

    void require_replaceable() const override;
    void replace_router(RouterId router, std::unique_ptr<Device> device) override;
    void probe(RouterId router, Probe watcher) override;

private:
    MeteredRouter& awake_router(RouterId router);

    Fabric& fabric_;
    NetworkContext context_;
    PinTerminals cores_;
    std::vector<RouterLogic*> routers_;
    std::vector<InterfaceLogic*> interfaces_;
    std::vector<LinkLogic*> links_;
    Cycle wanted_cycle_ = 0;
    bool serving_ = false;
    /// Every flit and credit was found to be home, and nothing has been injected since.
    mutable bool drained_ = true;
};

}  // namespace cubenoc
