// The cores' side of a whole network: every message from its sending to its delivery, and who
// hears of it. A message's owner hears of that message alone, and monitors hear of all.
#pragma once

#include <cubenoc/fabric.hpp>

#include "hw/flit/flit_pool.hpp"
#include "hw/flit/packet_pool.hpp"
#include "hw/interface/packetiser.hpp"
#include "hw/node/core_queues.hpp"
#include "hw/node/message_ids.hpp"
#include "hw/node/tree_messages.hpp"

namespace cubenoc {

/// Receivers with queues of their own, which refuse flits while those are full.
class BoundedSinks {
public:
    virtual ~BoundedSinks() = default;
    virtual bool refuses(CoreId core, unsigned vnet) const = 0;
    /// The network has dropped all its messages.
    virtual void reset() = 0;
};

class Terminals {
public:
    explicit Terminals(const Design& design);

    const std::vector<InterfaceSite>& sites() const { return queues_.sites(); }
    /// The first interface of `router`, which may be one past the last router.
    std::uint32_t first_site(RouterId router) const { return first_site_[index(router)]; }
    const CoreQueues& queues() const { return queues_; }

    void attach_monitor(Observer& monitor);
    void attach_owner(Observer& owner) { clocked_.push_back(&owner); }
    /// Messages that it owns go on without an owner.
    void detach(Observer& observer);
    void stall_sinks(SinkStall stall) { stall_ = std::move(stall); }
    /// Null removes them.
    void bound_sinks(BoundedSinks* sinks) { bounded_sinks_ = sinks; }
    void reset();

    /// Both as in Fabric. `owner` may be null.
    MessageSlot send(const Message& message, Observer* owner, Cycle now);
    std::vector<MessageSlot> multicast(const Message& message, std::span<const CoreId> destinations,
                                       Observer* owner, Cycle now);
    /// The observers' turn. Returns the next cycle that any of them asks for.
    Cycle run_observers(Cycle now);

    /// Moves the flit that an interface injects from its core's queue into `pool`.
    FlitRef take(std::uint32_t site, const Injection& injection, FlitPool& pool, Cycle now);
    /// In packet_terminals.hpp: the same for an interface of one core that takes a packet whole
    /// when it injects the head. It says when it has injected the tail, and how many flits it has
    /// injected in all.
    void take_head(std::uint32_t site, unsigned vnet, Packet& packet);
    void take_tail(std::uint32_t site, unsigned vnet);
    void count_injected(unsigned flits) { injected_flits_ += flits; }
    /// The next flit of that queue has been offered, and so stays its next flit.
    void hold_front(std::uint32_t site, unsigned vnet) { queues_.hold_front(site, 0, vnet); }
    /// For a core that makes a message of one packet flit by flit, and sent it as the longest
    /// packet: says whether it has the next flit, and whether that is the last.
    void offer_next(std::uint32_t site, MessageSlot slot, bool offered, bool last);
    std::uint32_t injected_flits(MessageSlot slot) const {
        return slots_[slot]->outgoing.header.offset;
    }
    /// Reports the messages that have left their queues. It follows the cycle's injections, so that
    /// what the observers send in turn waits for the next cycle at every interface.
    void report_injected(Cycle now);

    bool can_stall() const { return stall_ || bounded_sinks_ != nullptr; }
    bool stalled(CoreId core, unsigned vnet, Cycle now) const {
        return (stall_ && stall_(core, vnet, now)) ||
               (bounded_sinks_ != nullptr && bounded_sinks_->refuses(core, vnet));
    }
    /// The flit arrives from that VC of an interface, and leaves the pool. A tree's flit needs
    /// only its header and its payload.
    void deliver(std::uint32_t site, unsigned vc, FlitPool& pool, FlitRef flit, Cycle now);
    /// The same for the flit at `position` in a packet that was taken whole. Returns whether it was
    /// the tail.
    bool deliver(CoreId core, Packet& packet, unsigned position, Cycle now);

    /// For a datapath in which packets interleave on one VC: the next flit there is of a packet
    /// whose head was injected in that cycle.
    void resume_packet(std::uint32_t site, unsigned vc, Cycle head_injected) {
        head_injected_[std::size_t{site} * vcs_ + vc] = head_injected;
    }

    std::uint64_t messages_in_flight() const { return slots_.size() - free_slots_.size(); }
    const TreeMessages& on_trees() const { return on_trees_; }
    std::uint64_t injected_flits() const { return injected_flits_; }
    std::uint64_t delivered_flits() const { return delivered_flits_; }

private:
    struct Slot {
        Outgoing outgoing;
        Observer* owner = nullptr;
        /// The flits still to be delivered; 0 in a free slot.
        std::uint64_t expected_flits = 0;
        /// It stays true when the owner is detached.
        bool sent_by_owner = false;
    };

    MessageSlot allocate_slot();
    void track_ids();
    void identify(Outgoing& outgoing, const Observer& owner);
    /// Names the message's port, and returns the interface that has that port.
    std::uint32_t site_for(Outgoing& outgoing, Cycle now);
    void announce(Slot& slot, const Arrival& arrival);
    void complete(Slot& slot, Cycle now);
    /// The owner comes last, since it may free the message's data when it hears of the delivery.
    template <class Event>
    void tell(const Slot& slot, const Event& event) {
        for (Observer* monitor : monitors_) {
            event(*monitor);
        }
        if (slot.owner != nullptr) {
            event(*slot.owner);
        }
    }

    // In tree_terminals.cpp.
    std::vector<CoreId> receivers_on_tree(const Message& message) const;
    std::vector<MessageSlot> send_on_tree(const Message& message, std::span<const CoreId> receivers,
                                          Observer* owner, Cycle now);
    void take_on_tree(std::uint32_t site, const Injection& injection, std::span<std::byte> payload,
                      Cycle now);
    void deliver_on_tree(const InterfaceSite& site, unsigned tree_slot, FlitPool& pool,
                         FlitRef flit, Cycle now);

    const Design& design_;
    const Topology& topology_;
    /// By router.
    std::vector<std::uint32_t> first_site_;
    CoreQueues queues_;
    /// By core: its turn among its ports.
    std::vector<std::uint8_t> next_port_;
    /// The number of a port's VCs, and of the virtual networks, without those of the slots.
    unsigned vcs_;
    unsigned vnets_;
    /// With the sideband.
    unsigned flit_bytes_;
    /// By interface and VC: when the head of the packet that is arriving was injected.
    std::vector<Cycle> head_injected_;
    /// Slots keep their addresses, since an observer may send while it looks at a message.
    std::vector<std::unique_ptr<Slot>> slots_;
    std::vector<MessageSlot> free_slots_;
    std::vector<MessageSlot> injected_;
    std::vector<Observer*> monitors_;
    /// Monitors and owners, in the order of their attachment.
    std::vector<Observer*> clocked_;
    /// One owner's ids cannot clash, so they are kept only once a second owner has sent.
    std::optional<MessageIds> ids_;
    const Observer* last_owner_ = nullptr;
    TreeMessages on_trees_{design_};
    SinkStall stall_;
    BoundedSinks* bounded_sinks_ = nullptr;
    std::uint64_t injected_flits_ = 0;
    std::uint64_t delivered_flits_ = 0;
};

inline void Terminals::announce(Slot& slot, const Arrival& arrival) {
    ++delivered_flits_;
    tell(slot, [&](Observer& observer) { observer.on_flit(arrival); });
    if (slot.expected_flits == 1) {
        complete(slot, arrival.cycle);
    }
    --slot.expected_flits;
}

}  // namespace cubenoc
