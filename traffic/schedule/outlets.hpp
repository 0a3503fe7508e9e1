// The transfers that are ready, at the ports that will send them. An outlet is one stream and
// virtual network, or one tree slot, of one injection port. It hands the fabric one message at a
// time, so that a transfer early in the schedule can pass one that was ready before it.
#pragma once

#include <algorithm>
#include <queue>
#include <utility>

#include "hw/design/tree_table.hpp"
#include "hw/node/pairs.hpp"
#include "hw/topology/endpoints.hpp"
#include "traffic/schedule/plan.hpp"

namespace cubenoc {

template <class Item>
using LeastFirst = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

class Outlets {
public:
    explicit Outlets(const Plan::Parts& plan)
        : plan_(plan),
          ports_(plan.design.topology->node().ports),
          streams_(stream_count(plan.schedule)),
          first_slot_(plan.design.router.vnets * streams_),
          of_a_port_(first_slot_ + (plan.trees.empty() ? 0 : plan.design.router.trees)) {}

    void reset() {
        outlets_.assign(std::size_t{plan_.schedule.ranks} * ports_ * of_a_port_, {});
        turns_.assign(plan_.flow.trees.next.size(), Turn::come);
        for (const TransferId next : plan_.flow.trees.next) {
            if (next != kNoIndex) {
                turns_[next] = Turn::to_come;
            }
        }
        next_port_.assign(plan_.schedule.ranks, 0);
        port_of_.assign(plan_.schedule.transfers.size(), 0);
        changed_.clear();
    }

    /// A transfer that names no port goes to its rank's next in turn or, on an ordered virtual
    /// network, to that of its two cores.
    void enqueue(TransferId id) {
        if (!turns_.empty() && turns_[id] == Turn::to_come) {
            turns_[id] = Turn::awaited;
            return;
        }
        port_of_[id] = plan_.tree(id) == kNoTree
                           ? plan_.resources.ports[id].src
                           : static_cast<std::uint8_t>(trees_of(plan_.design)[plan_.tree(id)].port);
        const Transfer& transfer = plan_.schedule.transfers[id];
        const Topology& topology = *plan_.design.topology;
        const CoreId source = plan_.mapping[index(transfer.src)];
        if (port_of_[id] == kAny && plan_.design.router.vnet[transfer.vnet].ordered) {
            port_of_[id] = pair_port(topology, source, plan_.mapping[index(transfer.dst)]);
        } else if (port_of_[id] == kAny) {
            std::uint8_t& next = next_port_[index(transfer.src)];
            port_of_[id] = std::exchange(next, (next + 1U) % endpoint_ports(topology, source));
        }
        outlets_[outlet_of(id)].ready.push(id);
        changed_.push_back(outlet_of(id));
    }

    /// The transfer's last flit has left.
    void vacate(TransferId id) {
        outlets_[outlet_of(id)].busy = false;
        changed_.push_back(outlet_of(id));
        const TransferId next = turns_.empty() ? kNoIndex : plan_.flow.trees.next[id];
        if (next != kNoIndex && std::exchange(turns_[next], Turn::come) == Turn::awaited) {
            enqueue(next);
        }
    }

    std::uint8_t port_of(TransferId id) const { return port_of_[id]; }
    bool may_have_work() const { return !changed_.empty(); }

    /// Calls `take(transfer)` for each idle outlet that has one ready, in a fixed order.
    template <class Take>
    void serve(const Take& take) {
        std::ranges::sort(changed_);
        for (const std::size_t number : changed_) {
            Outlet& outlet = outlets_[number];
            if (!outlet.busy && !outlet.ready.empty()) {
                outlet.busy = true;
                take(outlet.ready.top());
                outlet.ready.pop();
            }
        }
        changed_.clear();
    }

private:
    struct Outlet {
        LeastFirst<TransferId> ready;
        bool busy = false;
    };

    /// On a tree with sums, a transfer that is ready waits for those before it.
    enum class Turn : std::uint8_t { to_come, awaited, come };

    std::size_t outlet_of(TransferId id) const {
        const Transfer& transfer = plan_.schedule.transfers[id];
        const std::size_t port = std::size_t{index(transfer.src)} * ports_ + port_of_[id];
        return port * of_a_port_ +
               (plan_.tree(id) == kNoTree
                    ? transfer.vnet * streams_ + transfer.stream
                    : first_slot_ + trees_of(plan_.design).slot_of(plan_.tree(id)));
    }

    const Plan::Parts& plan_;
    unsigned ports_;
    unsigned streams_;
    /// Among the outlets of a port, and their number.
    unsigned first_slot_;
    unsigned of_a_port_;
    std::vector<Outlet> outlets_;
    /// By rank.
    std::vector<std::uint8_t> next_port_;
    /// By transfer.
    std::vector<std::uint8_t> port_of_;
    std::vector<Turn> turns_;
    /// Outlets that have gained a transfer, or become idle, since they were last served.
    std::vector<std::size_t> changed_;
};

}  // namespace cubenoc
