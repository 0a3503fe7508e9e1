// The cores' side of the network: the queues that interfaces take flits from, the sinks that they
// deliver to, and the observers of both.
#pragma once

#include <cubenoc/fabric.hpp>

#include "hw/base/active_set.hpp"
#include "hw/flit/flit_pool.hpp"
#include "hw/node/sites.hpp"

namespace cubenoc {

class Terminals {
public:
    explicit Terminals(const Design& design);

    const std::vector<InterfaceSite>& sites() const { return sites_; }
    FlitPool& pool() { return pool_; }
    std::vector<Observer*>& observers() { return observers_; }
    void stall_sinks(SinkStall stall) { stall_ = std::move(stall); }
    void reset();

    void send(const Message& message, Cycle now);

    /// The interfaces that have a message queued.
    const ActiveSet& sending() const { return sending_; }
    /// Bit c is set when core c of an interface has a flit to offer in `vnet`.
    PortMask offering(std::uint32_t site, unsigned vnet) const {
        return offering_[site * vnets_ + vnet];
    }
    /// What that core offers, without taking it.
    void offer(std::uint32_t site, unsigned core, unsigned vnet, FlitPins& pins) const;
    /// Injects that flit. It is a tail if `packet_full`, or if it ends its message.
    FlitRef take(std::uint32_t site, unsigned core, unsigned vnet, bool head, bool packet_full,
                 Cycle now);

    /// Tells the observers of the messages that have left their queues. It follows the cycle's
    /// injections, so that what they send in turn waits for the next cycle at every interface.
    void report_injected(Cycle now);

    /// The core that an interface hands a flit to.
    CoreId sink(std::uint32_t site, const Header& header) const {
        const InterfaceSite& at = sites_[site];
        return CoreId{index(at.first_core) + (at.parameters.cores > 1 ? header.core : 0U)};
    }
    bool can_stall() const { return static_cast<bool>(stall_); }
    bool stalled(CoreId core, unsigned vnet, Cycle now) const {
        return stall_ && stall_(core, vnet, now);
    }
    /// The flit arrives, and leaves the pool.
    void deliver(std::uint32_t site, FlitRef flit, Cycle now);

    std::uint64_t messages_in_flight() const { return slots_.size() - free_slots_.size(); }
    std::uint64_t injected_flits() const { return injected_flits_; }
    std::uint64_t delivered_flits() const { return delivered_flits_; }

private:
    static constexpr MessageSlot kNoSlot = ~MessageSlot{0};

    struct Slot {
        Message message;
        /// Of the next flit to be injected.
        Header header;
        Cycle head_injected = 0;
        std::uint32_t flits = 0;
        std::uint32_t arrived = 0;
        MessageSlot next = kNoSlot;
    };
    struct Queue {
        MessageSlot front = kNoSlot;
        MessageSlot back = kNoSlot;
    };

    MessageSlot allocate_slot();
    std::uint32_t queue_of(std::uint32_t site, unsigned core, unsigned vnet) const {
        return sites_[site].first_queue + core * vnets_ + vnet;
    }
    void pop(std::uint32_t site, unsigned core, unsigned vnet);

    const Design& design_;
    const Topology& topology_;
    unsigned vnets_;
    std::vector<InterfaceSite> sites_;
    /// By router.
    std::vector<std::uint32_t> first_site_;
    /// By core: its turn among its ports.
    std::vector<std::uint8_t> next_port_;
    std::vector<Queue> queues_;
    std::vector<PortMask> offering_;
    ActiveSet sending_;
    /// Slots keep their addresses, since an observer may send while it looks at a message.
    std::vector<std::unique_ptr<Slot>> slots_;
    std::vector<MessageSlot> free_slots_;
    std::vector<MessageSlot> injected_;
    FlitPool pool_;
    std::vector<Observer*> observers_;
    SinkStall stall_;
    std::uint64_t injected_flits_ = 0;
    std::uint64_t delivered_flits_ = 0;
};

}  // namespace cubenoc
