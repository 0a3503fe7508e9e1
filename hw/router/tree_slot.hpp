// One tree slot of a router: a queue at each input port, the credits of each output port, and the
// forks and the join between them.
#pragma once

#include "hw/design/tree_table.hpp"
#include "hw/flit/fifo.hpp"
#include "hw/link/credit_counter.hpp"
#include "hw/router/round_robin_arbiter.hpp"
#include "hw/router/tree_fork.hpp"
#include "hw/router/tree_join.hpp"

namespace cubenoc {

/// A cycle is `request`, then `send` for each output that is granted, then `finish`.
class TreeSlot {
public:
    TreeSlot(Arena& arena, FlitPool& pool, const Design& design, RouterId router,
             const TreeStrap& strap);

    bool has_port(unsigned port) const { return (branches_ & bit<PortMask>(port)) != 0; }
    /// The credits that the port's sender has spent on it.
    unsigned held(unsigned port) const { return ports_[port].queue.size() + ports_[port].owed; }
    const CreditCounter& credits() const { return credits_; }
    /// With nothing, a cycle changes nothing.
    bool busy() const { return (occupied_ | owing_) != 0 || !join_.empty(); }

    void accept_flit(unsigned port, FlitRef flit);
    void accept_credit(unsigned port) {
        credits_.accept(port);
        credited_ |= bit<PortMask>(port);
    }

    /// The outputs for which it has a flit and a credit.
    PortMask request(Cycle now) const;
    /// Returns a copy of the flit that leaves.
    FlitRef send(unsigned output, Cycle now);
    /// Flits leave their queues.
    void finish(Cycle now);

    /// The input ports that are owed a credit.
    PortMask owing() const { return owing_; }
    void return_credit(unsigned port) { owing_ &= ~(PortMask{--ports_[port].owed == 0} << port); }

private:
    struct Port {
        FifoCursor queue;
        TreeFork fork;
        unsigned owed = 0;
        /// As an output, among the inputs.
        RoundRobinArbiter arbiter;
    };

    PortMask branches_of(unsigned input) const {
        return branches_ & (~bit<PortMask>(input) | echoed_);
    }
    PortMask branches_of_result() const;
    /// The inputs whose front flit is to be passed on.
    PortMask forking() const { return occupied_ & ~joining_; }
    FlitRef front(unsigned port) const { return buffer_.front(port, ports_[port].queue); }
    void look_at_front(unsigned port);
    FlitRef pop(unsigned port);

    FlitPool* pool_;
    std::span<Port> ports_;
    Fifo buffer_;
    CreditCounter credits_;
    TreeJoin join_;
    TreeFork result_fork_;

    // From the straps: all ports of the tree, that towards the root, those that a join waits for,
    // and the shared port if multicasts go back to it.
    PortMask branches_;
    PortMask up_;
    PortMask children_;
    PortMask echoed_;

    PortMask occupied_ = 0;
    /// The children whose front flit is one of a reduction.
    PortMask joining_ = 0;
    PortMask credited_ = ~PortMask{0};
    PortMask owing_ = 0;
};

}  // namespace cubenoc
