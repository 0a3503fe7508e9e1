// The stock router of docs/router-contract.md, from its input buffers to the switch grants. This
// class has the ports, and RouterPipeline adds the allocators. The registers that follow the switch
// belong to whoever carries the departures away.
#pragma once

#include "hw/design/pipeline.hpp"
#include "hw/design/port_vcs.hpp"
#include "hw/router/arbiter_policy.hpp"
#include "hw/router/input_port.hpp"
#include "hw/router/output_port.hpp"
#include "hw/router/tree_switch.hpp"
#include "hw/router/vc_allocator.hpp"
#include "hw/router/wavefront.hpp"

namespace cubenoc {

/// A flit that has won the switch. A credit for its input VC goes back with it.
struct Departure {
    FlitRef flit;
    PortVc input;
    PortVc output;
};

/// What routers share that are stepped one after another, such as those of a partition.
struct RouterContext {
    /// Both outlive it.
    RouterContext(const Design& of, FlitPool& flits)
        : design(of),
          pool(flits),
          policy(arbiter_policy(of.router.arbiter)),
          classes(vc_classes(of)) {}

    /// A router in its state after a reset. It lasts as long as the context.
    RouterCore& build_router(RouterId id) { return policy.build_router(*this, id); }

    const Design& design;
    FlitPool& pool;
    const ArbiterPolicy& policy;
    std::vector<VcClasses> classes;
    Arena arena;
    /// The wires within one router's cycle, which hold nothing from one step to the next.
    /// There is room for a request from every input VC of the largest router.
    std::vector<VcRequest> vc_requests;
    SwitchRivals switch_rivals{};
    Wavefront::Requests vc_cells;
    Wavefront::Requests switch_cells;
};

class alignas(64) RouterCore {
public:
    /// The flit is in its buffer, or the credit can be spent, from this cycle on.
    void accept_flit(unsigned port, unsigned vc, FlitRef flit, Cycle now);
    void accept_credit(unsigned port, unsigned vc);
    /// One cycle. It writes a departure for each port at most, and returns the end of those.
    virtual Departure* step(Cycle now, Departure* departures) = 0;

    /// A hint that it will step soon. The input VCs' state follows that of the input ports, and the
    /// allocators' that of the output ports.
    void prefetch_ports() const {
        inputs_.prefetch_lines(8);
        outputs_.prefetch_lines(8);
    }

    /// Null unless a tree passes the router. In each cycle it steps after this does.
    TreeSwitch* trees() const { return trees_; }
    /// Null unless a tree uses that VC of that port.
    TreeSlot* tree_slot(unsigned port, unsigned vc) const {
        return trees_ != nullptr ? trees_->slot(port, vc) : nullptr;
    }

    /// With none, a step changes nothing.
    unsigned occupied_vcs() const { return occupied_vcs_; }
    InputPort input(unsigned port) const { return inputs_[port]; }
    OutputPort output(unsigned port) const { return outputs_[port]; }
    PortCounters counters(unsigned port, Cycle now) const;
    void list_waiting(std::vector<WaitingVc>& waiting) const;
    std::uint64_t credits_out() const {
        return outputs_.credits_out() + (trees_ != nullptr ? trees_->credits_out() : 0);
    }

protected:
    RouterCore(RouterContext& context, RouterId id);
    ~RouterCore() = default;

    /// The head at the front of `input` computes its route, selects a port and picks a VC there.
    /// Returns false, and writes no request, if it finds no VC that is open.
    bool request_vc(PortVc input, VcReuse reuse, Cycle now, VcRequest& request);
    void grant_vc(const VcRequest& request);
    /// The front flit of `input` leaves its buffer, and spends a credit.
    Departure send(PortVc input, Cycle now);

    RouterContext& context() const { return *context_; }

    /// The input ports that hold a flit.
    PortMask busy_ports_ = 0;
    /// The input ports that hold a head without an output VC.
    PortMask ports_awaiting_vc_ = 0;
    InputPorts inputs_;

private:
    const Header& front_header(unsigned port, unsigned vc) const;

    unsigned occupied_vcs_ = 0;
    OutputPorts outputs_;
    RouterContext* context_;
    RouteComputer route_computer_;
    TreeSwitch* trees_ = nullptr;
};

inline void RouterCore::accept_flit(unsigned port, unsigned vc, FlitRef flit, Cycle now) {
    InputPort in = inputs_[port];
    occupied_vcs_ += ~in.occupied() >> vc & 1U;
    busy_ports_ |= bit<PortMask>(port);
    ports_awaiting_vc_ |= PortMask{~in.holding() >> vc & 1U} << port;
    in.accept(vc, flit, now);
}

inline void RouterCore::accept_credit(unsigned port, unsigned vc) {
    if (outputs_[port].accept_credit(vc)) {
        const PortVc holder = outputs_[port].holder(vc);
        inputs_[holder.port].resume(holder.vc);
    }
}

}  // namespace cubenoc
