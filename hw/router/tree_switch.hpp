// The tree slots of a router. Their flits and credits take the pins that the switch allocator
// leaves free. Where a unicast flit has passed one over, that port is barred to the allocator until
// the slots have had their turn.
#pragma once

#include "hw/router/switch_allocator.hpp"
#include "hw/router/tree_slot.hpp"

namespace cubenoc {

/// What leaves in one cycle. The VCs are the port's.
struct TreeDepartures {
    std::vector<std::pair<PortVc, FlitRef>> flits;
    std::vector<PortVc> credits;

    bool empty() const { return flits.empty() && credits.empty(); }
    void clear() {
        flits.clear();
        credits.clear();
    }
};

class TreeSwitch {
public:
    TreeSwitch(Arena& arena, FlitPool& pool, const Design& design, RouterId router);

    /// Null unless a tree uses that VC of that port.
    TreeSlot* slot(unsigned port, unsigned vc) const {
        TreeSlot* const found = vc - first_vc_ < slots_.size() ? slots_[vc - first_vc_] : nullptr;
        return found != nullptr && found->has_port(port) ? found : nullptr;
    }
    /// With nothing, a step changes nothing.
    bool busy() const;

    const SwitchPorts& barred() const { return barred_; }
    /// A unicast flit has won the switch in this cycle.
    void note(PortVc input, PortVc output);
    /// The rest of that cycle. It overwrites `departures`.
    void step(Cycle now, TreeDepartures& departures);

    std::uint64_t flits_out(unsigned port) const { return ports_[port].flits_out; }
    unsigned credits_out() const;

private:
    struct Port {
        /// Among the slots.
        RoundRobinArbiter flit_arbiter;
        RoundRobinArbiter credit_arbiter;
        std::uint64_t flits_out = 0;
    };

    /// Gives each port that is not `taken` to one of the slots that ask for it, and returns the
    /// ports that are asked for in vain.
    template <class Ask, class Grant>
    PortMask share_out(PortMask taken, RoundRobinArbiter Port::*arbiter, const Ask& ask,
                       const Grant& grant);

    /// Null where no tree is.
    std::span<TreeSlot*> slots_;
    std::span<Port> ports_;
    unsigned first_vc_;
    /// The slots that are in use, and the unicast VCs of the slots' own priority.
    VcMask used_ = 0;
    VcMask peers_;
    /// In this cycle: the ports of all unicast flits, and of those of the slots' own priority.
    SwitchPorts taken_;
    SwitchPorts taken_by_peers_;
    SwitchPorts barred_;
};

}  // namespace cubenoc
